"""Notebooks run without a person, by nbclient and by papermill."""

import os
import subprocess
import sys
import unittest

import nbformat
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

PARAMETERS = """reps := 1
name := "none"
rate := 0.5
sizes := []int{1}
verbose := false
twice := 2 * reps"""


class Batch(unittest.TestCase):
    def test_nbclient_runs_the_quickstart(self):
        subprocess.run([os.environ["CADXLAB"], "notebooks", "papers"], check=True, capture_output=True)
        notebook = NotebookClient(nbformat.read("papers/0-quickstart.ipynb", 4), timeout=300).execute()
        nbformat.validate(notebook)
        forms = {form for cell in notebook.cells for out in cell.get("outputs", []) for form in out.get("data", {})}
        self.assertIn("image/svg+xml", forms)

    def papermill(self, *arguments):
        cells = [
            new_code_cell(PARAMETERS, metadata={"tags": ["parameters"]}),
            new_markdown_cell("Results"),
            new_code_cell('fmt.Printf("%v %q %T %v %v %v %v", reps, name, rate, rate, sizes, verbose, twice)'),
        ]
        spec = {"name": "cadxlab", "display_name": "cadxlab", "language": "go"}
        nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": spec}), "in.ipynb")
        command = [sys.executable, "-m", "papermill", "in.ipynb", "out.ipynb", "-l", "python", *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=300)

    def test_papermill_sets_parameters(self):
        result = self.papermill(
            *("-p", "reps", "21", "-p", "name", 'Zoë "😀"\\', "-p", "rate", "2", "-p", "verbose", "True"),
            *("-y", "sizes: [160, 1000]"),
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        printed = nbformat.read("out.ipynb", 4).cells[-1].outputs[0].text
        self.assertEqual(printed, r'21 "Zoë \"😀\"\\" float64 2 [160 1000] true 42')

    def test_papermill_stops_at_a_bad_parameter(self):
        for name, value in [("rep", "3"), ("reps", "many")]:
            result = self.papermill("-p", name, value)
            self.assertRegex(result.stderr, "CompileError.*reps")
            self.assertEqual(nbformat.read("out.ipynb", 4).cells[-1].outputs, [])
