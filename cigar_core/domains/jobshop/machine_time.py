"""What each machine's time goes to in a plan: work, changeovers, stops and standing idle."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from cigar_core.domains.jobshop.calendar import open_time_until
from cigar_core.numerics.problem import Floats, Ints

if TYPE_CHECKING:
    from cigar_core.domains.jobshop.schedule import Schedule


def open_until(plan: "Schedule", machine: Ints, times: Floats) -> Floats:
    """A clock for each machine that runs only in its shifts. `times` may have rows."""
    clock = np.array(times, np.float64)
    if plan.problem.shifts is not None:
        pattern_of, patterns = plan.calendar.patterns
        for pattern, hours in enumerate(patterns):
            chosen = pattern_of[machine] == pattern
            clock[chosen] = open_time_until(hours, times[chosen])
    return clock


def usable_until(plan: "Schedule", machine: Ints, times: Floats) -> Floats:
    """As `open_until`, but the clock also stands still in downtime."""
    clock = open_until(plan, machine, times)
    for down in machines_with_downtime(plan):
        stops, chosen = plan.calendar.downtime(down), machine == down
        stops = open_until(plan, np.full(len(stops), down), stops)
        clock[chosen] -= open_time_until(stops, clock[chosen])
    return clock


def machines_with_downtime(plan: "Schedule") -> list[int]:
    rows = plan.problem.downtime
    return [] if rows is None else sorted(set(map(int, rows[rows[:, 2] > rows[:, 1], 0])))


def changeover_spans(plan: "Schedule") -> Floats:
    """From and to of the changeover before each of `plan.queued`, which follows the work before.

    Before a machine's first operation it has no length, and lies at the plan's start or earlier.
    """
    one, before = plan.queued, np.roll(plan.queued, 1)
    machine = plan.machine[one]
    first = np.diff(machine, prepend=-1) > 0
    since = np.where(first, 0, plan.end[before])
    until = since + np.where(first, 0, plan.problem.changeover(machine, before, one))
    return np.asarray(np.minimum(np.column_stack([since, until]), plan.start[one, None]))


def machine_load(plan: "Schedule") -> pd.DataFrame:
    shop, names = plan.problem, plan.problem.machine_names

    def usable(machine: Ints, spans: Floats) -> Floats:
        clock = usable_until(plan, machine, np.maximum(spans, 0))
        return np.asarray(clock[:, 1] - clock[:, 0])

    left = usable(plan.machine, np.column_stack([plan.start, plan.end]))
    busy = np.bincount(plan.machine, np.where(plan.start < 0, left, plan.duration), len(names))
    machine = plan.machine[plan.queued]
    changeovers = np.bincount(machine, usable(machine, changeover_spans(plan)), len(names))
    open_time = usable(np.arange(len(names)), np.tile([0, plan.makespan], (len(names), 1)))
    limited = shop.shifts is not None or shop.downtime is not None
    return pd.DataFrame(
        {
            "machine": list(names),
            "operations": np.bincount(plan.machine, minlength=len(names)),
            **({"open": open_time} if limited else {}),
            "busy": busy,
            **({} if shop.changeovers is None else {"changeovers": changeovers}),
            "idle": np.maximum(open_time - busy - changeovers, 0),
            "load": (busy + changeovers) / np.where(open_time > 0, open_time, 1),
        }
    )
