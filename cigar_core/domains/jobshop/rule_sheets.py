"""A shop's rules as columns and sheets, in the form in which they are read back."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Any

import numpy as np
import pandas as pd

from cigar_core.domains.jobshop.reader.marked_plan import HEADINGS
from cigar_core.domains.jobshop.reader.side_tables import NEXT_PLAN
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.shop import EVERY_MACHINE, MINUTES_A_DAY, Shop
from cigar_core.numerics.problem import Floats
from cigar_core.output.spreadsheets import Sheet

HOW_TO_MARK = (
    'For the next plan, set the status of each step that has begun to "done" or "running", '
    f'change the plan start on the sheet "{NEXT_PLAN}", and solve this file.'
)
_MORE_ADVICE = (
    'Running work keeps its machine. If it is behind or ahead, give the time left in "remaining".',
    'Add new orders as rows at the end of the sheet "Plan": job, step, machine, duration and due.',
    'Start and end bind nothing. To keep a step in place, give it a "fixed start".',
    "The lists for each machine are for printing. Changes in them are not read.",
)
_WEEK = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


def rule_columns(plan: Schedule) -> dict[str, Any]:
    """For each operation, by heading. Columns without a rule are there to be filled in."""
    shop, job = plan.problem, plan.problem.job
    cells: dict[str, Any] = dict.fromkeys(HEADINGS)
    if shop.alternatives is not None:
        cells["alternatives"] = _possible_machines(plan)
    if shop.release is not None:
        cells["release"] = _times(plan, np.where(shop.release > 0, shop.release, np.nan)[job])
    if shop.due is not None:
        cells["due"] = due_cells(plan)
    if shop.weight is not None:
        cells["weight"] = shop.weight[job]
    if shop.family_names:
        cells["family"] = np.array([*shop.family_names, "-"], object)[shop.families]
    if shop.fixed_start is not None:
        cells["fixed"] = _times(plan, shop.fixed_start)
    return {HEADINGS[role]: column for role, column in cells.items()}


def due_cells(plan: Schedule) -> list[Any]:
    """A due time at midnight is the end of the day before, and is written as that day.

    Among times with an hour that day is text, since a true date could also mean its 0:00.
    """
    assert plan.problem.due is not None
    times = _times(plan, plan.problem.due[plan.problem.job])
    days = {one: one.date() - timedelta(1) for one in set(times) if _is_midnight(one)}
    mixed = any(one and one not in days for one in times)
    return [(str(days[one]) if mixed else days[one]) if one in days else one for one in times]


def rule_sheets(plan: Schedule) -> Iterator[Sheet]:
    shop = plan.problem
    start = plan.calendar.start or 0
    rows: list[Any] = [("Plan start", start), ("Objective", shop.chosen_goal), (None, None)]
    rows += [("Also", advice) for advice in _MORE_ADVICE]
    yield Sheet(NEXT_PLAN, pd.DataFrame(rows, columns=["How", HOW_TO_MARK]), wrapped=True)
    yield Sheet("Machines", pd.DataFrame({"machine": shop.machine_names, "group": None}))
    machine, since, until = (np.empty((0, 3)) if shop.downtime is None else shop.downtime).T
    ends = [_as_end(one) for one in _times(plan, until)]
    cells = {"machine": _machines(shop, machine), "from": _times(plan, since), "to": ends}
    yield Sheet("Downtime", pd.DataFrame(cells))
    if shop.changeovers is not None:
        machine, before, after, gap = shop.changeovers.T
        names = np.array(shop.family_names, object)
        cells = {"from": list(names[before.astype(int)]), "to": list(names[after.astype(int)])}
        cells |= {duration_heading(shop): gap.tolist(), "machine": _machines(shop, machine)}
        yield Sheet("Changeovers", pd.DataFrame(cells))
    if shop.shifts is not None:
        hours = [_shift(*row) for row in shop.shifts[:, 1:].tolist()]
        table = pd.DataFrame(hours, columns=["day", "from", "to"])
        yield Sheet("Shifts", table.assign(machine=_machines(shop, shop.shifts[:, 0])))


def duration_heading(shop: Shop) -> str:
    return f"duration ({shop.unit})" if shop.unit else "duration"


def _times(plan: Schedule, times: Floats) -> list[Any]:
    """Dates if the plan has a start, and otherwise numbers. None for NaN."""
    known = ~np.isnan(times)
    cells = np.full(len(times), None, object)
    cells[known] = (
        plan.calendar.clock(times[known]) if plan.calendar.start else times[known]
    ).tolist()
    return list(cells)


def _is_midnight(cell: Any) -> bool:
    return isinstance(cell, datetime) and cell.time() == time()


def _as_end(cell: Any) -> Any:
    """A spreadsheet's midnight looks like a date, which as an end would include its day."""
    return f"{cell.date() - timedelta(1)} 24:00" if _is_midnight(cell) else cell


def _machines(shop: Shop, numbers: Floats) -> list[Any]:
    return [None if n == EVERY_MACHINE else shop.machine_names[int(n)] for n in numbers.tolist()]


def _shift(day: float, opens: float, closes: float) -> tuple[Any, ...]:
    when = _WEEK[int(day)] if day < len(_WEEK) else date.fromordinal(int(day))
    if opens == closes:
        return when, "closed", None
    if closes > MINUTES_A_DAY > max(opens, closes - opens):
        closes -= MINUTES_A_DAY
    return when, *(f"{minutes // 60:02.0f}:{minutes % 60:02.0f}" for minutes in (opens, closes))


def _possible_machines(plan: Schedule) -> list[str | None]:
    """Such as `Saw 1, Saw 2 (45)`, with the duration of any that differs from the planned one."""
    shop, planned = plan.problem, plan.duration.tolist()
    names = list(shop.machine_names)
    if any(re.search(r"(?i)[^\w .-]| (o|or|of|ou|oder|and|und|y|et) ", name) for name in names):
        names = ['"{}"'.format(name.replace('"', '""')) for name in names]
    cells: list[list[str]] = [[] for _ in planned]
    for one, machine, duration in zip(*(part.tolist() for part in shop.modes), strict=True):
        cells[one].append(
            names[machine] + ("" if duration == planned[one] else f" ({_plain(duration)})")
        )
    return [", ".join(parts) if parts[1:] else None for parts in cells]


def _plain(number: float) -> str:
    """With all its digits, and never as `1.125`, which is a thousand times as much in Germany."""
    text = np.format_float_positional(number, trim="-")
    return text + "0" * (text[-4:-3] == ".")
