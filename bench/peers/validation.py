"""Calibration in scikit-learn, which gives no intervals."""

import numpy as np
from bann import binormal
from harness import main, measure
from scipy.special import logit
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, log_loss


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
    main(calibration)
