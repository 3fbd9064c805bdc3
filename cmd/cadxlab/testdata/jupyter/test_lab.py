"""`cadxlab lab`, with the quickstart run in headless Chromium."""

import json
import os
import re
import secrets
from pathlib import Path

from browser import BrowserTest, first_text, wait_for

NOTEBOOK = "[...window.jupyterapp.shell.widgets('main')].find(widget => widget.context)"
PLOT = "[...document.querySelectorAll('.jp-OutputArea-output img')].find(i => /ROC|AUC/.test(i.alt))"


class Lab(BrowserTest):
    def start_lab(self):
        settings = Path.home() / ".jupyter/lab/user-settings/@jupyterlab/apputils-extension"
        settings.mkdir(parents=True)
        (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
        token = secrets.token_hex()
        self.start(
            *(os.environ["CADXLAB"], "lab", "my papers", "--", "--no-browser", "--ip=127.0.0.1", "--port=0"),
            *("--expose-app-in-browser", f"--IdentityProvider.token={token}", "--log-level=WARN"),
            # Nothing is fetched from the internet.
            *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            *(["--allow-root"] if os.geteuid() == 0 else []),
        )
        runtime = Path.home() / ".local/share/jupyter/runtime"
        server = json.loads(wait_for("the server", lambda: first_text(runtime, "jpserver-*.json")))
        return f"{server['url']}?token={token}"

    def test_quickstart(self):
        address = self.start_lab()
        page = self.start_browser()
        page.call("Emulation.setFocusEmulationEnabled", enabled=True)
        wait_for("the first page", lambda: "errorText" not in page.call("Page.navigate", url=address))
        page.wait_for(f"{NOTEBOOK}?.sessionContext?.kernelDisplayStatus == 'idle'")
        self.assertEqual(page.evaluate(f"{NOTEBOOK}.context.path"), "0-quickstart.ipynb")

        page.evaluate(f"jupyterapp.shell.activateById({NOTEBOOK}.id)")
        page.wait_for("jupyterapp.commands.isEnabled('notebook:run-all-cells')")
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        cells = [c for c in page.evaluate(f"{NOTEBOOK}.model.toJSON().cells") if c["cell_type"] == "code"]
        self.assertEqual([out for c in cells for out in c["outputs"] if out["output_type"] == "error"], [])
        self.assertEqual([c["execution_count"] for c in cells], list(range(1, len(cells) + 1)))

        # JupyterLab draws only the cells in view.
        page.evaluate(f"""(async notebook => notebook.scrollToItem(notebook.widgets.findIndex(
            cell => JSON.stringify(cell.model.toJSON().outputs ?? []).includes('AUC')), 'center')
        )({NOTEBOOK}.content)""")
        page.wait_for(f"{PLOT}?.naturalWidth > 100 && {PLOT}.getBoundingClientRect().height > 100")
        self.check_numbers(page, cells)

    def check_numbers(self, page, cells):
        """A cell that runs again keeps its numbers, and later cells follow when it gains or loses a figure."""

        def labels():
            outputs = page.evaluate(f"{NOTEBOOK}.model.toJSON().cells.flatMap(cell => cell.outputs ?? [])")
            return re.findall(r"<strong>Figure (\d+)\.</strong>", json.dumps(outputs))

        def run_first(source):
            page.evaluate(f"""(async notebook => {{
                notebook.activeCellIndex = notebook.widgets.findIndex(cell => cell.model.type == 'code');
                notebook.activeCell.model.sharedModel.setSource({json.dumps(source)});
                await jupyterapp.commands.execute('notebook:run-cell');
            }})({NOTEBOOK}.content)""")

        figures = len(labels())
        self.assertGreater(figures, 2)
        self.assertIn("Figure 1.", json.dumps(cells[0]["outputs"]))
        for count in (1, 3, 0):
            run_first('show(caption(line([]int{1, 2}, []int{3, 4}), "Edited"))\n' * count + "1")
            expected = [str(number + 1) for number in range(figures - 1 + count)]
            wait_for(f"the numbers {expected}", lambda expected=expected: labels() == expected)
