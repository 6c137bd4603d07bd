"""Rows under a header that are not data."""

import math
import re

from cigar_core.tables.numbers import looks_numeric, plain_number
from cigar_core.tables.sheets import Row
from cigar_core.tables.table import rows_named

TOTAL = re.compile(r"((grand |sub-?)?totals?|sum|summe|gesamt):?", re.IGNORECASE)
_UNIT = re.compile(
    r"[(\[]\D*[)\]]|[-–°%]?|k?m|mm|kg|s|sec(ond)?s?|min(ute)?s?|h|hrs?|hours?|days?|deg(rees)?",
    re.IGNORECASE,
)


def without_remarks(rows: list[Row], headings: list[str], notes: list[str]) -> list[Row]:
    """The rows without units, repeated headers, totals, `#` comments and a footer."""
    body = rows[: _footer_start(rows)]
    top = body[0].cells if body else []
    if all(map(_UNIT.fullmatch, top)) and not set(filter(None, top)) & set(headings):
        body = body[1:]
    kept = [row for row in body if row.cells != headings and not _is_remark(row.cells)]
    if len(kept) > 1 and _adds_up(kept[-1].cells, kept[:-1]):
        kept.pop()
    if skipped := sorted({row.number for row in rows} - {row.number for row in kept}):
        notes.append(f"Skipped as units, totals, remarks or headings: {rows_named(skipped)}.")
    return kept


def _footer_start(rows: list[Row]) -> int:
    """Where a footer starts: after a blank row, with one cell of text in each row."""
    start = len(rows)
    for position in range(len(rows) - 1, 0, -1):
        cells = [cell for cell in rows[position].cells if cell]
        if len(cells) > 1 or looks_numeric(cells[0]):
            break
        if rows[position].number > rows[position - 1].number + 1:
            start = position
    return start


def _is_remark(cells: list[str]) -> bool:
    first, *others = filter(None, cells)
    if first.startswith(("# ", "```")):
        return not any(map(looks_numeric, others))
    return (
        bool(TOTAL.fullmatch(first))
        and (len(others) < 2 or not cells[cells.index(first) + 1])
        and all(looks_numeric(cell) or cell[0] == "=" or ":" in cell for cell in others)
    )


def _adds_up(cells: list[str], above: list[Row]) -> bool:
    """Whether a row called Total holds sums. If not, it may be data, such as a petrol station."""
    if not any(TOTAL.fullmatch(cell) for cell in cells):
        return False
    for position, cell in enumerate(cells):
        column = (plain_number(row.cells[position]) for row in above if position < len(row.cells))
        total = plain_number(cell)
        if cell.startswith("=SUM(") or (
            total and math.isclose(total, sum(filter(None, column)), rel_tol=1e-3)
        ):
            return True
    return False
