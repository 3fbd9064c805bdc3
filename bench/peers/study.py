"""Parameter studies and their tables, with joblib and pandas."""

import itertools
import shutil
from pathlib import Path

import numpy as np
from harness import main, measure


def sample_size_trial(n: int, hidden: int, repeat: int) -> float:
    from bann import binormal, mackay

    rng = np.random.default_rng([n, repeat])
    (x, y, _), (test, _, ideal) = binormal(rng, n, 3), binormal(rng, 4000, 3)
    mean, sd = x.mean(0), x.std(0)
    predict = mackay((x - mean) / sd, y, hidden, rng)
    return float(np.mean((predict((test - mean) / sd) - ideal) ** 2))


def sample_size(repeats: int, jobs: int) -> None:
    import scipy.optimize  # noqa: F401 (loaded before the timing, and before workers fork)
    from joblib import Parallel, delayed
    from threadpoolctl import threadpool_limits

    trials = list(itertools.product([50, 100, 200, 500, 1000], [2, 4, 6], range(repeats)))
    with threadpool_limits(1):
        measure(
            "numpy MacKay with joblib",
            lambda: Parallel(jobs, backend="multiprocessing")(delayed(sample_size_trial)(*trial) for trial in trials),
            lambda errors: {"mse": float(np.mean(errors))},
        )


def empty_trial(group: int, repeat: int) -> dict[str, float]:
    seed = hash((group, repeat)) % 2**48
    return {"group": group, "repeat": repeat, "seed": seed, "value": seed / 2**48}


def grid(trials: int) -> list[tuple[int, int]]:
    return list(itertools.product(range(1, 101), range(trials // 100)))


def overhead(trials: int) -> None:
    import pandas as pd
    from joblib import Parallel, delayed

    measure(
        "joblib and pandas",
        lambda: pd.DataFrame(Parallel(1)(delayed(empty_trial)(*t) for t in grid(trials))),
        units=trials,
    )


def cached(trials: int) -> None:
    from joblib import Memory

    def job() -> None:
        shutil.rmtree("cache", ignore_errors=True)
        remembered = Memory("cache", verbose=0).cache(empty_trial)
        for trial in 2 * grid(trials):
            remembered(*trial)

    measure("joblib.Memory", job, units=trials)


def tabulate(n: int) -> None:
    import pandas as pd

    rows = [{"method": "LDA", "run": i, "auc": i / n} for i in range(n)]
    measure("pandas", lambda: pd.DataFrame(rows))


def load(n: int) -> None:
    import pandas as pd

    measure("pandas", lambda: pd.read_json("trials.json").head(n))


def table(rows: int, file: str) -> None:
    """Saves a table to the file or, with no file, summarises it. Like ours, it comes from one call a trial."""
    import pandas as pd

    results = pd.DataFrame([empty_trial(*trial) for trial in grid(rows)])

    def summarise() -> object:
        groups = results.groupby("group")["value"]
        return groups.agg(["count", "mean", "sem", "std"]), groups.quantile([0.25, 0.5, 0.75])

    jobs = {
        "": summarise,
        ".csv": lambda: results.to_csv(file, index=False),
        ".json": lambda: results.to_json(file, orient="records", double_precision=15),
        ".xlsx": lambda: results.to_excel(file, index=False),
    }
    measure("pandas", jobs[Path(file).suffix])


if __name__ == "__main__":
    main(sample_size, overhead, cached, tabulate, load, table)
