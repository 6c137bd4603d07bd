"""Compiling and loading kernels while the worker has nothing else to do."""

import os
from collections.abc import Generator, Iterator
from concurrent.futures import Future
from contextlib import closing
from pathlib import Path
from pkgutil import resolve_name

from cigar_core.domains import BUILT_IN, load_domain, make_settings
from cigar_core.experiment.methods import Stop
from cigar_core.experiment.runner import UnitRunner
from cigar_core.jobs.job import KINDS
from cigar_core.jobs.processes import Processes
from cigar_core.jobs.slices import run_slice

LOWEST_PRIORITY = 19


def warm_up_in_steps(processes: Processes, scratch: Path) -> Generator[None, None, None]:
    """A generator, of which the worker takes a step whenever its queue is empty."""
    first = processes.submit(_warm_engine)
    resolve_name(KINDS["experiment"])
    yield from _wait(first)
    # What one process has compiled, the others only load.
    yield from _wait(*(processes.submit(_warm_engine) for _ in range(processes.slots)))
    # The rest is slow to compile, so a process of its own does that, when a core is free.
    with closing(Processes(1, scratch)) as aside:
        yield from _wait(aside.submit(_compile_the_rest))
    processes.submit(_warm_the_rest)


def _wait(*futures: "Future[None]") -> Iterator[None]:
    while not all(future.done() for future in futures):
        yield


def _warm_engine(stop: Stop, method: str = "cigar") -> None:
    for name in BUILT_IN:
        settings = make_settings({"domain": name, "problems": 4, "generations": 12})
        run_slice((method, 0), UnitRunner(load_domain(name), settings, method, 0), stop)


def _compile_the_rest(stop: Stop) -> None:
    if hasattr(os, "nice"):
        os.nice(LOWEST_PRIORITY)
    _warm_the_rest(stop)


def _warm_the_rest(stop: Stop) -> None:
    from cigar_core.explain.settings import ExplainSettings
    from cigar_core.jobs.explanations import preset_run
    from cigar_core.jobs.solve_job import warm_up

    warm_up(stop)
    preset_run("trap4", {}).explain(ExplainSettings(), stop)
    _warm_engine(stop, "adaptive")
