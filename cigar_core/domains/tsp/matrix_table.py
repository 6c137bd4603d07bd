"""Stops from a square table of distances, from each row to each column."""

from contextlib import suppress
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from cigar_core.domains.tsp.stops import Stops
from cigar_core.numerics.problem import Floats
from cigar_core.output.wording import counted
from cigar_core.tables.limits import MAX_SQUARE
from cigar_core.tables.numbers import CellError, NumberCell, Numbers, looks_numeric, plain_number
from cigar_core.tables.sheets import HEAD, Row
from cigar_core.tables.table import InputError, Table, check_limit, listed, quoted

_NO_DISTANCE = ("", "-", "–", "—", "x", "X")


class MatrixStart(NamedTuple):
    start: int
    headed: bool
    labelled: bool
    """Whether each row begins with the name of its stop."""

    def outweighs_header(self, rows: list[Row], header: int) -> bool:
        """True for row names or a long diagonal, even with stops called X and Y."""
        width = sum(map(bool, rows[self.start].cells))
        long_diagonal = len(rows) - self.start > width > 5
        return header >= self.start and (self.labelled or long_diagonal)

    def read(self, table: Table, headings: list[str], notes: list[str]) -> tuple[Stops, str]:
        return _read_matrix(table, headings, self.labelled, notes), "a distance matrix"


def find_matrix(rows: list[Row]) -> MatrixStart | None:
    """Find a matrix by row names that repeat the headings, or by a diagonal of zeros or gaps."""
    head = rows[:HEAD]
    for start, row in enumerate(head[:-2]):
        below = head[start + 1 :]
        left = min(next(at for at, cell in enumerate(r.cells) if cell) for r in below[:2])
        names = {cell.casefold() for cell in row.cells[left + 1 :] if cell}
        labels = {"".join(r.cells[left : left + 1]).casefold() for r in below[: len(names)]}
        width = sum(map(bool, row.cells))
        diagonal = _zero_diagonal(head[start:], left, width)
        numeric = all(looks_numeric(cell) for cell in row.cells if cell)
        if diagonal and numeric:
            numbered = _zero_diagonal(below, left, len(names) + 1)
            return MatrixStart(start, headed=numbered, labelled=False)
        if len(names) > 1 and len(names & labels) >= max(2, len(labels) / 2):
            corner = "".join(row.cells[left : left + 1])
            if not looks_numeric(corner) or _zero_diagonal(below, left + 1, len(names)):
                return MatrixStart(start, headed=True, labelled=True)
        over_zeros = _zero_diagonal(below, left, width) and row.cells[left:][:1] != [""]
        if over_zeros or _heads_gapped_matrix(row, below):
            return MatrixStart(start, headed=True, labelled=False)
    return None


def _read_matrix(table: Table, headings: list[str], labelled: bool, notes: list[str]) -> Stops:
    size = len(table.header) - labelled
    check_limit(size, MAX_SQUARE, "matrix column")
    names = [cell for cell in headings if cell][-size:] or [str(stop) for stop in range(size)]
    position = {name.casefold(): at for at, name in enumerate(names)}
    if len(position) < size or size < 2:
        raise InputError("A distance matrix needs 2 or more columns, each with a name of its own.")
    stop_of_row = _row_stops(table, position) if labelled else list(range(len(table.rows)))
    if len(stop_of_row) != size:
        lacking = [names[stop] for stop in sorted(set(range(size)) - set(stop_of_row))]
        raise InputError(
            f"A distance matrix must be square, but this one has {counted(len(table.rows), 'row')} "
            f"and {counted(size, 'column')} of distances."
            + (f" There is no row for {listed(lacking)}." if labelled else "")
        )
    if labelled:
        _check_labels_are_no_distances(table, headings, size)
        names = [row[0] for _, row in sorted(zip(stop_of_row, table.rows, strict=True))]
    numbers = Numbers(chain.from_iterable(r[labelled:] for r in table.rows), table.separator, notes)
    cells = chain.from_iterable(row[labelled:] for row in table.rows)
    clock_times = all(":" in cell or cell in ("0", *_NO_DISTANCE) for cell in cells)
    length = cache(lambda cell: numbers.duration(cell)[0] if clock_times else numbers.length(cell))
    matrix = np.full((size, size), np.nan)
    for row, stop in enumerate(stop_of_row):
        distances = []
        for to, cell in enumerate(table.rows[row][labelled:]):
            if to == stop or cell in _NO_DISTANCE:
                distances.append(0 if to == stop else np.nan)
                continue
            try:
                distances.append((numbers.length if type(cell) is NumberCell else length)(cell))
            except CellError as error:
                cause = f"the distance {quoted(cell)} to {quoted(names[to])} {error}"
                raise table.error(row, cause) from None
        matrix[stop] = distances
    matrix = _mirrored(matrix, notes)
    for stop, to in np.argwhere(np.isnan(matrix))[:1].tolist():
        raise table.error(
            stop_of_row.index(stop), f"the distance to {quoted(names[to])} is missing"
        )
    if not np.array_equal(matrix, matrix.T):
        notes.append("Distances differ by direction: they were read from the row to the column.")
    return Stops(tuple(map(str, names)), "matrix", None, matrix)


def _diagonal(rows: list[Row], left: int, size: int) -> list[str]:
    return ["".join(row.cells[left + at :][:1]) for at, row in enumerate(rows[:size])]


def _zero_diagonal(rows: list[Row], left: int, size: int) -> bool:
    cells = _diagonal(rows, left, size)
    with suppress(ValueError):
        zeros = all(cell == "-" or float(cell.replace(",", ".")) == 0 for cell in cells)
        return zeros and size > 1 and len(cells) >= min(size, 3)
    return False


def _check_labels_are_no_distances(table: Table, headings: list[str], size: int) -> None:
    """Refuse a matrix whose first row and column could be distances as well as names."""
    corner = "".join([cell for cell in headings if cell][:-size])
    labels = [plain_number(row[0]) for row in table.rows]
    if (
        corner in _NO_DISTANCE
        and all(row[at] == corner for at, row in enumerate(table.rows, 1))
        and None not in labels
        and labels not in (list(range(size)), list(range(1, size + 1)))
    ):
        raise InputError(
            "The first row could hold the names of stops or distances. If names, write “from” in "
            "the top left cell; if distances, add a row of names above them."
        )


def _heads_gapped_matrix(row: Row, below: list[Row]) -> bool:
    headed = [at for at, cell in enumerate(row.cells) if cell]
    gaps = _diagonal(below, headed[0], len(headed))
    distances = sum(looks_numeric(cell) or ":" in cell for cell in below[0].cells)
    return len(gaps) > 2 and set(gaps) <= set(_NO_DISTANCE) and distances == len(headed) - 1


def _row_stops(table: Table, position: dict[str, int]) -> list[int]:
    stops: dict[int, None] = {}
    for row, (label, *_) in enumerate(table.rows):
        stop = position.get(label.casefold())
        if stop is None:
            raise table.error(row, f"no column of the matrix is called {quoted(label)}")
        if stop in stops:
            raise table.error(row, f"{quoted(label)} has a row already")
        stops[stop] = None
    return list(stops)


def _mirrored(matrix: Floats, notes: list[str]) -> Floats:
    """Fill a half that is wholly empty or zero. Single gaps stay: they may be one-way streets."""
    upper = np.triu(np.ones(matrix.shape, dtype=bool), 1)
    for half in (upper, upper.T):
        padded = len(matrix) > 2 and not matrix[half].any() and (matrix[half.T] > 0).any()
        if padded or np.isnan(matrix[half]).all():
            notes.append("Half of the matrix is empty: each distance was taken to hold both ways.")
            return np.where(half, matrix.T, matrix)
    return matrix
