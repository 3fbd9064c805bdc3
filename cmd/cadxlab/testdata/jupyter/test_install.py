"""Jupyter finds the kernel wherever install puts it, and not after uninstall."""

import json
import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

CADXLAB = os.environ["CADXLAB"]


def run(*argv, **env):
    return subprocess.run(argv, env={**os.environ, **env}, capture_output=True, text=True, timeout=120)


class Install(unittest.TestCase):
    def setUp(self):
        self.folder = Path.home() / f"{self._testMethodName} of Zoë"
        self.folder.mkdir()

    def check(self, flags, expected, **env):
        def found():
            listing = run(sys.executable, "-m", "jupyter_client.kernelspecapp", "list", "--json", **env)
            return json.loads(listing.stdout)["kernelspecs"].get("cadxlab", {}).get("resource_dir")

        env["HOME"] = str(self.folder)
        self.assertEqual(run(CADXLAB, "install", *flags, **env).stderr, "")
        spec = self.folder / expected / "kernels/cadxlab"
        self.assertEqual(found(), str(spec))
        self.assertEqual(sorted(os.listdir(spec)), ["kernel.json", "logo-32x32.png", "logo-64x64.png", "logo-svg.svg"])
        self.assertEqual(run(CADXLAB, "uninstall", *flags, **env).stderr, "")
        self.assertNotEqual(found(), str(spec))
        self.assertIn("not installed", run(CADXLAB, "uninstall", *flags, **env).stderr)

    def test_user(self):
        self.check(["--user"], ".local/share/jupyter")

    def test_data_dir(self):
        self.check([], "data", JUPYTER_DATA_DIR=str(self.folder / "data"))

    def test_prefix(self):
        self.check(["--prefix", self.folder.name], "share/jupyter", JUPYTER_PATH=str(self.folder / "share/jupyter"))

    def test_sys_prefix(self):
        venv = self.folder / "venv"
        run(sys.executable, "-m", "venv", "--without-pip", venv).check_returncode()
        self.check(
            ["--sys-prefix"], "venv/share/jupyter", PATH=str(venv / "bin"), JUPYTER_PATH=str(venv / "share/jupyter")
        )

    def test_two_places_are_refused(self):
        self.assertEqual(run(CADXLAB, "install", "--user", "--prefix", self.folder).returncode, 1)
        self.assertEqual(os.listdir(self.folder), [])

    def test_lab_without_jupyterlab(self):
        mine = self.folder / "0-quickstart.ipynb"
        mine.write_text("my work")
        result = run(CADXLAB, "lab", self.folder, PATH="")
        self.assertEqual(result.returncode, 1)
        self.assertIn("pip install jupyterlab", result.stderr)
        self.assertEqual(mine.read_text(), "my work")

    def test_go_is_not_on_the_path(self):
        self.assertIsNone(shutil.which("go"))
