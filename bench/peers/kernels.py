"""Times cadxlab and ipykernel through jupyter_client. Each figure is a median of wall times."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from harness import main, report
from jupyter_client import BlockingKernelClient, KernelManager

STARTS, CELLS = 5, 100

# For each kernel, cells that define a variable and a function from the cells before.
DEFINITIONS = {
    "cadxlab": ("v{i} := f{before}({i})", "func f{i}(x int) int {{ return (x + v{i}) % 1000 }}"),
    "ipykernel": ("v{i} = f{before}({i})", "def f{i}(x): return (x + v{i}) % 1000"),
}
FIRST = {"cadxlab": "func f0(x int) int { return x }", "ipykernel": "def f0(x): return x"}


@contextmanager
def launched(kernel: str) -> Iterator[BlockingKernelClient]:
    manager = KernelManager(kernel_name=kernel)
    manager.start_kernel(stderr=subprocess.DEVNULL)
    client = manager.client()
    client.start_channels()
    try:
        yield client
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def check(reply: dict[str, dict[str, object]]) -> None:
    if reply["content"]["status"] != "ok":
        raise RuntimeError(reply["content"])


def run(client: BlockingKernelClient, code: str) -> float:
    began = time.perf_counter()
    check(client.execute_interactive(code, output_hook=lambda _: None, timeout=60))
    return time.perf_counter() - began


def compare(times: Callable[[str], list[float]]) -> None:
    prefix = os.path.abspath("jupyter")
    os.environ.update(JUPYTER_PATH=f"{prefix}/share/jupyter", IPYTHONDIR=prefix)
    for command in (
        [os.environ["CADXLAB"], "install"],
        [sys.executable, "-m", "ipykernel", "install", "--name=ipykernel"],
    ):
        subprocess.run([*command, "--prefix", prefix], check=True, capture_output=True)
    for kernel in DEFINITIONS:
        report(kernel, statistics.median(times(kernel)), product=kernel == "cadxlab")


def first_cell() -> None:
    def once(kernel: str) -> float:
        began = time.perf_counter()
        with launched(kernel) as client:
            check(client.execute("1 + 1", reply=True, timeout=60))
            return time.perf_counter() - began

    compare(lambda kernel: [once(kernel) for _ in range(STARTS)])


def cell(earlier: int) -> None:
    def times(kernel: str) -> list[float]:
        with launched(kernel) as client:
            client.wait_for_ready(60)
            run(client, FIRST[kernel])
            for i in range(1, earlier // 2 + 1):
                for definition in DEFINITIONS[kernel]:
                    run(client, definition.format(i=i, before=i - 1))
            return [run(client, f"f{earlier // 2}({i}) + 1") for i in range(CELLS)]

    compare(times)


if __name__ == "__main__":
    main(first_cell, cell)
