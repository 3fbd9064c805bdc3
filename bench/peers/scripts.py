"""nbclient, papermill and nbconvert running a Python notebook on ipykernel."""

from pathlib import Path

from harness import main, measure


def notebook(cells: int, plots: bool) -> None:
    import nbformat
    from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

    kernel = {"name": "python3", "display_name": "Python", "language": "python"}
    book = new_notebook(metadata={"kernelspec": kernel})
    book.cells.append(new_code_cell("n = 200", metadata={"tags": ["parameters"]}))
    if plots:
        book.cells.append(new_code_cell("import matplotlib.pyplot as plt, numpy as np"))
    for i in range(cells):
        drawing = "\nplt.plot(np.linspace(0, 1, n), np.linspace(1, 0, n));" if plots else ""
        book.cells.append(new_markdown_cell(f"## Step {i}\nWe add $x_{i}^2$."))
        book.cells.append(new_code_cell(f"x{i} = n + {i}\nprint(x{i}){drawing}"))
    nbformat.write(book, "python.ipynb")

    def execute() -> nbformat.NotebookNode:
        import nbclient

        return nbclient.execute(nbformat.read("python.ipynb", 4))

    def report() -> None:
        from nbconvert import HTMLExporter

        Path("python.html").write_text(HTMLExporter().from_notebook_node(execute())[0])

    def mill() -> None:
        import papermill

        papermill.execute_notebook(
            "python.ipynb", "milled.ipynb", {"n": 200}, progress_bar=False, request_save_on_cell_execute=False
        )

    if plots:
        measure("nbconvert", report)
    else:
        measure("nbclient", lambda: nbformat.write(execute(), "executed.ipynb"))
        measure("papermill", mill)


if __name__ == "__main__":
    main(notebook)
