"""Neural networks and linear classifiers."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from harness import main, measure, now, report
from numpy.typing import NDArray

Array = NDArray[np.float64]
Predictor = Callable[[Array], Array]
Fit = Callable[[Array, Array, int, np.random.Generator], Predictor]


def sigmoid(a: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(a / 2)


def binormal(rng: np.random.Generator, n: int, d: int, b: float = 0.5) -> tuple[Array, Array, Array]:
    """Returns features, truth and the ideal observer's posterior, at a signal-to-noise ratio of 1.26."""
    a = d**-0.5
    x = np.vstack([rng.standard_normal((n // 2, d)), (rng.standard_normal((n // 2, d)) + a) / b])
    log_lr = d * np.log(b) - 0.5 * (((b * x - a) ** 2).sum(1) - (x**2).sum(1))
    return x, np.repeat([0.0, 1.0], n // 2), sigmoid(log_lr)


def mackay(x: Array, y: Array, hidden: int, rng: np.random.Generator) -> Predictor:
    """Eight evidence cycles around L-BFGS, three weight groups, Gauss-Newton Hessian."""
    from scipy.optimize import minimize

    def extend(x: Array) -> Array:
        return np.c_[x, np.ones(len(x))]

    def forward(w: Array, x1: Array) -> tuple[Array, Array]:
        z = np.tanh(x1 @ w[:split].reshape(-1, hidden))
        return z, z @ w[split:-1] + w[-1]

    def loss(w: Array) -> tuple[float, Array]:
        z, a = forward(w, x1)
        error, decay = sigmoid(a) - y, alpha[group] * w
        back = (1 - z * z) * w[split:-1] * error[:, None]
        gradient = np.r_[(x1.T @ back).ravel(), z.T @ error, error.sum()]
        return np.logaddexp(0, a).sum() - a @ y + 0.5 * decay @ w, gradient + decay

    x1 = extend(x)
    split = x1.shape[1] * hidden
    group = np.repeat([0, 1, 2], [split - hidden, hidden, hidden + 1])
    w, alpha = rng.normal(0, 0.5, len(group)), np.full(3, 0.1)
    for _ in range(8):
        w = minimize(loss, w, jac=True, method="L-BFGS-B", options={"maxiter": 1000, "ftol": 1e-7}).x
        z, a = forward(w, x1)
        back = (1 - z * z) * w[split:-1]
        jacobian = np.c_[(x1[:, :, None] * back[:, None, :]).reshape(len(x), -1), extend(z)]
        curvature = sigmoid(a) * sigmoid(-a)
        variance = np.diag(np.linalg.inv((jacobian.T * curvature) @ jacobian + np.diag(alpha[group])))
        determined = np.bincount(group, 1 - alpha[group] * variance)
        alpha = np.clip(determined / (np.bincount(group, w * w) + 1e-12), 1e-4, 1e4)
    return lambda x: sigmoid(forward(w, extend(x))[1])


def perceptron(decay: float) -> Fit:
    from sklearn.neural_network import MLPClassifier

    def fit(x: Array, y: Array, hidden: int, _: np.random.Generator) -> Predictor:
        net = MLPClassifier(
            (hidden,), "tanh", solver="lbfgs", alpha=decay, max_iter=1000, tol=1e-7, random_state=0
        ).fit(x, y)
        return lambda x: net.predict_proba(x)[:, 1]

    return fit


def networks(n: int, d: int, fits: int, peer: str) -> None:
    """Seconds a fit of 10 hidden units, and the mean squared error against the ideal observer."""
    import scipy.optimize  # noqa: F401 (loaded before the timing)

    name, fit = ("numpy MacKay", mackay) if peer == "mackay" else ("scikit-learn MLP, decay 1", perceptron(1.0))
    sets = [binormal(np.random.default_rng(seed), n, d) for seed in range(fits)]
    test, _, ideal = binormal(np.random.default_rng(fits), 4000, d)

    def job() -> list[Predictor]:
        return [
            fit((x - x.mean(0)) / x.std(0), y, 10, np.random.default_rng(seed)) for seed, (x, y, _) in enumerate(sets)
        ]

    def quality(nets: list[Predictor]) -> dict[str, float]:
        errors = [(net((test - x.mean(0)) / x.std(0)) - ideal) ** 2 for net, (x, _, _) in zip(nets, sets, strict=True)]
        return {"mse": float(np.mean(errors))}

    measure(name, job, quality, units=fits)


def linear(n: int, d: int, method: str) -> None:
    """A fit and its probabilities of the training rows, by the fastest solver."""
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.linear_model import LogisticRegression

    x, y, _ = binormal(np.random.default_rng(1), n, d)
    model = LinearDiscriminantAnalysis(solver="lsqr") if method == "lda" else LogisticRegression(C=np.inf, tol=1e-6)
    measure("scikit-learn", lambda: model.fit(x, y).predict_proba(x))


def calibration(n: int) -> None:
    from sklearn.calibration import calibration_curve
    from sklearn.metrics import brier_score_loss, log_loss

    _, y, p = binormal(np.random.default_rng(1), n, 1)
    measure(
        "scikit-learn",
        lambda: (calibration_curve(y, p, n_bins=10, strategy="quantile"), brier_score_loss(y, p), log_loss(y, p)),
    )


def restarts(n: int) -> None:
    from sklearn.neural_network import MLPClassifier

    rows = np.loadtxt("train.csv", delimiter=",", skiprows=1, max_rows=n)
    nets = [MLPClassifier((2,), "tanh", solver="lbfgs", alpha=0, random_state=seed) for seed in range(20)]
    measure("scikit-learn", lambda: [net.fit(rows[:, :2], rows[:, 2]) for net in nets])


def score(n: int) -> None:
    rng = np.random.default_rng(1)
    (x, y, _), (test, _, _) = binormal(rng, 200, 10), binormal(rng, n, 10)
    predict = perceptron(1.0)(x, y, 10, rng)
    measure("scikit-learn", lambda: predict(test))


def load() -> None:
    import joblib
    from sklearn.neural_network import MLPClassifier

    x, y, _ = binormal(np.random.default_rng(1), 200, 10)
    joblib.dump(MLPClassifier((10,), solver="lbfgs").fit(x, y), "net.joblib")
    measure("joblib", lambda: joblib.load("net.joblib"))


def held_out() -> None:
    """Mean log loss on each problem's files NAME.SPLIT.train.csv and .test.csv, whose last column is the class."""
    from sklearn.linear_model import LogisticRegressionCV
    from sklearn.metrics import log_loss
    from sklearn.model_selection import GridSearchCV
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    net = MLPClassifier((10,), "tanh", solver="lbfgs", max_iter=300, random_state=0)
    for name, model in {
        "scikit-learn logistic, cross-validated": LogisticRegressionCV(scoring="neg_log_loss"),
        "scikit-learn MLP, cross-validated": GridSearchCV(
            net, {"alpha": [0.03, 0.1, 0.3, 1, 3, 10]}, cv=3, scoring="neg_log_loss"
        ),
    }.items():
        losses: dict[str, list[float]] = {}
        start, paths = now(), sorted(Path().glob("*.train.csv"))
        for path in paths:
            train, test = (np.loadtxt(p, delimiter=",") for p in (path, path.name.replace(".train.", ".test.")))
            fitted = make_pipeline(StandardScaler(), model).fit(train[:, :-1], train[:, -1])
            losses.setdefault(path.name.split(".")[0], []).append(
                log_loss(test[:, -1], fitted.predict_proba(test[:, :-1]))
            )
        report(name, now() - start, **{problem: float(np.mean(values)) for problem, values in losses.items()})


if __name__ == "__main__":
    main(networks, linear, calibration, restarts, score, load, held_out)
