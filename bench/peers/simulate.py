"""Simulated rows, their ideal observer and reader studies, with numpy."""

import numpy as np
from harness import main, measure
from numpy.typing import NDArray

Array = NDArray[np.float64]
FEATURES, A, B = 10, 0.3, 0.5


def draw(n: int) -> tuple[Array, NDArray[np.int64]]:
    x = np.random.default_rng(1).standard_normal((n, FEATURES))
    x[n // 2 :] += A
    x[n // 2 :] /= B
    return x, np.repeat([0, 1], n // 2)


def ratings(n: int, count: int = 10) -> Array:
    """Roe and Metz's model, by treatment, reader and case."""
    normal, truth = np.random.default_rng(1).normal, np.repeat([0, 1], n // 2)
    by_reader = normal(0, 0.0055**0.5, (count, 2)) + normal(0, 0.0055**0.5, (2, count, 2))
    by_case = normal(1.47 * truth, 0.3**0.5) + normal(0, 0.3**0.5, (2, 1, n))
    return by_reader[:, :, truth] + by_case + normal(0, 0.2**0.5, (count, n)) + normal(0, 0.2**0.5, (2, count, n))


def rating_columns(n: int) -> dict[str, NDArray[np.int64] | Array]:
    values = ratings(n)
    treatment, reader, case = np.indices(values.shape).reshape(3, -1)
    return {"rating": values.ravel(), "treatment": treatment, "reader": reader, "case": case, "truth": 2 * case // n}


def rows(n: int) -> None:
    measure("numpy", lambda: draw(n))


def ideal(n: int) -> None:
    x, _ = draw(n)

    def job() -> Array:
        squares = np.einsum("ij,ij->i", x, x)
        log_lr = 0.5 * (1 - B * B) * squares + x @ np.full(FEATURES, A * B) + FEATURES * (np.log(B) - A * A / 2)
        return 1 / (1 + np.exp(-log_lr))

    measure("numpy", job)


def mse(n: int) -> None:
    first, second = np.random.default_rng(1).standard_normal((2, n))
    measure("numpy", lambda: np.mean((first - second) ** 2))


def lattice(n: int) -> None:
    x, y = np.linspace(0, 1, n), np.linspace(0, 1, 100)
    measure("numpy", lambda: np.stack(np.meshgrid(x, y, copy=False)).reshape(2, -1))


def readers(n: int) -> None:
    import pandas as pd

    measure("numpy and pandas", lambda: pd.DataFrame(rating_columns(n), copy=False))


if __name__ == "__main__":
    main(rows, ideal, mse, lattice, readers)
