"""The stretches of time that a plan's Gantt chart shows within a window, apart from drawing."""

from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cigar_core.domains.jobshop.machine_time import changeover_spans, machines_with_downtime
from cigar_core.domains.jobshop.periods import Window
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.numerics.problem import Floats, Ints

MOST_SHIFTS = 60_000
"""Summed over the machines. With more in a window, each is far narrower than a pixel."""


class Spans(NamedTuple):
    """Stretches of time on the machines' rows."""

    row: NDArray[Any]
    start: Floats
    end: Floats
    of: Ints
    """What each belongs to, such as an operation."""

    def only(self, chosen: NDArray[Any]) -> "Spans":
        return Spans(*(column[chosen] for column in self))

    def within(self, window: Window) -> "Spans":
        start, end = self.start.clip(*window), self.end.clip(*window)
        instant = (self.start == self.end) & (start == self.start)
        return self._replace(start=start, end=end).only((end > start) | instant)


def worked(plan: Schedule, window: Window) -> tuple[Spans, Spans]:
    """The pieces in which the operations are worked on, and the pauses between them."""
    whole = Spans(plan.machine, plan.start, plan.end, np.arange(len(plan.start))).within(window)
    rounding, lasting = plan.calendar.rounding, whole.end > whole.start
    pieces, pauses = [whole.only(~lasting)], []
    pattern_of, patterns = _shifts(plan, window)
    for pattern, hours in enumerate(patterns):
        own = whole.only(lasting & (pattern_of[whole.row] == pattern))
        pieces.append(_cut(own, hours, rounding))
        pauses.append(_cut(own, _between(hours, window), rounding))
    return _joined(pieces), _joined(pauses)


def closed_hours(plan: Schedule, window: Window) -> tuple[Spans, Ints]:
    """When neighbouring machines with the same shifts are closed, and how many rows each covers."""
    pattern_of, patterns = _shifts(plan, window)
    found, first = [], 0
    for pattern, machines in groupby(pattern_of.tolist()):
        count, closed = len(list(machines)), _between(patterns[pattern], window)
        middle, counts = np.full(len(closed), first + (count - 1) / 2), np.full(len(closed), count)
        found.append(Spans(middle, closed[:, 0], closed[:, 1], counts))
        first += count
    spans = _joined(found)
    return spans, spans.of


def changeovers(plan: Schedule, window: Window) -> Spans:
    since, until = changeover_spans(plan).T
    spans = Spans(plan.machine[plan.queued], since, until, plan.queued)
    return spans.only(until > since).within(window)


def downtime(plan: Schedule, window: Window) -> Spans:
    rows = [
        (one, *at) for one in machines_with_downtime(plan) for at in plan.calendar.downtime(one)
    ]
    machine, since, until = np.reshape(rows, (-1, 3)).T
    return Spans(machine, since, until, machine.astype(np.int64)).within(window)


def _shifts(plan: Schedule, window: Window) -> tuple[Ints, list[Floats]]:
    """As `Calendar.patterns`, within the window. If too many to draw, they are always open."""
    pattern_of, patterns = plan.calendar.patterns
    seen = [hours[(hours[:, 1] > window[0]) & (hours[:, 0] < window[1])] for hours in patterns]
    if sum(len(seen[pattern]) for pattern in pattern_of) > MOST_SHIFTS:
        return np.zeros_like(pattern_of), [np.array([window])]
    return pattern_of, [hours.clip(*window) for hours in seen]


def _between(hours: Floats, window: Window) -> Floats:
    gaps = np.concatenate([window[:1], hours.ravel(), window[1:]]).reshape(-1, 2)
    return np.asarray(gaps[gaps[:, 1] > gaps[:, 0]])


def _cut(spans: Spans, hours: Floats, rounding: float) -> Spans:
    """The parts of the spans that lie in these sorted hours."""
    first = np.searchsorted(hours[:, 1], spans.start + rounding, "right")
    counts = (np.searchsorted(hours[:, 0], spans.end - rounding) - first).clip(0)
    which = np.arange(counts.sum()) + (first - counts.cumsum() + counts).repeat(counts)
    row, start, end, of = spans.only(np.arange(len(counts)).repeat(counts))
    return Spans(row, np.maximum(start, hours[which, 0]), np.minimum(end, hours[which, 1]), of)


def _joined(parts: list[Spans]) -> Spans:
    return Spans(*map(np.concatenate, zip(*parts, strict=True)))
