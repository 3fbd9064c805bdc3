"""Loading, joins, stacking and grouping with pandas: its speed, and whether it agrees."""

import pandas as pd
from harness import main, measure


def load(path: str, n: int) -> None:
    def read() -> pd.DataFrame:
        if path.endswith(".xlsx"):
            return pd.read_excel(path)
        if path.endswith(".parquet"):
            return pd.read_parquet(path, use_threads=False)
        if path.startswith("semicolons"):
            return pd.read_csv(path, sep=";", decimal=",", encoding="utf-8-sig")
        return pd.read_csv(path)

    assert len(measure("pandas", read, warm=5 if path.endswith(".parquet") else 1)) == n


def _stack(lesions: pd.DataFrame) -> pd.DataFrame:
    others = [name for name in lesions.columns if name not in ("r1", "r2", "r3")]
    return lesions.melt(others, var_name="reader", value_name="rating")


def prepare(n: int) -> None:
    def job() -> pd.Series:
        lesions, patients = pd.read_csv("lesions.csv"), pd.read_csv("patients.csv")
        joined = lesions.merge(patients.drop(columns="number"), on="code")
        return _stack(joined).groupby(["code", "reader"], sort=False).rating.mean()

    assert len(measure("pandas", job, lambda means: {"mean": means.mean()}, warm=True)) == 3 * n // 2


def step(name: str, n: int) -> None:
    lesions, patients = pd.read_csv("lesions.csv"), pd.read_csv("patients.csv")
    assert len(lesions) == n
    more = pd.read_parquet("lesions.parquet") if name == "concat" else None
    steps = {
        "join": lambda: lesions.merge(patients.drop(columns="code"), on="number"),
        "join-text": lambda: lesions.merge(patients.drop(columns="number"), on="code"),
        "stack": lambda: _stack(lesions),
        "concat": lambda: pd.concat([lesions, more], ignore_index=True),
        "group": lambda: lesions.groupby("scanner", sort=False).r1.mean(),
        "group-text": lambda: lesions.groupby(["site", "scanner"], sort=False).r1.mean(),
        "group-patients": lambda: lesions.groupby("code", sort=False).r1.mean(),
    }
    measure("pandas", steps[name], warm=5)  # it takes a few runs until pandas reuses its memory, as Go soon does


def _expected(a: pd.DataFrame, b: pd.DataFrame) -> dict[str, pd.DataFrame]:
    keys, (value, other) = ["key", "part"], a.columns[2:]
    unique = a if value == "y" else b
    groups = a.groupby(["key", other], sort=False, dropna=False)[value]
    summary = groups.agg(
        ["size", "mean", "sem", "std", lambda x: x.quantile(0.25), "median", lambda x: x.quantile(0.75)]
    )
    summary.columns = ["count", *(f"{value}_{name}" for name in ["mean", "se", "sd", "q25", "median", "q75"])]
    return {
        "drop": a.merge(b, on=keys),
        "keep": a.merge(b, on=keys, how="outer"),
        "left": a.merge(b, on=keys, how="left"),
        "right": a.merge(b, on=keys, how="right"),
        "stack": a.melt(keys, var_name="name"),
        "unstack": unique.pivot(index="key", columns="part", values="y").rename(columns=str).reset_index(),
        "concat": pd.concat([a, b], ignore_index=True),
        "group": summary.reset_index(),
    }


def agreement(trials: int) -> None:
    compared = 0
    for trial in range(trials):
        a, b = (pd.read_csv(f"{trial}{name}.csv", float_precision="round_trip") for name in "ab")
        for name, want in _expected(a, b).items():
            got = pd.read_csv(f"{trial}{name}.csv", float_precision="round_trip")
            assert sorted(got.columns) == sorted(want.columns), (trial, name)
            tables = [got, want[got.columns]]
            if name in ("drop", "keep", "right", "unstack"):  # pandas orders these rows otherwise
                tables = [table.sort_values(list(got.columns), ignore_index=True) for table in tables]
            pd.testing.assert_frame_equal(
                *tables, check_dtype=False, check_names=False, rtol=1e-12, atol=1e-14, obj=f"{trial}{name}"
            )
            compared += 1
    print(f"All {compared} results agree with pandas {pd.__version__}.")


if __name__ == "__main__":
    main(load, prepare, step, agreement)
