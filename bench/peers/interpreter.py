"""The interpreter's workloads in CPython."""

import math

from harness import main, measure


def loop() -> None:
    def job() -> float:
        s = 0.0
        for i in range(2_000_000):
            s += i * 0.5
        return s

    measure("CPython", job)


def recursion() -> None:
    def fib(n: int) -> int:
        return n if n < 2 else fib(n - 1) + fib(n - 2)

    measure("CPython", lambda: fib(25))


def calls() -> None:
    def blend(a: float, b: float) -> float:
        return 0.9 * a + 0.1 * b

    def job() -> float:
        s = 1.0
        for i in range(1, 300_001):
            s = blend(s, i)
        return s

    measure("CPython", job)


def matrix(n: int = 80) -> None:
    def job() -> float:
        a = [[float(i + j) for j in range(n)] for i in range(n)]
        c = [[0.0] * n for _ in range(n)]
        for i in range(n):
            for j in range(n):
                for k in range(n):
                    c[i][j] += a[i][k] * a[k][j]
        return c[-1][-1]

    measure("CPython", job)


def methods() -> None:
    class Sum:
        total = 0.0

        def add(self, x: float) -> None:
            self.total += x

    def root(i: int) -> float:
        return math.sqrt(i)

    def job() -> float:
        s = Sum()
        for i in range(200_000):
            s.add(root(i))
        return s.total

    measure("CPython", job)


def collections() -> None:
    def job() -> int:
        counts: dict[int, int] = {}
        items = []
        for i in range(300_000):
            counts[i % 1000] = counts.get(i % 1000, 0) + i
            items.append(i)
        return len(counts) + len(items)

    measure("CPython", job)


if __name__ == "__main__":
    main(loop, recursion, calls, matrix, methods, collections)
