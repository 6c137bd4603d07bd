"""Shifts, breaks and holidays."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from cigar_core.domains.jobshop.reader.days import days_in
from cigar_core.domains.jobshop.reader.machines import Machines
from cigar_core.domains.jobshop.reader.side_tables import done_with, take, weekday_headings
from cigar_core.domains.jobshop.reader.words import ASK, CELLS, ROLE
from cigar_core.domains.jobshop.shop import EVERY_MACHINE
from cigar_core.tables.dates import DAY, is_date, time_of_day, written
from cigar_core.tables.limits import MAX_PAIRS
from cigar_core.tables.table import Table, check_limit, quoted, require
from cigar_core.tables.timeline import Timeline
from cigar_core.tables.values import is_blank
from cigar_core.tables.words import folded, heading_of

Span = tuple[float, float]  # from and to, in minutes after midnight
Hours = dict[tuple[int, int], list[Span]]  # by machine and day
_CLOSED: Span = (0, 0)
_ALL_DAY: Span = (0, DAY)
_SPAN = re.compile(r"(.+?) *(?:[-–—]|\b(?:to|bis|a|à|às|hasta|tot)\b) *(.+)")


def read_shifts(
    sides: Mapping[str, Sequence[Table]], machines: Machines, timeline: Timeline
) -> dict[str, Any]:
    """The shop's field of shifts, if the file has any shifts, breaks or holidays."""
    hours: Hours = {}
    breaks: Hours = {}
    for kind in ("shifts", "holidays", "breaks"):
        for table in sides[kind]:
            timeline.require_start(f"{quoted(table.name)} holds a calendar")
            long = _holidays(table) if kind == "holidays" else _long(table, kind)
            _add(long, machines, timeline, hours, breaks)
    if not hours and not breaks:
        return {}
    if not any(span != _CLOSED for spans in hours.values() for span in spans):
        hours = {(EVERY_MACHINE, day): [_ALL_DAY] for day in range(7)} | hours
    week = {day: hours[EVERY_MACHINE, day] for day in range(7) if (EVERY_MACHINE, day) in hours}
    for machine in sorted({one for one, day in hours if day < 7} - {EVERY_MACHINE}):
        apart = week and not any((machine, day) in hours for day in week)
        if apart and table.reading.layout_name != "plan":
            name = machines.names[machine]
            if table.ask(ASK["week"], [], name, about=name) == "also":
                hours |= {(machine, day): spans for day, spans in week.items()}
    rows = [(*key, *span) for key, spans in _without(hours, breaks).items() for span in spans]
    check_limit(len(rows), MAX_PAIRS, "shift")
    return {"shifts": np.array(sorted(set(rows)), np.float64)}


def _holidays(table: Table) -> Table:
    take(table, "machine", "from", "to", "day")
    dated = [h for h in table.spare() if any(map(is_date, table.column(h)[:5]))]
    first = table.columns.get("day") or table.columns.get("from") or [*dated, table.header[0]][0]
    last = table["to"] if "to" in table.columns else [""] * len(table.rows)
    days = [
        f"{a} - {b}" if is_date(b) else a for a, b in zip(table.column(first), last, strict=True)
    ]
    cells = {"day": days, "from": "", "to": "", "kind": "closed"}
    return table.pick(
        slice(None), cells | {r: table[r] for r in {"machine"} & table.columns.keys()}
    )


def _long(table: Table, kind: str) -> Table:
    """A row for each span of hours, with its day, from, to and kind: shifts, breaks or closed."""
    take(table, "machine")
    found = list(
        _by_weekday(table, kind)
        if len(weekday_headings(table.header)) > 3
        else _by_row(table, kind)
    )
    rows = np.array([row for row, *_ in found], int)
    cells = {
        role: [one[at] for one in found] for at, role in enumerate(("day", "from", "to", "kind"), 1)
    }
    done_with(table, "shifts", "breaks")
    return table.pick(rows, cells | {r: table[r][rows] for r in {"machine"} & table.columns.keys()})


def _by_weekday(table: Table, kind: str) -> Iterator[tuple[int, str, str, str, str]]:
    """A column for each weekday, with hours in its cells, or marks beside from and to."""
    days = weekday_headings(table.header)
    table.columns.update({day: day for day in days})
    take(table, "from", "to")
    for day in days:
        for row, cell in enumerate(table.column(day)):
            if not {"from", "to"} <= table.columns.keys():
                yield from ((row, day, *span) for span in _spans(cell, kind))
            elif not is_blank(cell) and folded(cell) not in CELLS["no"] | CELLS["closed"]:
                yield row, day, table["from"][row], table["to"][row], kind


def _by_row(table: Table, kind: str) -> Iterator[tuple[int, str, str, str, str]]:
    take(table, "day")
    pairs, count = _hour_columns(table, kind), len(table.rows)
    if "day" in table.columns:
        days = list(table["day"])
        for heading in ROLE["day"].among(table.spare())[:1]:  # a date beside its weekday
            days = [
                b if is_date(b) or not a else a
                for a, b in zip(days, table.column(heading), strict=True)
            ]
    elif kind == "breaks" or any(map(is_date, table.column(pairs[0][0]))):
        days = ["daily"] * count
    else:
        days = [table.ask(ASK["days"], [], table.name)] * count
    remarks = table.rows[:, list(map(table.header.index, table.spare()))].tolist()
    for row, day in enumerate(days):
        days[row] = day = day or (days[row - 1] if row else "")
        words = {folded(cell) for cell in remarks[row]}
        is_break = any(map(ROLE["breaks"].rank, remarks[row]))
        for at, (begins, ends, own) in enumerate(pairs):
            begin, end = table.column(begins)[row], table.column(ends)[row] if ends else ""
            spans = (
                [(begin, end, own)]
                if not (is_blank(end) or _is_closed(end))
                else _spans(begin, own)
            )
            for begin, end, meaning in spans:
                if words & CELLS["closed"] or meaning == "closed":
                    yield from [(row, day, "", "", "closed")] * (not at and kind == "shifts")
                else:
                    yield row, day, begin, end, "breaks" if is_break else meaning


def _hour_columns(table: Table, kind: str) -> list[tuple[str, str, str]]:
    """The headings of each from and to, or of a span in one cell, and whether it is a break."""
    found: dict[tuple[str, str], list[str]] = {}
    for heading in table.spare():
        words = [word for word in heading_of(heading).words if not word.isdigit()]
        rest = [word for word in words if not ROLE["breaks"].rank(word)]
        bare = " ".join(rest) if rest != heading_of(heading).words else heading
        own = "breaks" if rest != words else kind
        role = next((role for role in ("from", "to") if ROLE[role].rank(bare)), "")
        cells = [cell for cell in table.column(heading) if not is_blank(cell)]
        if not role and any(
            _SPAN.fullmatch(c[:60]) and c[0].isdigit() and not is_date(c) for c in cells[:20]
        ):
            role = "span"
        if role:
            found.setdefault((own, role), []).append(table.columns.setdefault(heading, heading))
    pairs = []
    for own in dict.fromkeys((kind, "breaks")):
        pairs += [
            (a, b, own)
            for a, b in zip(found.get((own, "from"), []), found.get((own, "to"), []), strict=False)
        ]
        pairs += [(heading, "", own) for heading in found.get((own, "span"), [])]
    cause = f"The table {quoted(table.name)} needs the columns from and to."
    require(pairs and pairs[0][2] == kind, cause)
    return pairs


def _is_closed(cell: str) -> bool:
    return folded(cell) in CELLS["closed"]


def _spans(cell: str, kind: str) -> list[tuple[str, str, str]]:
    """For a cell such as `6:00-12:00, 12:30-14:30`."""
    if is_blank(cell) or _is_closed(cell):
        return [("", "", "closed")]
    parts = [
        part.strip() for part in re.split(r"[;/&+\n]|,(?= |\d+[:h])", cell[:200]) if part.strip()
    ]
    return [
        (m[1], m[2], kind) if (m := _SPAN.fullmatch(part)) else (part, "", kind) for part in parts
    ]


def _add(long: Table, machines: Machines, timeline: Timeline, hours: Hours, breaks: Hours) -> None:
    begins, ends, cells = long["from"], long["to"], long["day"]
    dated = np.array(list(map(is_date, begins)), bool)
    days = days_in(long, np.where(dated, begins, cells), timeline)
    closed = long["kind"] == "closed"
    opens, closes = (
        long.parsed(np.where(closed, "0", c), "hour", _minutes) for c in (begins, ends)
    )
    if dated.any():
        last = days_in(
            long,
            np.where(
                dated & np.array(list(map(is_date, ends))), ends, np.where(dated, begins, cells)
            ),
            timeline,
        )
        closes = closes + DAY * np.array([b[0] - a[0] for a, b in zip(days, last, strict=True)])
    closes = np.where(
        closes == DAY - 1, DAY, np.where(np.isclose(closes, DAY - 1 / 60), DAY, closes)
    )
    doubtful = ~closed & (opens == 0) & (closes == 0)
    if doubtful.any() and not doubtful.all():
        closed = closed | doubtful & (long.ask(ASK["round"], doubtful) == "closed")
    closes = closes + DAY * (closes <= opens)
    long.refuse(
        (closes > 2 * DAY) | (closes <= opens),
        "a shift must end on the day of its start or the next",
    )
    total = 0
    for row, those in enumerate(machines.in_rows(long)):
        check_limit(total := total + len(those) * len(days[row]), MAX_PAIRS, "shift")
        target = breaks if long["kind"][row] == "breaks" else hours
        span = _CLOSED if closed[row] else (float(opens[row]), float(closes[row]))
        for key in ((machine, day) for machine in those for day in days[row]):
            target.setdefault(key, []).append(span)


def _minutes(cell: str) -> float:
    return (written(cell).minutes or 0) if is_date(cell) else time_of_day(cell)


def _without(hours: Hours, breaks: Hours) -> Hours:
    """The hours less the breaks. A day that is both closed and open is closed."""
    for machine in {machine for machine, _ in breaks} - {machine for machine, _ in hours}:
        hours |= {
            (machine, day): spans for (one, day), spans in hours.items() if one == EVERY_MACHINE
        }
    for machine, day in breaks.keys() - hours.keys():
        if day > 6 and (usual := hours.get((machine, (day - 1) % 7))):
            hours[machine, day] = usual
    left = {}
    for (machine, day), spans in hours.items():
        keys = {
            (one, when)
            for one in (machine, EVERY_MACHINE)
            for when in (day, day if day < 7 else (day - 1) % 7)
        }
        cuts = [
            (a + later, b + later)
            for key in keys
            for a, b in breaks.get(key, ())
            for later in (0, DAY)
        ]
        for since, until in [] if _CLOSED in spans else cuts:
            pieces = [piece for a, b in spans for piece in ((a, min(b, since)), (max(a, until), b))]
            spans = [(a, b) for a, b in pieces if a < b]
        left[machine, day] = [_CLOSED] if _CLOSED in spans or not spans else spans
    return left
