"""Times peers and reports to the Go harness. See ../README.md."""

import inspect
import json
import os
import resource
import sys
import time
import warnings
from collections.abc import Callable, Mapping
from typing import TypeVar

T = TypeVar("T")

_PROCESSOR = os.environ.get("BENCH_CLOCK") == "processor"
_BUDGET = float(os.environ.get("BENCH_BUDGET", "0.3"))
_STARTED = float(os.environ.get("BENCH_STARTED", time.time()))
_measuring: list[float] = []  # the time that each call of measure took


def now() -> float:
    """Seconds since the process started, on the clock that the harness chose."""
    if _PROCESSOR:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime
    return time.time() - _STARTED


def report(peer: str, seconds: float, *, product: bool = False, **quality: float) -> None:
    """Reports a time that the script took itself. `product` marks one of cadxlab's."""
    _print(peer, {"seconds": seconds, "product": product}, quality)


def measure(
    peer: str,
    job: Callable[[], T],
    quality: Callable[[T], Mapping[str, float]] | None = None,
    *,
    units: int = 1,
    warm: int = 0,
) -> T:
    """Reports the best time of job, for one of its units, and the quality of its result.

    `warm` is how often it always runs again, for a job whose first runs compile, import or claim memory.
    """
    began, deadline = now(), time.time() + _BUDGET
    times: list[float] = []
    while len(times) < 1 + warm or time.time() < deadline:
        start = now()
        result = job()
        times.append((now() - start) / units)
    timing = {"seconds": min(times), "first": times[0], "before": began - sum(_measuring)}
    _print(peer, timing, quality(result) if quality else {})
    _measuring.append(now() - began)
    return result


def main(*workloads: Callable[..., object]) -> None:
    """Calls the function that the command line names, with its name=value arguments."""
    warnings.simplefilter("ignore")
    job = {job.__name__: job for job in workloads}[sys.argv[1]]
    pairs = (argument.split("=", 1) for argument in sys.argv[2:])
    settings = {name: _parse(text) for name, text in pairs}
    if "n" not in inspect.signature(job).parameters:  # it reads its size from its files
        settings.pop("n", None)
    job(**settings)


def _parse(text: str) -> object:
    try:
        return json.loads(text)
    except ValueError:
        return text


def _print(peer: str, timing: Mapping[str, float], quality: Mapping[str, float]) -> None:
    figures = {name: float(value) for name, value in quality.items()}
    print(json.dumps({"peer": peer, **timing, "quality": figures}), flush=True)
