"""Time and peak memory of a piece of work, wherever it is done."""

import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import psutil

from harness.processes import CIGAR

Work = Callable[[], object]
SAMPLE_SECONDS = 0.05


def seconds(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(work: Work, process: psutil.Process, *, with_children: bool = True) -> str:
    """Seconds, and the peak of the resident memory of `process` and its children together."""
    peak = 0
    with ThreadPoolExecutor(1) as thread:
        done = thread.submit(seconds, work)
        while not peak or not done.done():
            with suppress(psutil.Error):
                children = process.children(recursive=True) if with_children else []
                peak = max(peak, sum(one.memory_info().rss for one in (process, *children)))
            wait([done], SAMPLE_SECONDS)
    return f"{done.result():.2f} s, {peak / 1e6:,.0f} MB"


def measure_command(arguments: list[str]) -> str:
    quiet = subprocess.DEVNULL
    with psutil.Popen([*CIGAR, *arguments], stdout=quiet, stderr=quiet) as process:
        measured = measure(process.wait, process)
    assert process.wait() == 0, arguments
    return measured
