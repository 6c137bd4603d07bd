"""The periods in which a machine stands still."""

from collections.abc import Sequence

import numpy as np

from cigar_core.domains.jobshop.reader.columns import has_hours_only, moments, with_hour
from cigar_core.domains.jobshop.reader.machines import Machines
from cigar_core.domains.jobshop.reader.side_tables import done_with, take
from cigar_core.domains.jobshop.reader.words import ASK, ROLE
from cigar_core.domains.jobshop.shop import EVERY_MACHINE
from cigar_core.numerics.problem import Floats
from cigar_core.tables.dates import DAY, is_date, written
from cigar_core.tables.limits import MAX_PAIRS
from cigar_core.tables.table import Cells, Table, check_limit
from cigar_core.tables.timeline import Timeline
from cigar_core.tables.values import SIZES, is_blank, time_unit


def read_downtime(
    tables: Sequence[Table], machines: Machines, timeline: Timeline
) -> tuple[Floats | None, list[str]]:
    """The rows of `Shop.downtime`, and where each stands in the file. The past is left out."""
    rows, places = [], []
    for table in tables:
        since, until = _periods(table, timeline)
        table.refuse(until < since, "the downtime ends before it begins")
        if "machine" in table.columns:
            table.refuse(
                table["machine"] == "", 'the machine is missing. Write "all" for every one'
            )
        for row, those in enumerate(machines.in_rows(table)):
            if until[row] > max(since[row], 0):
                named = range(len(machines.names)) if those == [EVERY_MACHINE] else those
                rows += [(machine, since[row], until[row]) for machine in named]
                places += [table.named([row])] * len(named)
                check_limit(len(rows), MAX_PAIRS, "downtime")
        done_with(table, "reason")
    return np.array(rows, np.float64) if rows else None, places


def _periods(table: Table, timeline: Timeline) -> tuple[Floats, Floats]:
    take(table, "machine", "from", "to", "day", "gap")
    if "machine" not in table.columns and table.header[0] in table.spare():
        table.columns["machine"] = table.header[0]
    for role in {"from", "to"} & table.columns.keys():
        for heading in ROLE[role].among(table.spare())[:1]:
            both = sorted(
                [table.columns[role], heading], key=lambda h: has_hours_only(table.column(h))
            )
            table.columns[role], table.columns[f"{role} hour"] = both
    begins, ends = (_cells(table, role) for role in ("from", "to"))
    units = [
        time_unit(table, table.columns.get(role, "")) * ("day" not in table.columns)
        for role in ("from", "to")
    ]
    since = timeline.times(table, begins, "start", units[0])
    until = timeline.times(table, ends, "end", units[1], _through_the_day(table, begins, ends))
    if "day" in table.columns and timeline.start:  # such as from 22:00 to 2:00
        until += (until < since) * DAY / SIZES[timeline.unit]
    if "gap" in table.columns:
        open_ended = [is_blank(cell) for cell in table["to"]] if "to" in table.columns else True
        rows = np.flatnonzero((table["gap"] != "") & open_ended)
        unit = time_unit(table, table.columns["gap"])
        if len(rows):
            until[rows] = since[rows] + timeline.amounts(
                table.taken(rows), table["gap"][rows], "duration", unit
            )
    one_day = np.isnan(until) & np.array(
        [is_date(c) and written(c).minutes is None for c in begins]
    )
    if one_day.any():
        until[one_day] = since[one_day] + DAY / SIZES[timeline.unit]
    table.refuse(np.isnan(since), "the downtime has no start")
    table.refuse(np.isnan(until), "the downtime has no end")
    return since, until


def _cells(table: Table, role: str) -> Cells:
    cells = moments(table, role) if role in table.columns else np.full(len(table.rows), "", object)
    if "day" not in table.columns:
        return cells
    pairs = zip(
        table["day"], cells, table["from"] if "from" in table.columns else cells, strict=True
    )
    return np.array(
        [
            cell if is_blank(cell) and not is_blank(since) else with_hour(day, cell)
            for day, cell, since in pairs
        ],
        object,
    )


def _through_the_day(table: Table, begins: Cells, ends: Cells) -> Cells:
    """Whether each end without an hour includes its day. A spreadsheet drops the hour at 0:00."""
    through = np.ones(len(ends), bool)
    timed = any(is_date(cell) and written(cell).minutes for cell in begins)
    for row, (begin, end) in enumerate(zip(begins, ends, strict=True)):
        if is_date(begin) and is_date(end):
            first, last = written(begin), written(end)
            if timed and not last.minutes and first[:3] != last[:3]:
                through[row] = (
                    last.minutes is None and table.ask(ASK["midnight"], [row], end) == "ends"
                )
    return through
