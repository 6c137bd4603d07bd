"""The tasks of an experiment. Few imports, so that a new child process starts fast."""

from dataclasses import dataclass

from cigar_core.domains import AnyDomain
from cigar_core.experiment.methods import MethodClass, Stop
from cigar_core.experiment.runner import UnitRunner
from cigar_core.experiment.unit import Unit
from cigar_core.memory.arrays import Arrays
from cigar_core.settings.search import Settings
from cigar_core.store import pack

SLICE_SECONDS = 0.4
SLICE_SECONDS_PER_RUN = 0.001
"""A longer unit is slower to send between processes, so its slices grow."""


@dataclass
class Slice:
    """The result of one task: a fraction of a second's work on one unit."""

    key: tuple[str, int]
    paused: UnitRunner | None
    parts: dict[str, bytes]
    """The unit's `scores` and, once it is finished, its `details`."""


def run_slice(key: tuple[str, int], runner: UnitRunner, stop: Stop) -> Slice | None:
    runner.advance(SLICE_SECONDS + SLICE_SECONDS_PER_RUN * len(runner.unit), stop)
    if stop():
        return None
    parts = {"scores": pack(runner.unit.scores())}
    if runner.remaining:
        return Slice(key, runner, parts)
    return Slice(key, None, parts | {"details": pack(runner.unit.details())})


def run_unit(
    domain: AnyDomain, settings: Settings, method: MethodClass, repeat: int, inherited: Unit | None
) -> tuple[Arrays, Arrays]:
    unit = UnitRunner(domain, settings, method, repeat, inherited).advance().unit
    return unit.scores(), unit.details()
