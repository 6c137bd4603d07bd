"""Start-up and memory, beside those of another checkout. Memory is measured on Linux only.

commands  `cigar list` and `cigar run circuits`, against importing numba.
first     With nothing compiled: the home page's example, and `cigar run` of each preset.
memory    The server, the worker and its children, over each preset and a solve.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import psutil

from benchmarks.meters import seconds
from benchmarks.report import command_line, show
from cigar_core.domains import BUILT_IN, load_domain
from cigar_core.jobs.worker_warmup import LOWEST_PRIORITY
from harness.page_client import PageClient
from harness.processes import CIGAR, Server, eventually, processes_of

HERE = Path(__file__).parents[1]
ROUNDS = 7
SAMPLE_SECONDS = 0.25
QUIET_SECONDS = 3
IDLE_SECONDS = 75
EXAMPLE, FINISHED, SOLVED = "Memory helped", "Continue with this memory", "Excel"


def environment(checkout, kernels):
    return {"PYTHONPATH": str(checkout), "NUMBA_CACHE_DIR": str(kernels)}


def run(command, checkout, kernels):
    """Seconds on the clock, and of the processors."""

    def used():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    with tempfile.TemporaryDirectory() as home:
        variables = os.environ | environment(checkout, kernels) | {"CIGAR_HOME": home}
        options = {"env": variables, "cwd": home, "check": True, "capture_output": True}
        before = used()
        return seconds(lambda: subprocess.run(command, **options)), used() - before


@contextmanager
def serving(checkout, kernels):
    with tempfile.TemporaryDirectory() as scratch:
        server = Server(Path(scratch) / "home", environment=environment(checkout, kernels))
        try:
            server.start(wait_for_example=False)
            with PageClient(server.operator_link) as client:
                client.open("", until=EXAMPLE)
                yield server, client
        finally:
            server.__exit__()


def commands(checkout, kernels):
    lines = {
        "import numba": [sys.executable, "-c", "import numba"],
        "cigar list": [*CIGAR, "list"],
        "cigar run circuits": [*CIGAR, "run", "circuits"],
    }
    rounds = [[run(line, checkout, kernels) for line in lines.values()] for _ in range(ROUNDS + 1)]
    return {
        f"{name} ÷ import numba, {clock}": median(
            one[place][which] / one[0][which] for one in rounds[1:]
        )
        for place, name in list(enumerate(lines))[1:]
        for which, clock in enumerate(("clock", "processors"))
    }


def first(checkout, _):
    with tempfile.TemporaryDirectory() as empty:
        began = time.perf_counter()
        with serving(checkout, empty):
            figures = {"The example, s": time.perf_counter() - began}
    for name in BUILT_IN:
        with tempfile.TemporaryDirectory() as empty:
            clock, processors = run([*CIGAR, "run", name], checkout, empty)
        figures |= {f"{name}, s": clock, f"{name}, processor s": processors}
    return figures


def total(home, measure):
    found = 0
    for process in processes_of(home):
        with suppress(psutil.Error):
            found += measure(process)
    return found


def megabytes(home):
    return total(home, lambda process: process.memory_full_info().pss) / 1e6


def is_quiet(home):
    before = total(home, lambda process: sum(process.cpu_times()[:2]))
    time.sleep(QUIET_SECONDS)
    used = total(home, lambda process: sum(process.cpu_times()[:2])) - before
    compiling = total(home, lambda process: process.nice() == LOWEST_PRIORITY)
    return abs(used) < 0.3 and not compiling


def visit(server, client):
    eventually(lambda: is_quiet(server.home), 1200)
    for name in BUILT_IN:
        client.open("")
        client.slide("What should it solve?", load_domain(name).title)
        client.press("Run experiment", until=FINISHED)
    client.open("solve")
    labels = (element.button.label for element in client.elements.values())
    client.press(next(label for label in labels if label.startswith("Try the")), until=SOLVED)
    assert not client.errors, client.errors


def memory(checkout, kernels):
    """The first server compiles whatever is missing, and the second only loads it."""
    figures = {}
    for start in ("first", "second"):
        with serving(checkout, kernels) as (server, client), ThreadPoolExecutor(1) as thread:
            peak, done = 0, thread.submit(visit, server, client)
            while wait([done], SAMPLE_SECONDS).not_done:
                peak = max(peak, megabytes(server.home))
            done.result()
            figures[f"Peak of the {start} start, MB"] = peak
            if start == "second":
                time.sleep(IDLE_SECONDS)
                figures[f"After {IDLE_SECONDS} idle seconds, MB"] = megabytes(server.home)
    return figures


PARTS = {"commands": commands, "first": first, "memory": memory}


def main():
    parser = command_line(__doc__, PARTS)
    parser.add_argument("--against", type=Path, required=True, help="the other checkout")
    parser.add_argument("--kernels", type=Path, help="a folder that keeps compiled kernels")
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as scratch:
        for part in options.parts or PARTS:
            ours, theirs = (
                PARTS[part](checkout.resolve(), options.kernels or scratch)
                for checkout in (HERE, options.against)
            )
            rows = [
                (name, *(f"{x:,.2f}" for x in (value, theirs[name], value / theirs[name])))
                for name, value in ours.items()
            ]
            show(part, ("", "this checkout", "the other", "ratio"), rows)


if __name__ == "__main__":
    main()
