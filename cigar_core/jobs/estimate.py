"""Estimating how long experiments will take, by timing a scaled-down run on this machine."""

import sys
import time
from collections.abc import Sequence
from contextlib import closing
from functools import cache, lru_cache
from itertools import count, groupby
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from timeit import repeat
from typing import NamedTuple

from cigar_core.domains import load_domain
from cigar_core.experiment.runner import UnitRunner
from cigar_core.jobs.slices import SLICE_SECONDS, run_slice
from cigar_core.settings.controls import controls
from cigar_core.settings.machine import affordable_processes
from cigar_core.settings.search import Settings
from cigar_core.store import Record, Store, open_store

PROBE_SECONDS = 0.03
PROBE_PROBLEMS = 4
PROBE_POPULATION = 100
PROBE_EVALUATIONS = 3000
PROBED_CELLS = 3
"""For each domain. The other cells are taken to go at the average pace of these."""


class Pace(NamedTuple):
    per_evaluation: float
    per_unit: float
    """Setting up one method for one repeat, and packing its results."""


def total_tries(cells: Sequence[Settings]) -> int:
    return sum(cell.budget * cell.problems * cell.repeats * len(cell.methods) for cell in cells)


def estimate(cells: Sequence[Settings], workers: int) -> float:
    """The seconds that these experiments take on an otherwise idle machine."""
    seconds = 0.0
    for _, group in groupby(cells, lambda cell: cell.domain):
        alike = list(group)
        probed = alike[:: -(-len(alike) // PROBED_CELLS)]
        for method in alike[0].methods:
            paces = [_pace(_scaled_down(cell), method) for cell in probed]
            seconds += sum(
                cell.repeats * pace.per_unit + cell.cost / len(cell.methods) * pace.per_evaluation
                for cell in alike
                for pace in paces
            ) / len(paces)
    units = sum(cell.repeats * len(cell.methods) for cell in cells)
    return seconds / min(workers, units)


def estimate_stored(cells: Sequence[Settings], workers: int | None = None) -> float:
    """As `estimate`, for work that is saved as it goes. With many short units, saving dominates."""
    workers = workers or affordable_processes()
    seconds = estimate(cells, workers)
    units = sum(cell.repeats * len(cell.methods) for cell in cells)
    write, read = _store_pace(open_store().scratch)
    # Each result is written once, and each time the scheduler looks at every cell.
    return seconds + max(units, seconds * workers / SLICE_SECONDS) * (write + read * len(cells))


@cache
def _store_pace(scratch: Path) -> tuple[float, float]:
    """Seconds to save a result and to look at a running job, in a throwaway store on this disk."""
    with TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder:
        store = Store(Path(folder))
        job = store.add(Record(kind="probe", owner="", status="running"))
        with closing(store.database), store.lock(job.id):
            write = repeat(lambda: store.update(job.id, {"result": bytes(8192)}), number=1)
            return median(write), median(repeat(lambda: store.record(job.id), number=1))


def _scaled_down(settings: Settings) -> Settings:
    """The settings to probe. Those that only multiply the work are fixed, so probes are reused.

    A domain's extras, such as local search, are too slow to probe. Its `cost` accounts for them.
    """
    extras = {
        name: control.default
        for name, control in controls(type(settings)).items()
        if control.level == "research" and name not in Settings.model_fields
    }
    return settings.model_copy(
        update={
            **extras,
            "population": min(settings.population, PROBE_POPULATION),
            "evaluations": min(settings.budget, PROBE_EVALUATIONS),
            "generations": 1,
            "problems": min(settings.problems, PROBE_PROBLEMS),
            "repeats": 1,
            "seed": 0,
            "methods": ("ga",),
            "baseline": None,
            "continues": None,
        }
    )


@lru_cache(maxsize=512)
def _pace(settings: Settings, method: str) -> Pace:
    """The faster of two probes, since the first may have had to load or compile code."""
    return Pace(*map(min, _probe(settings, method), _probe(settings, method)))


def _clock() -> float:
    """Processor time, which other work does not inflate. On Windows that moves in 16 ms steps."""
    return time.perf_counter() if sys.platform == "win32" else time.thread_time()


def _probe(settings: Settings, method: str) -> Pace:
    began = _clock()
    runner = UnitRunner(load_domain(settings.domain), settings, method, 0)
    ready = _clock()
    generations = count()
    runner.advance(stop=lambda: next(generations) > 2 and _clock() > ready + PROBE_SECONDS)
    solved = _clock()
    runner.remaining = 0
    run_slice((method, 0), runner, lambda: False)
    evaluations = sum(run.evaluations for run in runner.unit.runs)
    return Pace((solved - ready) / evaluations, ready - began + _clock() - solved)
