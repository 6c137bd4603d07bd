"""Work that is done, running or fixed in time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from cigar_core.domains.jobshop.reader.columns import moments
from cigar_core.domains.jobshop.reader.machines import Choices
from cigar_core.domains.jobshop.reader.steps import Steps
from cigar_core.domains.jobshop.reader.words import ASK, CELLS, ROLE
from cigar_core.output.wording import counted
from cigar_core.tables.dates import is_date
from cigar_core.tables.table import Cells, Table, require
from cigar_core.tables.timeline import Timeline
from cigar_core.tables.values import is_blank, plain_number, time_unit
from cigar_core.tables.words import folded

OPEN, RUNNING, CANCELLED, DONE = range(4)
_STATES = {"open": OPEN, "running": RUNNING, "cancelled": CANCELLED, "done": DONE}


class WorkLeft(NamedTuple):
    operations: Cells
    """Their numbers among all of the file's."""
    fixed: Cells
    operation: Cells
    """This, `machine` and `duration` are by mode, and count only the operations that are left."""
    machine: Cells
    duration: Cells
    begun: Cells
    """Whether each of the file's jobs has."""


def read_states(sources: Sequence[Table], job: Cells) -> Cells:
    """The state of each row. Of an order's own status, only that it is over counts."""
    state = np.full(len(job), OPEN)
    for table in sources:
        if "status" in table.columns:
            spare = [] if table.reading.layout_name == "plan" else table.spare()
            for heading in (table.columns["status"], *ROLE["finished"].among(spare)):
                found = _states_in(table, heading)
                state = np.maximum(state, np.where(table.aside & (found == RUNNING), OPEN, found))
                table.reading.used.add(heading)
    return state


def check_start(table: Table, state: Cells, timeline: Timeline) -> None:
    """A plan that was marked up is for a later time than the one for which it was made."""
    marked = np.isin(state, (RUNNING, DONE))
    if table.reading.layout_name != "plan" or table.reading.start or not marked.any():
        return
    start = times_of(table, "start", timeline)
    as_planned = np.array([plain_number(cell) for cell in table.column("start")], float)
    unchanged = (np.abs(start - as_planned) <= timeline.second).sum() > np.isfinite(start).sum() / 2
    if unchanged and table.ask(ASK["now"], marked) == "marks":
        reached = np.where(state == DONE, times_of(table, "end", timeline), start)[marked]
        timeline.start_later(np.nanmax(reached, initial=0))


def work_left(
    table: Table,
    job: Cells,
    steps: Steps,
    row_state: Cells,
    choices: Choices,
    duration: Cells,
    timeline: Timeline,
) -> WorkLeft:
    """What is still to do. A fixed or running operation keeps only the machine of its row."""
    state, of_job = np.full(len(steps.first_row), OPEN), job[steps.first_row]
    np.maximum.at(state, steps.of_row, row_state)
    fixed = _fixed_starts(table, timeline)
    state = _consistent(
        table.pick(steps.first_row, {"job": table["job"][steps.first_row]}),
        of_job,
        state,
        fixed[steps.first_row],
    )
    running = (row_state == RUNNING) & (state[steps.of_row] == RUNNING)
    duration = _fix_running(table, running, fixed, choices, duration, timeline)
    left = state <= RUNNING
    require(left.any(), "All the work is marked as done, so there is nothing to plan.")
    if not left.all():
        table.note(f"Left out as done or cancelled: {counted(int((~left).sum()), 'operation')}.")

    start = np.full(len(state), np.nan)
    np.fmax.at(start, steps.of_row, fixed)
    operation = steps.of_row[choices.row]
    pinned = choices.preferred & ~np.isnan(fixed[choices.row])
    kept = np.flatnonzero(left[operation] & (np.isnan(start[operation]) | pinned))
    kept = kept[np.argsort(operation[kept], kind="stable")]
    several = pd.Index(operation[kept]).duplicated() & pinned[kept]
    cause = "an operation that is running or fixed needs one machine, not a choice"
    table.refuse(np.isin(np.arange(len(job)), choices.row[kept][several]), cause)
    begun = np.bincount(of_job, np.isin(state, (RUNNING, DONE)) | (start < 0)) > 0
    numbers = (left.cumsum() - 1)[operation[kept]]
    return WorkLeft(
        np.flatnonzero(left), start[left], numbers, choices.machine[kept], duration[kept], begun
    )


def times_of(table: Table, role: str, timeline: Timeline, ends: bool = False) -> Cells:
    """A role's points in time, all NaN if it has no column."""
    if role not in table.columns:
        return np.full(len(table.rows), np.nan)
    what = {"due": "due time", "fixed": "fixed start"}.get(role, role)
    return timeline.times(
        table, moments(table, role), what, time_unit(table, table.columns[role]), ends
    )


def _states_in(table: Table, heading: str) -> Cells:
    codes, cells = pd.factorize(table.column(heading))
    is_mark = bool(ROLE["finished"].rank(heading))

    def state_of(cell: str) -> int:
        word = " ".join(folded(cell).replace("_", " ").replace("-", " ").split())
        if is_blank(cell) or word in CELLS["no"]:
            return OPEN
        if is_mark and (word in CELLS["yes"] or is_date(cell)):
            return DONE
        known = [state for name, state in _STATES.items() if word in CELLS[name]]
        return [*known, None][0] or (
            OPEN
            if known
            else _STATES[table.ask(ASK["status"], table.column(heading) == cell, cell, about=word)]
        )

    return np.array(list(map(state_of, cells)))[codes]


def _consistent(operations: Table, job: Cells, state: Cells, fixed: Cells) -> Cells:
    """A job runs on one machine at a time, and its steps begin in their order."""
    several = (np.bincount(job, state == RUNNING) > 1)[job] & (state == RUNNING)
    if several.any():
        operations.ask(ASK["running"], several, operations["job"][several][0])
        state = np.where((state == RUNNING) & np.isnan(fixed), OPEN, state)
    last_begun = np.full(job.max() + 1, -1)
    np.maximum.at(
        last_begun, job, np.where(np.isin(state, (RUNNING, DONE)), np.arange(len(job)), -1)
    )
    passed = (np.arange(len(job)) < last_begun[job]) & (state <= RUNNING)
    if (
        passed.any()
        and operations.ask(ASK["earlier"], passed, operations["job"][passed][0]) == "done"
    ):
        return np.where(passed, DONE, state)
    return state


def _fixed_starts(table: Table, timeline: Timeline) -> Cells:
    fixed, instead = (times_of(table, role, timeline) for role in ("fixed", "fixed instead"))
    fixed = np.where(np.isnan(instead), fixed, instead)
    if "locked" in table.columns:
        locked = np.isin(list(map(folded, table["locked"])), list(CELLS["yes"])) & np.isnan(fixed)
        fixed[locked] = times_of(table.taken(np.flatnonzero(locked)), "start", timeline)
        table.refuse(locked & np.isnan(fixed), "the operation is marked as fixed, but has no start")
    return fixed


def _fix_running(
    table: Table,
    running: Cells,
    fixed: Cells,
    choices: Choices,
    duration: Cells,
    timeline: Timeline,
) -> Cells:
    """Give running work its start in `fixed`. Any time left that is given is its duration."""
    rows = np.flatnonzero(running)
    if not len(rows):
        return duration
    own, remaining = table.taken(rows), np.full(len(running), np.nan)
    if "remaining" in table.columns and len(
        said := rows[[not is_blank(c) for c in own["remaining"]]]
    ):
        unit = time_unit(table, table.columns["remaining"])
        remaining[said] = timeline.amounts(
            table.taken(said), table["remaining"][said], "time left", unit
        )
    start = np.where(np.isnan(fixed[rows]), times_of(own, "start", timeline), fixed[rows])
    if (unknown := np.isnan(start) & np.isnan(remaining[rows])).any():
        table.note(
            f"Running work with no start takes its whole time from now: {own.named(unknown)}."
        )
    fixed[rows] = np.where(np.isnan(remaining[rows]), np.fmin(start, 0), 0)
    return np.where(np.isnan(remaining[choices.row]), duration, remaining[choices.row])
