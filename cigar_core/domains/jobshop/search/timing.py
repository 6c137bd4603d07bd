"""A shop's rules as arrays, and the start times that they give to any order of modes."""

from typing import NamedTuple

import numpy as np

from cigar_core.domains.jobshop.calendar import Calendar
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.numerics.compiled import inlined_kernel, inner_kernel, kernel
from cigar_core.numerics.problem import Floats, Genome, Ints, Table

_TIMES = [(name, "f8") for name in ("duration", "since", "until", "opens", "length")]
MODE = np.dtype([("operation", "u4"), ("machine", "u4"), ("gaps", "u4"), *_TIMES], align=True)
"""`gaps` is where the changeovers to it begin. The last four fields hold the latest look at the
calendar: if ready between `since` and `until`, it starts at `opens` or later and takes `length`."""
STEP_FIELDS = [
    *((name, "u4") for name in ("previous", "next", "first_mode", "modes", "family")),
    ("release", "f8"),
]
"""An operation's neighbours in its job, where the number of operations stands for none."""
STOP = np.dtype([("since", "f8"), ("until", "f8"), ("gaps", "i8"), ("family", "i8")])
"""Downtime, or a fixed operation."""


class Timing(NamedTuple):
    """What decides when an operation can run. Each thread needs its own `copy`.

    A fixed operation is a stop of its machine, and begins a job of its own. Like one that takes no
    time, it stands on an extra machine, after the real ones, where nothing waits for anything.
    """

    modes: Table
    steps: Table
    gaps: Floats
    """Changeovers, by table, family after and family before."""
    hours: Floats
    stops: Table
    spans: Ints
    """Where each machine's rows of `hours` and of `stops` begin and end."""
    widest_gap: float
    horizon: float
    """The end of the last shift. Work that does not fit before it ends far later."""
    rounding: float

    @classmethod
    def of(cls, shop: Shop) -> "Timing":
        calendar, machines, fixed = Calendar(shop), len(shop.machine_names), shop.is_fixed
        table_of, tables = shop.changeover_tables
        size = tables.shape[1]
        operation, machine, duration = shop.modes
        modes = np.zeros(len(operation), MODE)
        on_machine = (duration > 0) & ~fixed[operation]
        gaps = (table_of[machine] * size + shop.families[operation]) * size
        modes["operation"], modes["machine"] = operation, np.where(on_machine, machine, machines)
        modes["gaps"] = np.where(on_machine, gaps, tables.size)
        modes["duration"], steps = duration, _steps(shop)
        start, of_fixed = steps["release"][:-1][fixed], fixed[operation]
        end = calendar.ends(shop.machine[fixed], start, shop.duration[fixed])
        modes["duration"][of_fixed] = end - start
        modes["since"] = np.inf

        down = [calendar.downtime(number) for number in range(machines)]
        stops = np.zeros(sum(map(len, down)) + len(start), STOP)
        stops["since"], stops["until"] = np.concatenate([np.column_stack([start, end]), *down]).T
        stops["gaps"], stops["family"] = size * (size - 1), size - 1
        stops["gaps"][: len(start)] = gaps[of_fixed]
        stops["family"][: len(start)] = shop.families[fixed]
        stopped = np.append(shop.machine[fixed], np.arange(machines).repeat(list(map(len, down))))
        order = np.lexsort((stops["since"], stopped))
        order = order[stops["until"][order] > stops["since"][order]]
        first_stop = np.searchsorted(stopped[order], np.arange(machines + 2))

        pattern_of, patterns = calendar.patterns
        horizon = max(float(hours[:, 1].max(initial=0)) for hours in patterns)
        never = [[10 * horizon, np.inf]]
        hours = [*(np.concatenate([one, never]) for one in patterns), np.array([[-np.inf, np.inf]])]
        first_row = np.cumsum([0, *map(len, hours)])
        pattern_of = np.append(pattern_of, len(patterns))
        spans = first_row[pattern_of], first_row[pattern_of + 1], first_stop[:-1], first_stop[1:]
        return cls(
            modes, steps, np.append(tables.transpose(0, 2, 1), np.full(size, -np.inf)),
            np.concatenate(hours), stops[order], np.column_stack(spans), float(tables.max()),
            horizon, calendar.rounding,
        )  # fmt: skip

    def copy(self) -> "Timing":
        return self._replace(modes=self.modes.copy())

    def times(self, genome: Genome) -> tuple[Floats, Floats]:
        """The start and the end of each operation."""
        return time_modes(self.copy(), np.array(genome, np.int32))

    def ends_alone(self) -> Floats:
        """The earliest end of each operation if no other job were in its way."""
        return _ends_alone(self.copy()._replace(gaps=np.zeros_like(self.gaps)))


def _steps(shop: Shop) -> Table:
    count, fixed = len(shop.job), shop.is_fixed
    steps = np.zeros(count + 1, np.dtype(STEP_FIELDS, align=True))
    follows = np.flatnonzero((shop.positions() > 0) & ~fixed)
    steps["previous"] = steps["next"] = count
    steps["previous"][follows], steps["next"][follows - 1] = follows - 1, follows
    steps["family"][count] = len(shop.family_names or ())
    steps["family"][:count] = shop.families
    steps["modes"][:count] = np.bincount(shop.modes.operation)
    steps["first_mode"][1:] = np.cumsum(steps["modes"][:count])
    steps["release"][:count] = shop.job_release[shop.job]
    if shop.fixed_start is not None:
        steps["release"][:count][fixed] = shop.fixed_start[fixed]
    return steps


@kernel
def time_modes(timing: Timing, genome: Genome) -> tuple[Floats, Floats]:
    """Each operation starts as early as its job, its machine's queue and the calendar allow."""
    count = len(genome)
    starts, ends = np.empty(count), np.full(count + 1, -np.inf)
    last = np.full(len(timing.spans), count)
    for number in genome:
        mode = timing.modes[number]
        operation, before = mode["operation"], last[mode["machine"]]
        step = timing.steps[operation]
        free = ends[before] + timing.gaps[mode["gaps"] + timing.steps[before]["family"]]
        ready = max(step["release"], ends[step["previous"]], free)
        starts[operation], ends[operation] = start_and_end(timing, number, ready)
        last[mode["machine"]] = operation
    return starts, ends[:count]


@kernel
def _ends_alone(timing: Timing) -> Floats:
    ends = np.full(len(timing.steps), np.inf)
    ends[-1] = -np.inf
    for number in range(len(timing.modes)):
        operation = timing.modes[number]["operation"]
        step = timing.steps[operation]
        ready = max(step["release"], ends[step["previous"]])
        ends[operation] = min(ends[operation], start_and_end(timing, number, ready)[1])
    return ends[:-1]


@inner_kernel
def _consult_calendar(timing: Timing, number: int, ready: float) -> None:
    """Find a mode's first start from `ready` on, and the times for which the same answer holds."""
    mode, hours, rounding = timing.modes[number], timing.hours, timing.rounding
    shift, shifts_end, stop, stops_end = timing.spans[mode["machine"]]
    family, first_stop, start = timing.steps[mode["operation"]]["family"], stop, ready
    while True:
        shift = _first_above(hours[:, 1], shift, shifts_end, start + rounding)
        start = max(start, hours[shift, 0])
        last, length = shift, mode["duration"]
        while start + length > hours[last, 1] + rounding:
            last += 1
            length += hours[last, 0] - hours[last - 1, 1]
        since = max(hours[shift, 0], hours[last, 0] + 2 * rounding - length)
        until = min(hours[shift, 1] - 2 * rounding, hours[last, 1] - length)
        stop = _first_above(timing.stops["until"], stop, stops_end, start - timing.widest_gap)
        if stop > first_stop:
            since = max(since, timing.stops[stop - 1]["until"] + timing.widest_gap)
        clear = start
        for other in timing.stops[stop:stops_end]:
            if other["since"] - timing.widest_gap >= until + length:
                break
            begins = other["since"] - timing.gaps[other["gaps"] + family]
            ends = other["until"] + timing.gaps[mode["gaps"] + other["family"]]
            if ends <= start + rounding:
                since = max(since, ends)
            elif begins >= start + length - rounding:
                until = min(until, begins - length)
            else:
                clear = ends
                break
        if clear == start:
            break
        start = clear
    mode["since"] = ready if start > ready else min(since, ready)
    mode["opens"] = start if start > ready else mode["since"]
    mode["until"], mode["length"] = max(until, start), length


@inlined_kernel
def _first_above(values: Floats, low: int, high: int, limit: float) -> int:
    while low < high:
        middle = (low + high) >> 1
        if values[middle] > limit:
            high = middle
        else:
            low = middle + 1
    return low


@inlined_kernel
def start_and_end(timing: Timing, number: int, ready: float) -> tuple[float, float]:
    """When a mode runs that could start at `ready` if its machine were always open."""
    mode = timing.modes[number]
    if ready < mode["since"] or ready > mode["until"]:
        _consult_calendar(timing, number, ready)
    start = max(ready, mode["opens"])
    return start, start + mode["length"]
