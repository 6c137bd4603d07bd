"""What child processes do with a unit. Its imports are light, so that a new one starts fast."""

from dataclasses import dataclass

from cigar_core.domains import AnyDomain
from cigar_core.experiment.methods import Stop
from cigar_core.experiment.unit import Arrays, Unit
from cigar_core.experiment.walk import Walk
from cigar_core.settings.search import Settings
from cigar_core.store import pack

SLICE_SECONDS = 0.4
SLICE_SECONDS_PER_RUN = 0.001
"""A longer unit is slower to send between processes, so its slices grow."""


@dataclass
class Slice:
    key: tuple[str, int]
    paused: Walk | None
    remaining: int
    parts: dict[str, bytes]
    """The unit's `scores` and, once it is finished, its `details`."""


def run_slice(key: tuple[str, int], walk: Walk, stop: Stop) -> Slice | None:
    walk.advance(SLICE_SECONDS + SLICE_SECONDS_PER_RUN * len(walk.unit), stop)
    if stop():
        return None
    parts = {"scores": pack(walk.unit.scores())}
    if walk.remaining:
        return Slice(key, walk, walk.remaining, parts)
    return Slice(key, None, 0, parts | {"details": pack(walk.unit.details())})


def run_unit(
    domain: AnyDomain, settings: Settings, key: tuple[str, int], inherited: Unit | None
) -> tuple[Arrays, Arrays]:
    unit = Walk(domain, settings, *key, inherited).advance().unit
    return unit.scores(), unit.details()
