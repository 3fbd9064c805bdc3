"""Neural networks."""

import itertools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from harness import main, measure, now, report
from numpy.typing import NDArray

if TYPE_CHECKING:
    from sklearn.model_selection import GridSearchCV

Array = NDArray[np.float64]
Predictor = Callable[[Array], Array]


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


def tuned_perceptron() -> "GridSearchCV":
    """Ten hidden units, whose weight decay is chosen by cross-validation."""
    from sklearn.model_selection import GridSearchCV
    from sklearn.neural_network import MLPClassifier

    net = MLPClassifier((10,), "tanh", solver="lbfgs", max_iter=300, random_state=0)
    return GridSearchCV(net, {"alpha": [0.03, 0.1, 0.3, 1, 3, 10]}, cv=3, scoring="neg_log_loss")


def networks() -> None:
    """Two networks that find their own weight decay, and their squared errors against the ideal observer."""
    import scipy.optimize  # noqa: F401 (loaded before the timing)

    rows = np.loadtxt("train.csv", delimiter=",", skiprows=1)
    test, _, ideal = binormal(np.random.default_rng(1), 4000, rows.shape[1] - 1)
    x, y = rows[:, :-1], rows[:, -1]
    x, test = (x - x.mean(0)) / x.std(0), (test - x.mean(0)) / x.std(0)

    def error(risks: Array) -> dict[str, float]:
        return {"error": float(np.mean((risks - ideal) ** 2))}

    measure("numpy, MacKay's method", lambda: mackay(x, y, 10, np.random.default_rng(1)), lambda net: error(net(test)))
    search = tuned_perceptron()
    measure("scikit-learn, tuned", lambda: search.fit(x, y), lambda net: error(net.predict_proba(test)[:, 1]))


def sample_size(n: int) -> None:
    """A study of n fits, which keeps no journal."""
    import scipy.optimize  # noqa: F401 (loaded before the timing)

    def trial(rows: int, hidden: int, repeat: int) -> float:
        rng = np.random.default_rng([rows, repeat])
        x, y, _ = binormal(rng, rows, 3)
        test, _, ideal = binormal(rng, 4000, 3)
        mean, sd = x.mean(0), x.std(0)
        predict = mackay((x - mean) / sd, y, hidden, rng)
        return float(np.mean((predict((test - mean) / sd) - ideal) ** 2))

    grid = list(itertools.product([50, 100, 200, 500, 1000], [2, 4, 6], range(n // 15)))
    measure(
        "numpy, MacKay's method",
        lambda: [trial(*point) for point in grid],
        lambda errors: {"error": float(np.mean(errors))},
    )


def held_out() -> None:
    """Mean log loss on each problem's files NAME.SPLIT.train.csv and .test.csv, whose last column is the class."""
    from sklearn.linear_model import LogisticRegressionCV
    from sklearn.metrics import log_loss
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    for name, model in {
        "scikit-learn logistic, cross-validated": LogisticRegressionCV(scoring="neg_log_loss"),
        "scikit-learn MLP, cross-validated": tuned_perceptron(),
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
    main(networks, sample_size, held_out)
