"""Delimited text, xlsx and data frames as rows of text."""

import csv
import datetime as dt
import io
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from openpyxl import load_workbook

from cigar_core.tables.limits import MAX_LINES, MAX_ROWS, MAX_SQUARE
from cigar_core.tables.numbers import NumberCell, as_typed
from cigar_core.tables.table import ROW, SOURCE, InputError, check_limit

MAX_UNPACKED_MB = 40
MAX_SHEETS = 500
_MAX_XML_ELEMENTS = 2_100_000
"""A filled cell takes two, so 1,000 rows of 1,000 cells fit."""
HEAD = 50
"""The header is among this many first rows that are not blank."""
_MAX_CELLS = (MAX_SQUARE + HEAD) ** 2
_TOO_MANY_CELLS = "The workbook has over a million cells. Save the sheet on its own as CSV."
_SEPARATORS = "\t;|, "
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_FORMULA = re.compile(rb"<(?:\w{1,9}:)?f[ >]")
_HIDDEN_ROW = re.compile(rb'<row [^<>]{0,200}hidden="(?:1|true)"')
_DAY_ZERO = dt.datetime(1899, 12, 31)


class Row(NamedTuple):
    number: int
    cells: list[str]


@dataclass(frozen=True, eq=False)
class Sheet:
    rows: list[Row]
    """The rows that are not blank, with spaces trimmed from each cell."""
    name: str = ""
    separator: str = ""
    hidden: bool = False
    hides_rows: bool = False
    """Whether any sheet of its workbook has hidden rows."""


def from_text(text: str, has_header: Callable[[list[Row]], bool]) -> Sheet:
    if declared := _DECLARED_SEPARATOR.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _separator(text.lstrip()[:200_000], has_header)
    return Sheet(list(_filled(_records(text, separator))), separator=separator)


def from_frame(frame: pd.DataFrame) -> Sheet:
    _check_size(len(frame), frame.size)
    numbers = list(range(2, len(frame) + 2))
    index = frame.index
    if index.name == ROW:
        if index.dtype.kind == "i" and index.is_unique and not index.hasnans:
            numbers = index.tolist()
    elif any(index.names) or index.dtype.kind == "O" or index.equals(frame.columns):
        frame = frame.reset_index(names=[n or "" for n in index.names], allow_duplicates=True)
    values = [list(frame.columns), *frame.to_numpy(dtype=object).tolist()]
    numbers.insert(0, min(numbers, default=2) - 1)
    rows = (Row(n, [_text(v) for v in row]) for n, row in zip(numbers, values, strict=True))
    if not (source := frame.attrs.get(SOURCE)):
        return Sheet(list(_filled(rows)))
    as_read = {cell: cell for cells in (source.header, *source.rows) for cell in cells}
    edited = (Row(n, [as_read.get(c) or as_typed(c) for c in cells]) for n, cells in rows)
    return Sheet(list(_filled(edited)), separator=source.separator)


def from_workbook(data: bytes, only: str | None = None) -> list[Sheet]:
    """The head of each sheet, or the whole of the sheet called `only`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            has_formulas, hides_rows = _inspect_archive(data)
            sheets = _sheets(data, only, has_formulas=has_formulas)
            return [replace(sheet, hides_rows=hides_rows) for sheet in sheets]
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise.
        raise InputError(
            "The file is not a readable xlsx workbook. Save it again as xlsx or CSV."
        ) from error


def _separator(sample: str, has_header: Callable[[list[Row]], bool]) -> str:
    heads: dict[str, list[Row]] = {separator: [] for separator in _SEPARATORS}
    for separator, head in heads.items():
        with suppress(InputError):
            for row in islice(_filled(_records(sample, separator)), HEAD):
                head.append(row)
    for separator, head in heads.items():
        if has_header(head):
            return separator
    regular = {separator: _rows_of_one_width(head) for separator, head in heads.items()}
    best = max(_SEPARATORS.replace(" ", ""), key=regular.__getitem__)
    return best if regular[best] else " " if regular[" "] > 1 else ","


def _rows_of_one_width(rows: list[Row]) -> int:
    return max(Counter(len(row.cells) for row in rows if len(row.cells) > 1).values(), default=0)


def _records(text: str, separator: str) -> Iterator[Row]:
    number = 0
    try:
        records = csv.reader(
            io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True
        )
        for number, cells in enumerate(records, 1):
            yield Row(number, cells)
    except (csv.Error, ValueError) as error:
        raise InputError(
            f"Row {number + 1}: a quotation mark is unclosed or misplaced, or a cell is too long."
        ) from error


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    count = widest = scanned = 0
    for number, cells in rows:
        scanned += len(cells)
        if number > MAX_LINES:
            raise InputError(f"The sheet goes on past the limit of {MAX_LINES:,} rows.")
        _check_size(count, scanned)
        stripped = [cell if isinstance(cell, NumberCell) else _trimmed(cell) for cell in cells]
        if any(stripped):
            count, widest = count + 1, max(widest, len(cells))
            check_limit(widest, 2**14, "column")
            _check_size(count, count * widest)
            yield Row(number, stripped)


def _trimmed(cell: str) -> str:
    """The cell without invisible characters, so that names that look the same are the same."""
    return unicodedata.normalize("NFC", cell.strip().strip("\0\u200b\ufeff "))


def _check_size(rows: int, cells: int) -> None:
    if rows > MAX_ROWS + 2 * HEAD or cells > _MAX_CELLS:
        raise InputError(
            f"The table is too large. The limit is {MAX_ROWS:,} rows and {_MAX_CELLS:,} cells."
        )


def _inspect_archive(data: bytes) -> tuple[bool, bool]:
    """Whether there are formulas, and hidden rows. Refuses what would swell in memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_MB * 2**20:
            raise InputError(
                f"The workbook unpacks to more than the limit of {MAX_UNPACKED_MB} MB. "
                "Save the sheet on its own as CSV."
            )
        has_formulas, hides_rows, elements = False, False, 0
        for member in members:
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("a compression that xlsx does not allow")
            with archive.open(member) as file:
                # Reading one byte past a false size fails the checksum, before it all unpacks.
                content = file.read(member.file_size + 1)
            if b"<!ENTITY" in content.replace(b"\0", b""):
                raise zipfile.BadZipFile("XML entities, which xlsx does not allow")
            elements += content.count(b"<") - content.count(b"</")
            if elements > _MAX_XML_ELEMENTS:
                raise InputError(_TOO_MANY_CELLS)
            has_formulas = has_formulas or bool(_FORMULA.search(content))
            hides_rows = hides_rows or bool(_HIDDEN_ROW.search(content))
    return has_formulas, hides_rows


def _sheets(data: bytes, only: str | None, *, has_formulas: bool) -> list[Sheet]:
    def opened(*, results: bool) -> Any:
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=results, keep_links=False)
        return closing(book)

    with opened(results=True) as book:
        check_limit(len(book.worksheets), MAX_SHEETS, "sheet")
        if only is None:
            return _heads(book)
        if not has_formulas:
            return [Sheet(list(_filled(_cells(book[only]))), only)]
        with opened(results=False) as typed:
            return [Sheet(list(_filled(_cells(book[only], typed[only]))), only)]


def _heads(book: Any) -> list[Sheet]:
    scanned = 0

    def top_rows(sheet: Any) -> Iterator[Row]:
        nonlocal scanned
        for row in islice(_cells(sheet), 10 * HEAD):
            scanned += len(row.cells)
            if scanned > _MAX_XML_ELEMENTS:
                raise InputError(_TOO_MANY_CELLS)
            yield row

    return [
        Sheet(
            list(islice(_filled(top_rows(sheet)), HEAD)),
            sheet.title,
            hidden=sheet.sheet_state != "visible",
        )
        for sheet in book.worksheets
    ]


def _cells(sheet: Any, formulas: Any = None) -> Iterator[Row]:
    """The rows. A formula gives its saved result, or its own text if it was never calculated."""
    sheet.reset_dimensions()  # The declared size may be wrong, or huge.
    if formulas is not None:
        formulas.reset_dimensions()
    typed_rows = iter(()) if formulas is None else formulas.iter_rows(values_only=True)
    for number, cells in enumerate(sheet.iter_rows(), 1):
        texts = [_shown(cell) for cell in cells]
        for position, typed in enumerate(next(typed_rows, ())):
            if isinstance(typed, str) and not texts[position] and cells[position].data_type == "n":
                texts[position] = typed
        yield Row(number, texts)


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if type(value) is int and not cell.number_format.strip("0"):
        return NumberCell(str(value).zfill(len(cell.number_format)))
    if isinstance(value, dt.datetime) and value.year == 1900 and "d" not in cell.number_format:
        return _text(value - _DAY_ZERO)  # a time of 24 hours or more
    return _text(value)


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else NumberCell(str(value).removesuffix(".0"))
    if isinstance(value, dt.timedelta):
        minutes, seconds = divmod(abs(value.total_seconds()), 60)
        sign = "-" if value.total_seconds() < 0 else ""
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:02g}"
    if isinstance(value, dt.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)
