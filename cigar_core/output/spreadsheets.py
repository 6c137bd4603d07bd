"""Tables as files in which text stays text and numbers stay numbers."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

_FORMULA = re.compile(r"[\s\0]*[=+\-@]|[\t\r\n]")
# A program that splits at semicolons or tabs misses our quotes, and begins a cell at these places.
_INNER_FORMULA = re.compile(r'(?<=[;\t\r\n])(?=(?:[\0"]|[^\S\t\r\n])*[=+\-@])')
_OTHER_SEPARATOR = re.compile(r"[;\t]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_SHEET_NAME = re.compile(r"[\\/?*:\[\]\s]")
_SHEET_NAME_LENGTH = 31


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 without the index. An apostrophe precedes any text that a spreadsheet would run.

    A byte-order mark, which Excel needs and some scripts trip over, is added only beyond ASCII.
    """
    buffer = io.StringIO()
    plain, quoted = csv.writer(buffer), csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    for row in _rows(frame):
        # LibreOffice splits at commas, semicolons and tabs at once, unless they are quoted.
        splits = any(isinstance(cell, str) and _OTHER_SEPARATOR.search(cell) for cell in row)
        (quoted if splits else plain).writerow(map(_escape_formulas, row))
    text = buffer.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", errors="replace")


def to_xlsx(sheets: Mapping[str, pd.DataFrame] | Iterable[tuple[str, pd.DataFrame]]) -> bytes:
    """One sheet per frame, without the index. Sheet names are made legal and distinct."""
    pairs = list(sheets.items() if isinstance(sheets, Mapping) else sheets)
    book = Workbook(write_only=True)
    titles = distinct_names([name for name, _ in pairs])
    for title, (_, frame) in zip(titles, pairs, strict=True):
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "A2"
        header, *rows = _rows(frame)
        for position, cells in enumerate(zip(header, *rows[:200], strict=True), 1):
            longest = max(len(str(cell)) for cell in cells)
            sheet.column_dimensions[get_column_letter(position)].width = min(longest + 3, 50)
        headings = [_text_cell(sheet, heading) for heading in header]
        for heading in headings:
            heading.font = Font(bold=True)
        sheet.append(headings)
        for row in rows:
            sheet.append([_text_cell(sheet, v) if isinstance(v, str) else v for v in row])
        sheet.close()
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def distinct_names(names: Iterable[str]) -> list[str]:
    """Names that Excel accepts for sheets and that differ in more than letter case."""
    taken = {"history"}  # Excel keeps this name for itself.
    copies: dict[str, int] = {}
    titles = []
    for name in names:
        legal = _NOT_IN_SHEET_NAME.sub(" ", _NOT_IN_XML.sub(" ", name))
        title = stem = _clipped(legal.strip("' "), _SHEET_NAME_LENGTH).strip("' ") or "Sheet"
        while title.casefold() in taken:
            copies[stem] = copies.get(stem, 1) + 1
            suffix = f" ({copies[stem]})"
            title = _clipped(stem, _SHEET_NAME_LENGTH - len(suffix)) + suffix
        taken.add(title.casefold())
        titles.append(title)
    return titles


def _escape_formulas(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    return ("'" if _FORMULA.match(cell) else "") + _INNER_FORMULA.sub("'", cell)


def _clipped(text: str, length: int) -> str:
    """The text cut to `length` UTF-16 units, which is how Excel counts."""
    return text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", errors="ignore")


def _rows(frame: pd.DataFrame) -> Iterator[list[Any]]:
    yield [str(heading) for heading in frame.columns]
    yield from frame.astype(object).where(frame.notna(), None).to_numpy().tolist()


def _text_cell(sheet: Any, text: str) -> Any:
    cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub("\ufffd", text))
    cell.data_type = "s"
    if _FORMULA.match(text):
        cell.quotePrefix = True  # Still text after the user edits the cell.
    return cell
