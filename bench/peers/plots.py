"""Matplotlib's side of the plot workloads."""

import io
from pathlib import Path

import numpy as np
from harness import main, measure
from matplotlib.axes import Axes
from matplotlib.figure import Figure

INCHES = (135 / 25.4, 95 / 25.4)


def chart(kind: str, points: int, file: str) -> None:
    x, y = np.random.default_rng(1).standard_normal((2, points))
    grid = np.linspace(0, 1, points)

    def draw() -> None:
        # These are its quickest ways: no pyplot, no layout engine, a fixed legend, and plot for markers.
        figure = Figure(figsize=INCHES, dpi=300)
        axes = figure.add_subplot(xlabel="x", ylabel="y")
        if kind == "line":
            axes.plot(grid, y, label="data")
        elif kind == "scatter":
            axes.plot(x, y, ".", markersize=3, label="data")
        else:
            axes.stairs(*np.histogram(y, 100), fill=True, label="data")
        axes.legend(loc="upper right")
        figure.savefig(file)

    measure("matplotlib", draw, lambda _: {"kB": round(Path(file).stat().st_size / 1000)}, warm=True)


def figure(kind: str, n: int) -> None:
    """Draws from values that are ready, and saves a PDF. To show, it makes a notebook's PNG."""
    rng, x = np.random.default_rng(1), np.linspace(-3, 3, 100)
    y = np.linspace(-3, 3, n if kind in ("heatmap", "contour") else 61)
    z, points = np.outer(y, x), rng.standard_normal((2, 2, min(n, 300) // 2))
    hits = np.argsort(-rng.standard_normal((2, n)) - (np.arange(n) < n // 2)) < n // 2
    curves = [(np.cumsum(~hit) / (n // 2), np.cumsum(hit) / (n // 2)) for hit in hits]

    def trace(axes: Axes, *which: int) -> None:
        for i in which:
            axes.plot(*curves[i], label=f"Curve {i}")
        axes.set(xlabel="False-positive fraction", ylabel="True-positive fraction")
        axes.legend(loc="lower right")

    def draw() -> None:
        sheet = Figure(figsize=INCHES)
        axes = sheet.add_subplot(1, 1 + (kind == "panels"), 1)
        if kind == "bars":
            axes.bar([str(i) for i in range(n)], np.linspace(1, 2, n))
        elif kind == "contour":
            axes.contour(x, y, z)
        elif kind == "mapping":
            axes.plot(x, 1 / (1 + np.exp(-x)), label="Linear discriminant")
            axes.legend(loc="lower right")
        elif kind in ("heatmap", "surface"):
            sheet.colorbar(axes.imshow(z, aspect="auto", extent=(-3, 3, -3, 3), interpolation="none"))
        else:
            trace(axes, *range(1 + (kind == "curves")))
        if kind == "surface":
            axes.contour(x, y, z, [0.5])
            axes.plot(*points[0], ".", *points[1], ".")
        elif kind == "panels":
            trace(sheet.add_subplot(1, 2, 2), 1)
        elif kind == "curves":
            axes.axhline(0.9)
            axes.axvline(0.1)
        sheet.savefig(io.BytesIO() if kind == "show" else "plot.pdf")

    measure("matplotlib", draw, warm=True)


if __name__ == "__main__":
    main(chart, figure)
