"""Headless Chromium, for the tests of JupyterLab and of reports."""

import base64
import itertools
import json
import os
import subprocess
import time
import unittest
import urllib.request
from pathlib import Path

import websocket

PATIENCE = 120


def wait_for(what, probe):
    deadline = time.time() + PATIENCE
    while not (value := probe()):
        if time.time() > deadline:
            raise TimeoutError(f"waiting for {what}")
        time.sleep(0.2)
    return value


def first_text(folder, pattern):
    return next((path.read_text() for path in folder.glob(pattern)), "")


class Page:
    """A browser's tab, through the DevTools protocol."""

    def __init__(self, port):
        def tabs():
            with urllib.request.urlopen(f"http://127.0.0.1:{port}/json") as response:
                return [tab for tab in json.load(response) if tab["type"] == "page"]

        address = wait_for("a tab", tabs)[0]["webSocketDebuggerUrl"]
        self.socket = websocket.create_connection(address, timeout=PATIENCE, suppress_origin=True)
        self.ids = itertools.count()

    def call(self, method, **params):
        request = next(self.ids)
        self.socket.send(json.dumps({"id": request, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv())).get("id") != request:
            pass
        return reply.get("result", {})

    def evaluate(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        return reply.get("result", {}).get("value")

    def wait_for(self, expression):
        return wait_for(expression, lambda: self.evaluate(expression))

    def save(self, path):
        time.sleep(1)  # for scrolling to end
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))


class BrowserTest(unittest.TestCase):
    def start(self, *argv):
        process = subprocess.Popen(argv, stdin=subprocess.DEVNULL)
        self.addCleanup(process.wait, PATIENCE)
        self.addCleanup(process.terminate)

    def start_browser(self):
        profile = Path.home() / "browser"
        self.start(
            *(os.environ["CHROMIUM"], "--headless", "--disable-gpu", "--disable-quic", "--no-first-run"),
            *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--log-level=3"),
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            *("--remote-debugging-port=0", f"--user-data-dir={profile}", "--window-size=1280,1200", "about:blank"),
            *(["--no-sandbox"] if os.geteuid() == 0 else []),
        )
        page = Page(wait_for("the browser", lambda: first_text(profile, "DevToolsActivePort")).split()[0])
        self.addCleanup(page.socket.close)
        if path := os.environ["SCREENSHOT"]:
            self.addCleanup(page.save, Path(path))
        return page
