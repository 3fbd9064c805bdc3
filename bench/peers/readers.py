"""Gallas's U-statistics in numpy, written for this comparison. It holds one reader's pairs at a time."""

import numpy as np
from harness import main, measure
from numpy.typing import NDArray

Array = NDArray[np.float64]


def cases_to_visit(read: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Skip the unread cases only where they are most, since indexing is slow."""
    return np.flatnonzero(read) if read.mean() < 0.5 else np.arange(len(read))


def unrelated_sums(x: Array, half: int, *, successes: bool) -> tuple[Array, Array]:
    """Return each treatment's total, and the products of trials that share no reader or case."""
    treatments, readers, _ = x.shape
    pairs = np.zeros((treatments, half, half), dtype=np.float32)
    same_reader = np.zeros((treatments, treatments))

    def disjoint(s: NDArray[np.float32]) -> Array:
        rows, columns = s.sum(2, dtype=np.float64), s.sum(1, dtype=np.float64)
        total, flat = rows.sum(1), s.reshape(treatments, -1)
        return np.outer(total, total) - rows @ rows.T - columns @ columns.T + flat @ flat.T

    for r in range(readers):
        read = ~np.isnan(x[:, r])
        i, j = (cases_to_visit(part.any(0)) for part in (read[:, :half], read[:, half:]))
        negative, positive = x[:, r].take(i, 1)[:, :, None], x[:, r].take(half + j, 1)[:, None]
        if successes:
            s = (positive > negative) + np.float32(0.5) * (positive == negative)
        else:
            s = (~np.isnan(negative) & ~np.isnan(positive)).astype(np.float32)
        same_reader += disjoint(s)
        if len(i) == half == len(j):
            pairs += s
        else:
            pairs[:, i[:, None], j] += s
    return pairs.sum((1, 2), dtype=np.float64), disjoint(pairs) - same_reader


def ustatistics(n: int, readers: int, groups: int) -> None:
    random, half = np.random.default_rng(1), n // 2
    x = 0.7 * random.standard_normal((2, 1, n)) + 0.7 * random.standard_normal((2, readers, n))
    x[:, :, half:] += 1.5
    assigned = (np.arange(readers) * groups // readers)[:, None] == np.arange(n) % half * groups // half
    x[~assigned | (random.random(x.shape) < 0.1)] = np.nan

    def job() -> float:
        wins, win_products = unrelated_sums(x, half, successes=True)
        trials, trial_products = unrelated_sums(x, half, successes=False)
        covariance = np.outer(wins / trials, wins / trials) - win_products / trial_products
        return float(covariance.trace() - 2 * covariance[0, 1])

    measure("numpy", job)


if __name__ == "__main__":
    main(ustatistics)
