"""The days, weeks or round stretches of time into which a long plan is cut for drawing."""

import numpy as np

from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.time_words import day_name
from cigar_core.output.wording import amount, with_unit

A_STRETCH = 300
"""About as many operations as can be told apart across a page."""
LEAST_A_DAY = 5
A_FORTNIGHT = 14
"""A longer plan with fewer operations a day is cut into weeks."""
Window = tuple[float, float]


def windows(plan: Schedule) -> dict[str, Window]:
    """The name, start and end of each period in which work starts or ends, if there are several."""
    times = np.maximum(np.append(plan.start, plan.end - plan.calendar.rounding), 0)
    found = _days(plan, times) if plan.calendar.start else _stretches(plan, times)
    return found if len(found) > 1 else {}


def _days(plan: Schedule, times: np.ndarray) -> dict[str, Window]:
    calendar, start = plan.calendar, plan.calendar.start
    assert start
    length, words = 1, ""
    days = np.unique((calendar.clock(times) - np.timedelta64(1, "s") * (times > 0)).astype("M8[D]"))
    if len(days) > max(len(plan.start) / LEAST_A_DAY, A_FORTNIGHT):
        length, words = 7, "The week from "
        days = np.unique(np.busday_offset(days, 0, "backward", weekmask="Mon"))
    edges = (days[:, None] + [0, length] - np.datetime64(start, "s")) / np.timedelta64(60, "s")
    spans = (edges / calendar.minutes).clip(0, plan.makespan).tolist()
    return {words + day_name(day, start): (a, b) for day, (a, b) in zip(days, spans, strict=True)}


def _stretches(plan: Schedule, times: np.ndarray) -> dict[str, Window]:
    if len(plan.start) <= A_STRETCH or plan.makespan <= 0:
        return {}
    length = float(f"{plan.makespan * A_STRETCH / len(plan.start):.1g}")
    starts = np.unique(times // length) * length
    return {
        f"{amount(since)} to {with_unit(since + length, plan.unit)}": (since, since + length)
        for since in starts.tolist()
    }
