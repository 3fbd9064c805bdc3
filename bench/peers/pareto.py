"""pymoo's NSGA-II on the rows that the Go harness wrote. An area is the front's hypervolume."""

from collections.abc import Callable

import numpy as np
from harness import main, measure
from numpy.typing import NDArray
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.problem import Problem
from pymoo.indicators.hv import HV
from pymoo.optimize import minimize

Matrix = NDArray[np.float64]
Calls = NDArray[np.bool_]
PEER = "pymoo NSGA-II"


def network(w: Matrix, x: Matrix) -> Calls:
    first, second = (0.5 + 0.5 * np.tanh((w[:, i : i + 2] @ x.T + w[:, i + 2 : i + 3]) / 2) for i in (0, 3))
    return w[:, 6:7] * first + w[:, 7:8] * second + w[:, 8:9] >= 0


def custom(w: Matrix, x: Matrix) -> Calls:
    return (x[:, 0] - w[:, 0:1]) * (x[:, 1] - w[:, 1:2]) < w[:, 2:3]


# Each family's function, number of parameters and their range.
FAMILIES: dict[str, tuple[Callable[[Matrix, Matrix], Calls], int, float, float]] = {
    "network": (network, 9, -5, 5),
    "custom": (custom, 3, -3, 3),
}


def search(path: str, family: str, population: int, generations: int, seed: int) -> Callable[[], float]:
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    x, abnormal = table[:, :-1], table[:, -1] == 1
    call, parameters, low, high = FAMILIES[family]

    class Errors(Problem):
        def _evaluate(self, w: Matrix, out: dict[str, Matrix]) -> None:
            called = call(w, x)
            out["F"] = np.column_stack([called[:, ~abnormal].mean(1), 1 - called[:, abnormal].mean(1)])

    def run() -> float:
        problem = Errors(n_var=parameters, n_obj=2, xl=low, xu=high)
        method = NSGA2(pop_size=population, eliminate_duplicates=False)
        return float(HV(ref_point=np.ones(2))(minimize(problem, method, ("n_gen", generations), seed=seed).F))

    return run


def front(family: str, n: int, generations: int) -> None:
    measure(PEER, search("train.csv", family, n, generations, 1), lambda area: {"area": area})


def areas(seeds: int) -> None:
    runs = {f"seed{seed}": search(f"train{seed}.csv", "network", 3000, 100, seed) for seed in range(1, seeds + 1)}
    measure(
        PEER,
        lambda: {name: run() for name, run in runs.items()},
        lambda found: {**found, "mean": sum(found.values()) / seeds},
        units=seeds,
    )


if __name__ == "__main__":
    main(front, areas)
