"""From the rows of a sheet to a problem: find the header, then read what is under it."""

from collections import Counter
from collections.abc import Mapping

from openpyxl.utils import get_column_letter

from cigar_core.solve.readers.doubts import optional_column, rivals
from cigar_core.solve.readers.headings import Layout, mapped, missing
from cigar_core.solve.readers.matrix_table import MatrixStart, find_matrix, read_matrix
from cigar_core.solve.readers.numbers import looks_numeric
from cigar_core.solve.readers.reading import InputError, Reading, Table, listed, quoted, rows_named
from cigar_core.solve.readers.remarks import without_remarks
from cigar_core.solve.readers.sheets import HEAD, Row, Sheet
from cigar_core.solve.readers.shop_table import read_shop
from cigar_core.solve.readers.stops_table import read_stops


def has_header(rows: list[Row]) -> bool:
    return _known_header(rows) is not None or find_matrix(rows) is not None


def read_sheet(sheet: Sheet, given: Mapping[str, str | None]) -> Reading:
    if not sheet.rows:
        raise InputError("The table is empty.")
    notes = ["Hidden or filtered rows of the workbook are read too."] if sheet.hides_rows else []
    known = _known_header(sheet.rows)
    matrix = None if any(given.values()) else find_matrix(sheet.rows)
    if matrix and known is not None and not _outweighs_header(matrix, sheet.rows, known):
        matrix = None
    if matrix:
        start, headed = matrix.start, matrix.headed
    elif known is not None:
        start, headed = known, True
    else:
        start, headed = _likely_start(sheet.rows, given)
    if start:
        notes.append(
            f"Skipped above the table: {rows_named([r.number for r in sheet.rows[:start]])}."
        )
    headings = sheet.rows[start].cells if headed else []
    rows = without_remarks(sheet.rows[start + headed :], headings, notes)
    table = _table(headings, rows, sheet.separator)
    columns: dict[str, str] = {}
    try:
        if matrix:
            stops = read_matrix(table, headings, labelled=matrix.labelled, notes=notes)
            return Reading(stops, "a distance matrix", tuple(notes), table)
        layout, columns = mapped(table.header, given)
        _check_mapping(table, layout, columns)
        for role, rival in rivals(table, columns):
            if role not in given:
                raise InputError(
                    f"Both {quoted(columns.pop(role))} and {quoted(rival)} could be the {role}. "
                    "Choose one, or rename the other."
                )
        if sheet.separator and headed:
            _check_widths(headings, rows, sheet.separator)
        if layout.optional not in given:
            columns |= optional_column(table, layout, columns)
        read = read_shop if "job" in columns else read_stops
        problem = read(table, columns, notes)
    except InputError as error:
        error.table, error.columns = table, columns
        raise
    if unused := [heading for heading in table.header if heading not in columns.values()]:
        notes.append(f"Unused columns: {listed(unused, 100)}.")
    return Reading(problem, layout.description, tuple(notes), table, columns)


def _known_header(rows: list[Row]) -> int | None:
    for position, row in enumerate(rows[:HEAD]):
        if not missing(*mapped([cell for cell in row.cells if not looks_numeric(cell)], {})):
            return position
    return None


def _outweighs_header(matrix: MatrixStart, rows: list[Row], header: int) -> bool:
    """A short diagonal can be chance; a long one is not, even if two stops are called X and Y."""
    width = sum(map(bool, rows[matrix.start].cells))
    long_diagonal = len(rows) - matrix.start > width > 5
    return header >= matrix.start and (matrix.labelled or long_diagonal)


def _likely_start(rows: list[Row], given: Mapping[str, str | None]) -> tuple[int, bool]:
    """Where a table with unknown headings starts, and whether its first row is a header."""
    head = rows[:HEAD]
    filled = [sum(map(bool, row.cells)) for row in head]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    start = next(position for position, count in enumerate(filled) if count >= usual)
    cells = head[start].cells
    named = any(heading in cells for heading in given.values()) or bool(mapped(cells, {})[1])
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


def _check_mapping(table: Table, layout: Layout, columns: Mapping[str, str]) -> None:
    if lacking := missing(layout, columns):
        cause = f"No column was recognised as the {' or the '.join(lacking)}"
        if not any(role in columns for role in layout.required):
            cause = "The columns were not recognised"
        raise InputError(
            f"{cause}; the table has {listed(table.header)}. A job shop needs job, machine and "
            "duration; a tour needs x and y, latitude and longitude, or a square distance matrix."
        )
    if not table.rows:
        raise InputError("The table has a header but no rows.")


def _check_widths(headings: list[str], rows: list[Row], separator: str) -> None:
    for row in rows:
        if any(row.cells[len(headings) :]):
            raise InputError(
                f"Row {row.number}: there are more cells than headings. Give each column a "
                f"heading, and put names or numbers that contain {quoted(separator)} in quotes."
            )
