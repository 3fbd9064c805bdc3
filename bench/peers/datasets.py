"""Making, splitting and summarising data in memory."""

import numpy as np
from harness import main, measure
from simulate import draw, rating_columns


def example() -> None:
    from sklearn.datasets import load_breast_cancer

    measure("scikit-learn", load_breast_cancer)


def dataset(n: int) -> None:
    x, truth = (part.tolist() for part in draw(n))
    measure("numpy", lambda: (np.array(x), np.array(truth)))


def scores(n: int) -> None:
    import pandas as pd

    x, truth = draw(n)
    values = x[:, 0].copy()
    measure("pandas", lambda: pd.DataFrame({"value": values, "truth": truth}))


def split(n: int) -> None:
    from sklearn.model_selection import train_test_split

    x, truth = draw(n)
    measure("scikit-learn", lambda: train_test_split(x, truth, train_size=0.5, stratify=truth, random_state=7))


def where(n: int) -> None:
    import pandas as pd

    table = pd.DataFrame(rating_columns(n))
    measure("pandas", lambda: table[table.reader.isin([2, 7])])


def by_case(n: int) -> None:
    import pandas as pd

    table = pd.DataFrame(rating_columns(n))
    measure("pandas", lambda: table.groupby("case", sort=False)[["rating", "truth"]].max())


def linspace(n: int) -> None:
    measure("numpy", lambda: np.linspace(0, 1, n))


def statistic(name: str, n: int) -> None:
    x = np.random.default_rng(1).standard_normal(n)
    measure("numpy", {"mean": x.mean, "sd": lambda: x.std(ddof=1), "quantile": lambda: np.quantile(x, 0.9)}[name])


if __name__ == "__main__":
    main(example, dataset, scores, split, where, by_case, linspace, statistic)
