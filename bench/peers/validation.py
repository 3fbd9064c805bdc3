"""Cross-validation and calibration in scikit-learn, which gives no intervals."""

import numpy as np
from bann import binormal
from harness import main, measure
from scipy.special import logit
from sklearn.calibration import calibration_curve
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, log_loss, roc_auc_score
from sklearn.model_selection import cross_val_predict


def comparison() -> None:
    """On the rows that the Go harness wrote, with the quickest solver."""
    table = np.loadtxt("train.csv", delimiter=",", skiprows=1)
    x, truth = table[:, :-1], table[:, -1].astype(int)

    def area(features: np.ndarray) -> float:
        model = LinearDiscriminantAnalysis(solver="lsqr")
        return roc_auc_score(truth, cross_val_predict(model, features, truth, cv=10, method="decision_function"))

    measure("scikit-learn", lambda: (area(x), area(x[:, :3])), lambda areas: {"AUC": areas[0]})


def calibration(n: int) -> None:
    """The smooth curve is a restricted cubic spline of five knots, as ours is."""
    _, truth, risk = binormal(np.random.default_rng(1), n, 1)

    def job() -> tuple[object, ...]:
        x = logit(risk.clip(1e-15, 1 - 1e-15))[:, None]
        knots = np.quantile(x, [0.05, 0.275, 0.5, 0.725, 0.95])
        beyond = np.maximum(x - knots, 0)
        cubes = beyond * beyond * beyond
        slopes = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
        spline = np.hstack([x, slopes[:, :-1] - slopes[:, -1:]])
        return (
            calibration_curve(truth, risk, n_bins=10, strategy="quantile"),
            brier_score_loss(truth, risk),
            log_loss(truth, risk),
            [LogisticRegression(C=np.inf, solver="newton-cholesky").fit(terms, truth) for terms in (x, spline)],
        )

    measure("scikit-learn", job)


if __name__ == "__main__":
    main(comparison, calibration)
