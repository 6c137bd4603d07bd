"""When each machine is open, and the plant's wall clock."""

from datetime import datetime
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cigar_core.domains.jobshop.shop import EVERY_MACHINE, MINUTES_A_DAY, Shop
from cigar_core.numerics.problem import Floats, Ints
from cigar_core.tables.values import SIZES

YEARS_AHEAD = 10
DAYS_BEHIND = 366
"""How far shifts are laid out around the start. Running work may have begun before it."""
ROUNDING_MINUTES = 1e-6
"""Work that overruns a shift or meets a stop by less than this does so only by rounding."""
ALWAYS = np.array([[-np.inf, np.inf]])


class Calendar:
    """A shop's open hours and downtime, as sorted rows of from and to that do not touch."""

    def __init__(self, shop: Shop) -> None:
        self._shop = shop
        self.minutes: float = SIZES[shop.unit or "minutes"]
        """In one unit of time."""
        self.start = datetime.fromisoformat(shop.start) if shop.start else None
        self.rounding = ROUNDING_MINUTES / self.minutes

    def clock(self, times: Floats) -> NDArray[np.datetime64]:
        """Times on the wall clock, to the second. The shop must have a start."""
        seconds = np.rint(np.asarray(times) * self.minutes * 60).astype("timedelta64[s]")
        return np.asarray(np.datetime64(self.start, "s") + seconds)

    def open_hours(self, machine: int) -> Floats:
        pattern_of, patterns = self.patterns
        return patterns[int(pattern_of[machine])]

    def downtime(self, machine: int) -> Floats:
        return self._downtime.get(machine, ALWAYS[:0])

    @cached_property
    def patterns(self) -> tuple[Ints, list[Floats]]:
        """The number of each machine's open hours, and the different ones that there are."""
        machines = len(self._shop.machine_names)
        if self._shop.shifts is None:
            return np.zeros(machines, np.int64), [ALWAYS]
        rows, none = _by_machine(self._shop.shifts), np.empty((0, 3))
        own = [rows.get(machine, none) for machine in range(machines)]
        pattern_of, _ = pd.factorize(np.array([one.tobytes().hex() for one in own], object))
        firsts = np.unique(pattern_of, return_index=True)[1]
        shared = rows.get(EVERY_MACHINE, none)
        return pattern_of, [self._laid_out(own[machine], shared) for machine in firsts]

    def ends(self, machine: Ints, start: Floats, duration: Floats) -> Floats:
        """When work ends that pauses outside its machine's shifts; infinite if they run out."""
        end = start + duration
        if self._shop.shifts is not None:
            pattern_of, patterns = self.patterns
            for pattern, hours in enumerate(patterns):
                chosen = (pattern_of[machine] == pattern) & (duration > 0)
                worked = _worked(hours)
                target = open_time_until(hours, start[chosen]) + duration[chosen]
                last = np.searchsorted(worked[1:], target - self.rounding)
                opens = np.append(hours[:, 0], np.inf)
                end[chosen] = np.maximum(opens[last] + (target - worked[last]), end[chosen])
        return end

    @cached_property
    def _downtime(self) -> dict[int, Floats]:
        rows = {} if self._shop.downtime is None else _by_machine(self._shop.downtime)
        return {machine: merged(spans) for machine, spans in rows.items()}

    def _laid_out(self, own: Floats, shared: Floats) -> Floats:
        """A date's shifts replace its weekday's, and a machine's own replace the plant's.

        A date on which the plant is closed is so for all machines that do not list it themselves.
        """
        assert self.start
        today = self.start.toordinal()
        days = np.arange(today - DAYS_BEHIND, today + 366 * YEARS_AHEAD)
        own_week, dated = own[own[:, 0] < 7], shared[shared[:, 0] >= 7]
        if len(own_week):
            dated = dated[~np.isin(dated[:, 0], dated[dated[:, 2] > dated[:, 1], 0])]
        dated = np.concatenate([own[own[:, 0] >= 7], dated[~np.isin(dated[:, 0], own[:, 0])]])
        days = days[~np.isin(days, dated[:, 0])]
        spans = [dated[:, :1] * MINUTES_A_DAY + dated[:, 1:]]
        for weekday, *hours in own_week if len(own_week) else shared[shared[:, 0] < 7]:
            spans.append(days[(days - 1) % 7 == weekday, None] * MINUTES_A_DAY + np.array(hours))
        midnight = self.start.replace(hour=0, minute=0, second=0, microsecond=0)
        minutes = merged(np.concatenate(spans) - today * MINUTES_A_DAY)
        return (minutes - (self.start - midnight).total_seconds() / 60) / self.minutes


def open_time_until(hours: Floats, times: Floats) -> Floats:
    """The open time from the first of these shifts up to each of `times`."""
    if not len(hours):
        return np.zeros_like(times)
    return np.interp(times, hours.ravel(), _worked(hours).repeat(2)[1:-1])


def merged(spans: Floats) -> Floats:
    """Rows of from and to, sorted, with those that touch joined and empty ones left out."""
    spans = spans[spans[:, 1] > spans[:, 0]]
    if not len(spans):
        return spans
    begins, ends = spans[np.argsort(spans[:, 0])].T
    ends = np.maximum.accumulate(ends)
    apart = begins[1:] > ends[:-1]
    return np.column_stack([begins[np.append(True, apart)], ends[np.append(apart, True)]])


def _worked(hours: Floats) -> Floats:
    return np.append(0, np.cumsum(hours[:, 1] - hours[:, 0]))


def _by_machine(rows: Floats) -> dict[int, Floats]:
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    machines, firsts = np.unique(rows[:, 0].astype(np.int64), return_index=True)
    return dict(zip(machines.tolist(), np.split(rows[:, 1:], firsts[1:]), strict=True))
