"""Feature selection, its bias and its chance of success."""

import numpy as np
from harness import main, measure
from scipy.special import log_ndtr, ndtri


def forward(classifier: str, count: int) -> None:
    """By five-fold AUC, on the rows that the Go harness wrote."""
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.feature_selection import SequentialFeatureSelector
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import roc_auc_score

    table = np.loadtxt("train.csv", delimiter=",", skiprows=1)
    x, truth = table[:, :-1], table[:, -1].astype(int)
    model = LinearDiscriminantAnalysis() if classifier == "lda" else LogisticRegression(C=np.inf)
    search = SequentialFeatureSelector(model, n_features_to_select=count, scoring="roc_auc", cv=5)

    def apparent(fitted: SequentialFeatureSelector) -> dict[str, float]:
        chosen = fitted.transform(x)
        return {"apparent": roc_auc_score(truth, model.fit(chosen, truth).decision_function(chosen))}

    measure("scikit-learn", lambda: search.fit(x, truth), apparent)


def chance(n: int, alike: bool) -> None:
    """Integrates, over the least of the chosen areas, the chance that all others lie below it."""
    chosen, others = (np.full(4, 0.7), [0.6]) if alike else (np.linspace(0.7, 0.8, 4), np.linspace(0.5, 0.6, n))

    def job() -> float:
        area, x = np.r_[chosen, others][:, None], np.linspace(0.4, 0.9, 101)
        spread = np.sqrt(area * (1 - area) + 99 * (area / (2 - area) + 2 * area**2 / (1 + area) - 2 * area**2)) / 100
        z = (x - area) / spread
        above, below = log_ndtr(-z[:4]), log_ndtr(z[4:]).sum(0) * (n - 4 if alike else 1)
        hazard = np.exp(-(z[:4] ** 2) / 2 - above) / (spread[:4] * np.sqrt(2 * np.pi))
        return np.trapezoid(hazard.sum(0) * np.exp(above.sum(0) + below), x)

    measure("scipy", job, lambda p: {"p": p})


def bias(n: int) -> None:
    from scipy.stats import rankdata

    shift, rng = 2**0.5 * ndtri(np.r_[np.full(4, 0.7), np.full(n - 4, 0.6)]), np.random.default_rng(1)

    def areas(x: np.ndarray) -> np.ndarray:
        half = len(x) // 2
        return (rankdata(x, axis=0)[half:].mean(0) - (half + 1) / 2) / half

    def trial() -> tuple[np.ndarray, np.ndarray]:
        x = rng.standard_normal((80, n)) + np.repeat([0, 1], 40)[:, None] * shift
        best = np.argsort(areas(x))[-4:]
        x, test = x[:, best], rng.standard_normal((1000, 4)) + np.repeat([0, 1], 500)[:, None] * shift[best]
        weights = np.linalg.solve(np.cov(x[:40].T) + np.cov(x[40:].T), x[40:].mean(0) - x[:40].mean(0))
        return areas(x @ weights), areas(test @ weights)

    measure("numpy", lambda: [trial() for _ in range(100)])


if __name__ == "__main__":
    main(forward, chance, bias)
