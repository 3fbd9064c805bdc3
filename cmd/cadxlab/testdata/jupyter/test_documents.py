"""`cadxlab run` and `cadxlab notebooks`, against the real jupytext and nbformat."""

import base64
import json
import os
import signal
import subprocess
import unittest
from pathlib import Path

import jupytext
import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell

KERNEL = {"name": "cadxlab", "display_name": "cadxlab (Go)", "language": "go"}


def cadxlab(*arguments):
    return subprocess.run([os.environ["CADXLAB"], *arguments], capture_output=True, text=True, check=False)


def read_valid(path):
    """Validates the file as it is: nbformat.read would repair its IDs first."""
    stored = json.loads(Path(path).read_text())
    errors = list(nbformat.validator.iter_validate(stored))
    ids = [cell["id"] for cell in stored["cells"] if "id" in cell]
    assert not errors and len(ids) == len(set(ids)), errors
    return nbformat.read(path, 4)


def sample():
    cells = [
        new_raw_cell("---\nauthor: A\n---"),
        new_markdown_cell("# Größe\n\nIt's $x$, `a\n\n    indented\n%time\n// %% no marker\n![](attachment:a.png)"),
        new_code_cell(
            "n := 1\ntwice := 2 * n\n\n\n",
            metadata={"tags": ["parameters", "a b=c"], "title": "The size", "jupyter": {"source_hidden": True}},
        ),
        new_code_cell("%time\n// %d stays a comment\n// !so does this\ntext := `\n%d items\n// %%\n`"),
        new_code_cell(""),
        new_raw_cell("raw\ntext", metadata={"format": "text/html"}),
        new_markdown_cell("\nspaced\n\n", metadata={"title": "T"}),
        new_code_cell('fmt.Printf("%d %q\\n", twice, text)', metadata={"tags": ["active-ipynb"]}),
        new_code_cell('func f() {\n}\n\n\nfunc g() {}\nfmt.Fprint(os.Stderr, "warning")'),
        new_code_cell("show(line([]int{1, 2}, []int{3, 4}))\ntwice"),
    ]
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def content(notebook):
    return [(cell.cell_type, cell.source, dict(cell.metadata)) for cell in notebook.cells]


class Documents(unittest.TestCase):
    maxDiff = None

    def succeed(self, *arguments):
        result = cadxlab(*arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result

    def test_script_from_jupytext(self):
        jupytext.write(sample(), "a.go", fmt="go:percent")
        self.succeed("run", "a.go", "-o", "a.ipynb")
        written = read_valid("a.ipynb")
        self.assertEqual(content(written), content(sample()))
        self.assertEqual(written.metadata.kernelspec, KERNEL)
        printed = self.succeed("run", "a.go", "-p", "n=21").stdout
        self.assertIn('42 "\\n%d items\\n// %%\\n"\n', printed)

    def test_notebook_keeps_all_but_its_outputs(self):
        notebook = sample()
        notebook.metadata.mine = {"large": 2**70 + 1, "text": "<&> é", "none": None}
        notebook.cells[1].attachments = {"a.png": {"image/png": base64.b64encode(b"picture").decode()}}
        notebook.cells[4].outputs = [new_output("stream", text="stale")]
        nbformat.write(notebook, "b.ipynb")
        self.succeed("run", "b.ipynb", "-o", "c.ipynb")
        written = read_valid("c.ipynb")
        self.assertEqual(content(written), content(notebook))
        self.assertEqual(written.metadata.mine, notebook.metadata.mine)
        for key in ("id", "attachments"):
            self.assertEqual([c.get(key) for c in written.cells], [c.get(key) for c in notebook.cells])
        self.assertEqual(written.cells[4].outputs, [])
        self.assertEqual(written.cells[-2].outputs, [new_output("stream", name="stderr", text="warning")])
        plot, result = written.cells[-1].outputs
        self.assertEqual(set(plot.data), {"text/plain", "text/html", "image/svg+xml"})
        self.assertEqual(result, new_output("execute_result", {"text/plain": "2"}, execution_count=5))

    def test_old_notebook_that_fails(self):
        cells = [new_code_cell("x := 1"), new_code_cell("y"), new_code_cell("x")]
        for cell in cells:
            del cell["id"]
        Path("d.ipynb").write_text(json.dumps({"nbformat": 4, "nbformat_minor": 2, "metadata": {}, "cells": cells}))
        self.assertEqual(cadxlab("run", "d.ipynb", "-o", "e.ipynb").returncode, 1)
        written = read_valid("e.ipynb")
        self.assertEqual([cell.execution_count for cell in written.cells], [1, 2, None])
        self.assertEqual(written.cells[1].outputs[0].ename, "CompileError")

    def test_bundled_notebooks_are_valid(self):
        self.succeed("notebooks", "papers")
        paths = sorted(Path("papers").glob("*.ipynb"))
        self.assertEqual(paths[0].name, "0-quickstart.ipynb")
        for path in paths:
            self.assertEqual(read_valid(path).metadata.kernelspec.name, "cadxlab")

    def test_interrupt_leaves_a_report(self):
        Path("f.go").write_text('fmt.Println("started")\nfor {\n}')
        argv = [os.environ["CADXLAB"], "run", "f.go", "-o", "f.html"]
        with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            self.assertEqual(process.stdout.readline(), "started\n")
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(60), 130)
        self.assertIn("This report is incomplete", Path("f.html").read_text())

    def test_progress_stays_off_standard_output(self):
        trial = 'func(t Trial) Row { time.Sleep(700 * time.Millisecond); return Row{"a": 1} }'
        Path("g.go").write_text(f'sweep(Grid{{"n": {{1}}}}, 1, {trial}).Len()')
        result = self.succeed("run", "g.go")
        self.assertEqual(result.stdout, "1\n")
        self.assertIn("0 of 1", result.stderr)
