"""ROC areas, reader studies, folds and permutation tests."""

import numpy as np
from harness import main, measure
from numpy.typing import NDArray
from simulate import Array, draw, rating_columns


def drawn(n: int, seed: int = 1) -> tuple[NDArray[np.int64], Array]:
    truth = np.repeat([0, 1], n // 2)
    return truth, np.random.default_rng(seed).standard_normal(n) + truth


def auc(n: int) -> None:
    from sklearn.metrics import roc_auc_score

    truth, score = drawn(n)
    measure("scikit-learn", lambda: roc_auc_score(truth, score), lambda area: {"auc": area}, warm=True)


def partial(n: int) -> None:
    from sklearn.metrics import roc_auc_score

    truth, score = drawn(n)
    measure("scikit-learn", lambda: roc_auc_score(truth, score, max_fpr=0.1), warm=True)


def average(n: int) -> None:
    """On a grid of 101 points, where ours has every step of every curve."""
    from sklearn.metrics import roc_curve

    curves, grid = [roc_curve(*drawn(200, seed))[:2] for seed in range(n)], np.linspace(0, 1, 101)
    measure("numpy", lambda: np.mean([np.interp(grid, *curve) for curve in curves], axis=0))


def exact() -> None:
    from scipy.special import ndtr, ndtri

    measure("scipy", lambda: (ndtr(1.5 + 0.7 * ndtri(np.linspace(0, 1, 1001))), ndtr(1.5 / np.hypot(1, 0.7))))


def pairs(n: int) -> None:
    from scipy.stats import norm
    from sklearn.metrics import roc_auc_score

    truth, means, spreads = np.arange(n) % 3, np.array([0, -1, 1.5]), np.array([1, 0.5, 2.5])
    density = norm.pdf(np.random.default_rng(1).normal(means[truth], spreads[truth])[:, None], means, spreads)
    posterior = density / density.sum(1, keepdims=True)
    measure("scikit-learn", lambda: roc_auc_score(truth, posterior, multi_class="ovo"), warm=True)


def readers(n: int) -> None:
    """Obuchowski and Rockette's test, written for this comparison. The jackknife comes from ranks."""
    import pandas as pd
    from scipy import stats

    table, half = pd.DataFrame(rating_columns(n)), n // 2

    def job() -> float:
        x = table.pivot(index=["treatment", "reader"], columns="case", values="rating").to_numpy()
        own = np.hstack([stats.rankdata(part, axis=1) for part in (x[:, :half], x[:, half:])])
        wins = stats.rankdata(x, axis=1) - own
        wins[:, :half] = half - wins[:, :half]
        areas = wins[:, half:].sum(1) / half**2
        covariance = np.cov((areas[:, None] * half**2 - wins) / (half * (half - 1))) * (n - 1) ** 2 / n
        blocks, others = covariance.reshape(2, 10, 2, 10), ~np.eye(10, dtype=bool)
        excess = max((blocks[0, :, 0] + blocks[1, :, 1] - 2 * blocks[0, :, 1])[others].mean() / 2, 0)
        gains = areas[:10] - areas[10:]
        interaction = gains.var(ddof=1) / 2
        error = interaction + 10 * excess
        return stats.f.sf(5 * gains.mean() ** 2 / error, 1, 9 * (error / interaction) ** 2)

    measure("numpy and pandas", job)


def folds(n: int) -> None:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.model_selection import cross_val_predict

    (x, truth), model = draw(n), LinearDiscriminantAnalysis(solver="lsqr")
    measure("scikit-learn", lambda: cross_val_predict(model, x, truth, cv=10, method="predict_proba"))


def permutation(n: int, features: int, count: int) -> None:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.model_selection import permutation_test_score

    truth = np.repeat([0, 1], n // 2)
    x = np.random.default_rng(1).standard_normal((n, features)) + 0.3 * truth[:, None]

    def job() -> float:
        model = LinearDiscriminantAnalysis()
        return permutation_test_score(model, x, truth, cv=10, n_permutations=count, scoring="roc_auc")[2]

    measure("scikit-learn", job, lambda p: {"p": p})


if __name__ == "__main__":
    main(auc, partial, average, exact, pairs, readers, folds, permutation)
