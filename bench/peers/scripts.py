"""nbclient and nbconvert running a Python notebook on ipykernel."""

from pathlib import Path

import nbclient
import nbformat
from harness import main, measure
from nbconvert import HTMLExporter
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook


def report(plots: int) -> None:
    kernel = {"name": "python3", "display_name": "Python", "language": "python"}
    book = new_notebook(metadata={"kernelspec": kernel})
    book.cells.append(new_code_cell("import matplotlib.pyplot as plt, numpy as np\nn = 200"))
    drawing = "plt.plot(np.linspace(0, 1, n), np.linspace(1, 0, n));"
    for i in range(plots):
        book.cells.append(new_markdown_cell(f"## Step {i}\nWe add $x_{i}^2$."))
        book.cells.append(new_code_cell(f"x{i} = n + {i}\nprint(x{i})\n{drawing}"))
    nbformat.write(book, "python.ipynb")

    def job() -> None:
        executed = nbclient.execute(nbformat.read("python.ipynb", 4))
        Path("python.html").write_text(HTMLExporter().from_notebook_node(executed)[0])

    measure("nbconvert", job)


if __name__ == "__main__":
    main(report)
