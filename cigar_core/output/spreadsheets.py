"""Tables as files in which text stays text and numbers stay numbers."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

_FORMULA = re.compile(r"[\s\0]*[=+\-@]|[\t\r\n]")
# A program that splits at semicolons or tabs misses our quotes, and begins a cell at these places.
_INNER_FORMULA = re.compile(r'(?<=[;\t\r\n])(?=(?:[\0"]|[^\S\t\r\n])*[=+\-@])')
_OTHER_SEPARATOR = re.compile(r"[;\t]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_SHEET_NAME = re.compile(r"[\\/?*:\[\]\s]")
_SHEET_NAME_LENGTH = 31
_DAY, _MOMENT = "ddd yyyy-mm-dd", "ddd yyyy-mm-dd hh:mm"
_WRAPPED = Alignment(horizontal="left", vertical="top", wrap_text=True)


class Choice(NamedTuple):
    """A column's drop-down list, and the advice that is shown beside it."""

    values: Sequence[str]
    advice: str


class Sheet(NamedTuple):
    name: str
    frame: pd.DataFrame
    hidden: Sequence[str] = ()
    """Headings of columns that are there for programs only."""
    choices: Mapping[str, Choice] = {}
    wrapped: bool = False
    """For a sheet of sentences."""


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


def to_xlsx(sheets: Mapping[str, pd.DataFrame] | Iterable[tuple[Any, ...]]) -> bytes:
    """One sheet per frame or `Sheet`, ready to print. Sheet names are made legal and distinct."""
    given = [Sheet(*one) for one in (sheets.items() if isinstance(sheets, Mapping) else sheets)]
    book = Workbook(write_only=True)
    for title, one in zip(distinct_names(one.name for one in given), given, strict=True):
        _write(book.create_sheet(title), one)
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


def _write(sheet: Any, content: Sheet) -> None:
    header, *rows = _rows(content.frame)
    sheet.freeze_panes = "A2"
    _set_up_pages(sheet)
    for position, cells in enumerate(zip(header, *rows[:200], strict=True), 1):
        letter = get_column_letter(position)
        longest = max(len(_MOMENT if isinstance(cell, date) else str(cell)) for cell in cells)
        sheet.column_dimensions[letter].width = min(longest + 3, 100 if content.wrapped else 50)
        sheet.column_dimensions[letter].hidden = cells[0] in content.hidden
        if choice := content.choices.get(cells[0]):
            where, values = f"{letter}2:{letter}{len(rows) + 1}", f'"{",".join(choice.values)}"'
            rule = DataValidation("list", values, sqref=where, prompt=choice.advice)
            rule.showInputMessage = rule.allowBlank = True
            sheet.data_validations.append(rule)
    for number, row in enumerate([header, *rows]):
        written = [_cell(sheet, value, styled=content.wrapped) for value in row]
        for cell in written if content.wrapped else ():
            cell.alignment = _WRAPPED
        for cell in () if number else written:
            cell.font = Font(bold=True)
        sheet.append(written)
    sheet.close()


def _set_up_pages(sheet: Any) -> None:
    """All columns across the page, with the sheet's name and headings at the top of each."""
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    sheet.print_title_rows, sheet.print_options.gridLines = "1:1", True
    sheet.HeaderFooter.oddHeader.center.text = "&B&A"
    sheet.HeaderFooter.oddFooter.center.text = "&P / &N"


def _cell(sheet: Any, value: Any, styled: bool) -> Any:
    if isinstance(value, str):
        return _text_cell(sheet, value)
    if isinstance(value, date):
        cell = WriteOnlyCell(sheet, value)
        cell.number_format = _MOMENT if isinstance(value, datetime) else _DAY
        return cell
    return WriteOnlyCell(sheet, value) if styled else value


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
