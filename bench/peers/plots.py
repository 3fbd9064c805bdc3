"""Matplotlib's side of the plot workloads."""

from pathlib import Path

from harness import main, measure


def chart(kind: str, points: int, file: str) -> None:
    import numpy as np
    from matplotlib.figure import Figure

    x, y = np.random.default_rng(1).standard_normal((2, points))
    grid = np.linspace(0, 1, points)

    def draw() -> None:
        # These are its quickest ways: no pyplot, no layout engine, a fixed legend, and plot for markers.
        figure = Figure(figsize=(135 / 25.4, 95 / 25.4), dpi=300)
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


if __name__ == "__main__":
    main(chart)
