"""What the worker does with an empty queue: compile kernels, and keep light children ready."""

import hashlib
import os
import sys
from collections import deque
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path

import numba

import cigar_core
from cigar_core.domains import BUILT_IN, load_domain, make_settings
from cigar_core.experiment.runner import UnitRunner
from cigar_core.jobs.job import Stop, Task
from cigar_core.jobs.processes import Processes
from cigar_core.jobs.slices import run_slice
from cigar_core.numerics.cache import KernelCache

LOWEST_PRIORITY = 19
RELEASE_SECONDS = 60
"""After so long without work, the children are ended: only that frees what they have loaded."""
MOST_READY_CHILDREN = 4


class WarmUp:
    """Each step of compiling has a process of its own, which any real work ends."""

    def __init__(self, processes: Processes, scratch: Path) -> None:
        self._processes, self._scratch = processes, scratch
        self._marker = _marker()
        self._steps = deque(STEPS if self._marker and not self._marker.exists() else ())
        self._compiling: tuple[Processes, Future[None]] | None = None
        self._used = self._ready = False

    def step(self, idle_seconds: float) -> None:
        """To be called again and again while the queue is empty."""
        if self._used and idle_seconds > RELEASE_SECONDS:
            self._processes.end_idle_children()
            self._used = self._ready = False
        if self._steps:
            self._compile()
        elif not self._ready:
            self._ready = True
            for _ in range(min(self._processes.slots, MOST_READY_CHILDREN)):
                self._processes.submit(_warm_engine)

    def give_way(self) -> None:
        """To be called while there is work. An unfinished step starts again later."""
        self._used = True
        self.close()

    def close(self) -> None:
        if self._compiling:
            self._compiling[0].close()
            self._compiling = None

    def _compile(self) -> None:
        if not self._compiling:
            aside = Processes(1, self._scratch)
            self._compiling = aside, aside.submit(partial(_at_low_priority, self._steps[0]))
        elif (future := self._compiling[1]).done():
            self.close()
            self._steps.popleft()
            if future.exception():
                self._marker = None  # so that the next worker tries again
            if self._marker and not self._steps:
                with suppress(OSError):
                    self._marker.touch()


def _marker() -> Path | None:
    """The file, among the kernels, that says that this code is compiled. None without a cache."""
    digest = hashlib.sha256(f"{sys.version} {numba.__version__}".encode())
    with suppress(RuntimeError, OSError):
        for file in sorted(Path(cigar_core.__file__).parent.rglob("*.py")):
            digest.update(file.read_bytes())
        return Path(KernelCache(_marker).cache_path) / f"compiled.{digest.hexdigest()[:12]}"
    return None


def _at_low_priority(task: Task, stop: Stop) -> None:
    if hasattr(os, "nice"):
        os.nice(LOWEST_PRIORITY)
    task(stop)


def _warm_domain(name: str, method: str, stop: Stop) -> None:
    settings = make_settings({"domain": name, "problems": 4, "generations": 12})
    run_slice((method, 0), UnitRunner(load_domain(name), settings, method, 0).advance(), stop)


def _warm_engine(stop: Stop) -> None:
    for name in BUILT_IN:
        _warm_domain(name, "cigar", stop)


def _warm_playground(stop: Stop) -> None:
    from cigar_core.figures.playground import warm_up

    warm_up()


def _warm_solvers(stop: Stop) -> None:
    from cigar_core.jobs.solve_task import warm_up

    warm_up(stop)


def _warm_examples(stop: Stop) -> None:
    from cigar_core.jobs.solve_task import plan_examples

    plan_examples(stop)


def _warm_explain(stop: Stop) -> None:
    from cigar_core.explain.settings import ExplainSettings
    from cigar_core.jobs.explanations import preset_run

    preset_run("trap4", {}).explain(ExplainSettings(), stop)


STEPS: tuple[Task, ...] = (
    *(partial(_warm_domain, name, "cigar") for name in BUILT_IN),
    _warm_playground,
    _warm_solvers,
    _warm_explain,
    _warm_examples,
    *(partial(_warm_domain, name, "adaptive") for name in BUILT_IN),
)
