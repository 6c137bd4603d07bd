"""The tables beside that of the operations, known by their names or their headings."""

from collections import defaultdict
from collections.abc import Sequence

from cigar_core.domains.jobshop.reader.columns import RULES, has_hours_only
from cigar_core.domains.jobshop.reader.words import ASK, ROLE
from cigar_core.tables.dates import WEEKS, is_date, weekday_in
from cigar_core.tables.reading import side_table
from cigar_core.tables.table import Table
from cigar_core.tables.values import numeric, plain_number
from cigar_core.tables.words import folded, spelling_key

PLAN_HEADINGS = ["job", "step", "machine", "start", "end"]
_LOAD_HEADINGS = {"machine", "operations", "busy", "idle", "load"}
NEXT_PLAN = "Next plan"
_NAMED = ("downtime", "changeovers", "holidays", "breaks", "shifts", "machine_list")
_NEEDS = {
    "downtime": "machine, from and to",
    "changeovers": "from, to and duration",
    "holidays": "date, or from and to",
    "breaks": "from and to",
    "shifts": "day, from and to",
}
_HEAD = 12  # rows that may have the headings


def side_tables(table: Table) -> dict[str, list[Table]]:
    """The workbook's other tables, by what they hold. `other` has the rest, as whole sheets."""
    found, reading = defaultdict(list), table.reading
    for sheet in table.others:
        kind, row = _recognised(sheet)
        if kind == "periods":
            kind = table.ask(ASK["periods"], [], sheet.name, about=sheet.name)
        if kind == "handout":
            reading.used.add(sheet.name)
        elif row is not None:
            if len((side := side_table(sheet, reading, row)).rows):
                found[kind].append(side)
            reading.used.add(sheet.name)
        elif kind not in _NEEDS or sheet.name in reading.used or len(sheet.rows) < 2:
            found["other"].append(sheet)
        else:
            question = ASK["sheet"] | {"text": ASK["sheet"]["text"].replace("{1}", _NEEDS[kind])}
            table.ask(question, [], sheet.name, about=sheet.name)
    return found


def side_rank(sheet: Table) -> int:
    """2 for a table of rules, 1 for what may be a list of orders, and 0 for any other."""
    kind, _ = _recognised(sheet)
    if kind or ROLE["side_sheets"].rank(sheet.name):
        return 2
    if ROLE["orders"].rank(sheet.name):
        return 1
    for cells in sheet.rows[:_HEAD].tolist():
        if any(ROLE[role].hinted_by(cell) for role in ("machines", "route") for cell in cells):
            return 0
        if _has(cells, "job") and any(_has(cells, role) for role in ("quantity", *RULES)):
            return 1
    return 0


def take(table: Table, *roles: str) -> None:
    """Give each role the best column that is left."""
    for role in roles:
        for heading in ROLE[role].among(table.spare())[: role not in table.columns]:
            table.columns[role] = heading


def done_with(table: Table, *harmless: str) -> None:
    """Have any column that is left named beside the result, if it would change the plan."""
    known = [heading for role in harmless for heading in ROLE[role].among(table.spare())]
    table.reading.left_out += [heading for heading in table.spare() if heading not in known]


def _has(cells: Sequence[str], *roles: str) -> bool:
    return all(any(ROLE[role].rank(cell) for cell in cells if cell) for role in roles)


def _recognised(sheet: Table) -> tuple[str, int | None]:
    """What a sheet holds, if that is known, and the row of its headings if they fit."""
    head = [row[:300] for row in sheet.rows[:_HEAD].tolist()]
    top = head[0] if head else []
    is_list = top[:5] == PLAN_HEADINGS and "status" not in top
    if is_list or _LOAD_HEADINGS.issubset(top) or sheet.name == NEXT_PLAN:
        return "handout", None
    named = next((kind for kind in _NAMED if ROLE[kind].hinted_by(sheet.name)), "")
    for row, cells in enumerate(head):
        if _has(cells, "job", "machine", "duration") and not (named and _has(cells, "from")):
            return "", None
        if named and _fits(named, cells, head[row + 1 :]):
            return named.replace("machine_list", "machines"), row
        if named == "holidays" and any(map(is_date, cells)):
            return named, row - 1 if row and sum(map(bool, head[row - 1])) > 1 else -1
        if kind := _by_headings(cells, head[row + 1 :]):
            return kind, row
    return "" if named == "machine_list" else named, None


def _fits(kind: str, cells: list[str], below: list[list[str]]) -> bool:
    """Whether these are the headings of a table whose name says that it is of this kind."""
    if kind not in ("machine_list", "holidays") and sum(map(bool, cells)) < 2:
        return False  # a title
    if kind == "changeovers":
        listed = _has(cells, "gap") and not _has(cells, "job")
        return listed or has_pair(cells) or _is_matrix(cells, below, square=False)
    if kind == "machine_list":
        return _has(cells, "member") and _by_headings(cells, below) in ("", "machines")
    if kind in ("downtime", "holidays"):
        return _has(cells, "from") or _has(cells, "day")
    return _has(cells, "from", "to") or _has(cells, "hours") or len(weekday_headings(cells)) > 3


def _by_headings(cells: list[str], below: list[list[str]]) -> str:
    def under(role: str) -> list[str]:
        at = [cells.index(heading) for heading in ROLE[role].among(filter(None, cells))[:1]]
        return [row[one] for row in below for one in at if row[one]]

    begins = under("from")
    if has_pair(cells) and _has(cells, "gap") and not any(map(is_date, begins)):
        numbers = zip(*(map(plain_number, under(r)) for r in ("from", "to", "gap")), strict=False)
        if not (begins and all(map(numeric, begins))) or any(
            (a or 0) + (c or 0) != b for a, b, c in numbers
        ):
            return "changeovers"
    if _has(cells, "job") or _is_matrix(cells, below, square=True):
        return "" if _has(cells, "job") else "changeovers"
    days, by_machine = under("day"), _has(cells, "machine")
    hours = _has(cells, "from", "to") or (
        _has(cells, "day", "hours") and not any(map(numeric, under("hours")))
    )
    if hours and not _has(cells, "reason"):
        if _has(cells, "shifts") or (days and not (by_machine and all(map(is_date, days)))):
            return "shifts"
        if by_machine and (days or has_hours_only(begins)):
            return "periods"
    if by_machine and (hours or _has(cells, "from", "gap")):
        return "downtime"
    if len(weekday_headings(cells)) > 4 and by_machine:
        return "periods" if _has(cells, "reason") else "shifts"
    others = [cell for cell in cells if not ROLE["group"].rank(cell)]
    return "machines" if _has(cells, "group") and _has(others, "member") else ""


def has_pair(cells: Sequence[str]) -> bool:
    """Whether there are headings for the families before and after a changeover."""
    return (
        all(any(map(ROLE[role].hinted_by, cells)) for role in ("before", "after"))
        and (
            sum(ROLE["before"].hinted_by(cell) or ROLE["after"].hinted_by(cell) for cell in cells)
            > 1
        )
        and any(map(ROLE["gap"].hinted_by, cells))
    )


def weekday_headings(cells: Sequence[str]) -> list[str]:
    words = {cell: folded(cell).partition("-")[0] for cell in cells if cell[1:]}
    found = (
        [c for c, word in words.items() if weekday_in(week, word) is not None] for week in WEEKS
    )
    return max(found, key=len)


def _is_matrix(cells: list[str], below: list[list[str]], square: bool) -> bool:
    """Whether the headings are the names that also begin the rows."""
    for side in range(min(2, len(cells))):
        across = {spelling_key(cell) for cell in cells[side + 1 :] if cell}
        down = {spelling_key(row[side]) for row in below if row[side]}
        if len(across & down) >= (max(len(down), 2) if square else 2):
            return True
    return False
