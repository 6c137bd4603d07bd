"""From the rows of a sheet to a problem: find the header, then read what is under it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from openpyxl.utils import get_column_letter

from cigar_core.tables.headings import mapped, missing, rivals
from cigar_core.tables.layouts import Columns, Formats, Grid, Layout
from cigar_core.tables.numbers import looks_numeric
from cigar_core.tables.remarks import without_remarks
from cigar_core.tables.sheets import HEAD, Row, Sheet
from cigar_core.tables.table import InputError, Reading, Table, listed, quoted, rows_named

T = TypeVar("T")


def is_header(formats: Formats[Any], cells: Sequence[str]) -> bool:
    words = [cell for cell in cells if not looks_numeric(cell)]
    return not missing(*mapped(words, formats.layouts.values(), {}))


def has_header(formats: Formats[Any], rows: list[Row]) -> bool:
    return _known_header(formats, rows) is not None or _grid(formats, rows) is not None


def read_sheet(sheet: Sheet, formats: Formats[T], given: Mapping[str, str | None]) -> Reading[T]:
    if not sheet.rows:
        raise InputError("The table is empty.")
    notes = ["Hidden or filtered rows of the workbook are read too."] if sheet.hides_rows else []
    known = _known_header(formats, sheet.rows)
    grid = None if any(given.values()) else _grid(formats, sheet.rows)
    if grid and known is not None and not grid.outweighs_header(sheet.rows, known):
        grid = None
    if grid:
        start, headed = grid.start, grid.headed
    elif known is not None:
        start, headed = known, True
    else:
        start, headed = _likely_start(formats, sheet.rows, given)
    if start:
        notes.append(
            f"Skipped above the table: {rows_named([r.number for r in sheet.rows[:start]])}."
        )
    headings = sheet.rows[start].cells if headed else []
    rows = without_remarks(sheet.rows[start + headed :], headings, notes)
    table = _table(headings, rows, sheet.separator)
    columns: dict[str, str] = {}
    try:
        if grid:
            problem, description = grid.read(table, headings, notes)
            return Reading(problem, description, tuple(notes), table)
        layout, columns = mapped(table.header, formats.layouts.values(), given)
        _check_mapping(table, layout, columns, formats.needs)
        for role, rival in rivals(table, layout, columns):
            if role not in given:
                raise InputError(
                    f"Both {quoted(columns.pop(role))} and {quoted(rival)} could be the {role}. "
                    "Choose one, or rename the other."
                )
        if sheet.separator and headed:
            _check_widths(headings, rows, sheet.separator)
        inferred = layout.infer_columns(table, columns)
        columns |= {r: h for r, h in inferred.items() if r not in given}
        problem = layout.read(table, columns, notes)
    except InputError as error:
        error.table, error.columns = table, columns
        raise
    if unused := table.spare(columns):
        notes.append(f"Unused columns: {listed(unused, 100)}.")
    return Reading(problem, layout.description, tuple(notes), table, columns)


def _known_header(formats: Formats[Any], rows: list[Row]) -> int | None:
    return next((at for at, row in enumerate(rows[:HEAD]) if is_header(formats, row.cells)), None)


def _grid(formats: Formats[T], rows: list[Row]) -> Grid[T] | None:
    return next((grid for find in formats.grids if (grid := find(rows))), None)


def _likely_start(
    formats: Formats[Any], rows: list[Row], given: Mapping[str, str | None]
) -> tuple[int, bool]:
    """Where a table with unknown headings starts, and whether its first row is a header."""
    head = rows[:HEAD]
    filled = [sum(map(bool, row.cells)) for row in head]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    start = next(position for position, count in enumerate(filled) if count >= usual)
    cells = head[start].cells
    recognised = mapped(cells, formats.layouts.values(), {})[1]
    named = any(heading in cells for heading in given.values()) or bool(recognised)
    return start, named or not any(map(looks_numeric, cells))


def _table(headings: list[str], rows: list[Row], separator: str) -> Table:
    width = max([len(headings), *(len(row.cells) for row in rows)])
    headings, *grid = (
        cells + [""] * (width - len(cells)) for cells in [headings, *(row.cells for row in rows)]
    )
    used = [at for at in range(width) if headings[at] or any(cells[at] for cells in grid)]
    header: dict[str, None] = {}
    for at in used:
        letter = get_column_letter(at + 1)
        heading = headings[at] or f"Column {letter}"
        while heading in header:
            heading += f" (column {letter})"
        header[heading] = None
    cells = grid if len(used) == width else [[row[at] for at in used] for row in grid]
    return Table(tuple(header), cells, [row.number for row in rows], separator)


def _check_mapping(table: Table, layout: Layout[Any], columns: Columns, needs: str) -> None:
    if lacking := missing(layout, columns):
        cause = f"No column was recognised as the {' or the '.join(lacking)}"
        if not any(role in columns for role in layout.required):
            cause = "The columns were not recognised"
        needs = needs[0].upper() + needs[1:]
        raise InputError(f"{cause}; the table has {listed(table.header)}. {needs}.")
    if not table.rows:
        raise InputError("The table has a header but no rows.")


def _check_widths(headings: list[str], rows: list[Row], separator: str) -> None:
    for row in rows:
        if any(row.cells[len(headings) :]):
            raise InputError(
                f"Row {row.number}: there are more cells than headings. Give each column a "
                f"heading, and put names or numbers that contain {quoted(separator)} in quotes."
            )
