"""The plan's start, unit and goal: as the user gives them, or from labelled cells in the file."""

from collections.abc import Callable, Iterator
from typing import Any

from cigar_core.domains.jobshop.reader.words import ROLE
from cigar_core.domains.jobshop.shop import Goal, Shop
from cigar_core.tables.dates import is_date
from cigar_core.tables.table import Table, quoted, require
from cigar_core.tables.timeline import Timeline
from cigar_core.tables.words import UNITS, folded

GOALS: tuple[Goal, ...] = ("makespan", "lateness")
_ROWS, _COLUMNS = 30, 60  # of a sheet, in which a label is looked for


def read_timeline(table: Table) -> Timeline:
    timeline, reading = Timeline(table), table.reading
    reading.took_start = True
    found = _labelled(table, "plan_start", _says_when) or _labelled(table, "now", is_date, True)
    if start := reading.start or found:
        timeline.start_at(start)
    return timeline


def clock_of(timeline: Timeline, table: Table) -> dict[str, Any]:
    """The shop's start and unit. A start in the file that nothing needs is no reason to ask."""
    reading = table.reading
    if timeline.start and (timeline.needs_start or reading.start or reading.unit):
        table.note(f"The plan starts on {timeline.start:%A, %d %B %Y at %H:%M}.")
        return {"start": timeline.start.isoformat(), "unit": timeline.unit}
    return {"unit": reading.unit or None}


def labelled_unit(table: Table) -> str:
    word = _labelled(table, "unit", lambda cell: folded(cell) in UNITS["time"], True)
    return word and UNITS["time"][folded(word)]


def read_goal(table: Table, shop: Shop) -> Goal | None:
    """The goal, if it is not the shop's default."""
    found = folded(_labelled(table, "objective", lambda cell: folded(cell) in GOALS, True))
    wanted: Any = table.reading.objective or (found if shop.due is not None else "") or shop.goal
    require(wanted in GOALS, f"The objective must be {' or '.join(GOALS)}, not {quoted(wanted)}.")
    require(
        wanted == "makespan" or shop.due is not None, "Lateness needs due times: no job has one."
    )
    return None if wanted == shop.goal else wanted


def _says_when(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _labelled(table: Table, role: str, fits: Callable[[str], bool], alone: bool = False) -> str:
    """The cell beside or below a label. A common word must stand `alone`, outside any table."""
    own = [list(table.header), *table.rows[:_ROWS].tolist()]
    grids = [("", table.above.tolist()), ("", [] if alone else own)]
    grids += [(sheet.name, sheet.rows[:_ROWS].tolist()) for sheet in table.others]
    for name, grid in grids:
        for label, value in _labels(grid, role, alone):
            if fits(value):
                table.reading.used.update([name] if name else [label, value])
                return value
    return ""


def _labels(grid: list[list[str]], role: str, alone: bool) -> Iterator[tuple[str, str]]:
    for row, cells in enumerate(grid):
        if alone and sum(map(bool, cells)) > 3 and len(grid) > row + 2:
            return
        for at, cell in enumerate(cells[:_COLUMNS]):
            label, _, rest = cell.partition(":")
            if label[:1].isalpha() and ROLE[role].rank(label):
                yield cell, rest.strip() or next(filter(None, cells[at + 1 : at + 3]), "")
                below = {one[at] for one in grid[row + 1 :]} - {""}
                if len(below) == 1 and not (alone and (len(grid) > row + 2 or _is_period(cells))):
                    yield cell, below.pop()


def _is_period(cells: list[str]) -> bool:
    return bool(ROLE["machine"].among(cells) or ROLE["job"].among(cells) or ROLE["to"].among(cells))
