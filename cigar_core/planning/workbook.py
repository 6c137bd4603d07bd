"""Tables as an xlsx workbook, in which text stays text and numbers stay numbers.

openpyxl makes the workbook with its styles and empty sheets. The rows are written here as XML,
since an object for each cell takes ten times as long.
"""

import io
import math
import re
import zipfile
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime
from functools import lru_cache, partial
from numbers import Real
from typing import Any
from xml.sax.saxutils import escape

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import to_excel
from openpyxl.worksheet.datavalidation import DataValidation

from cigar_core.output.spreadsheets import FORMULA, NOT_IN_XML, Sheet, distinct_names, rows_of

_DAY, _MOMENT = "ddd yyyy-mm-dd", "ddd yyyy-mm-dd hh:mm"
_WRAPPED = Alignment(horizontal="left", vertical="top", wrap_text=True)
_LONGEST_TEXT = 32_767


def to_xlsx(sheets: Mapping[str, pd.DataFrame] | Iterable[tuple[Any, ...]]) -> bytes:
    """One sheet per frame or `Sheet`, ready to print. Sheet names are made legal and distinct."""
    given = [Sheet(*one) for one in (sheets.items() if isinstance(sheets, Mapping) else sheets)]
    book, contents = Workbook(write_only=True), []
    for title, one in zip(distinct_names(one.name for one in given), given, strict=True):
        sheet, rows = book.create_sheet(title), list(rows_of(one.frame))
        _set_up_columns(sheet, one, rows)
        _set_up_pages(sheet)
        contents.append(_sheet_data(sheet, rows, one.wrapped))
        sheet.close()
    book.save(empty := io.BytesIO())
    paths = (sheet.path.lstrip("/") for sheet in book.worksheets)
    return _filled(empty, dict(zip(paths, contents, strict=True)))


def _filled(empty: io.BytesIO, contents: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with (
        zipfile.ZipFile(empty) as source,
        zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as target,
    ):
        for name in source.namelist():
            xml = source.read(name)
            if name in contents:
                before, after = re.split(rb"<sheetData ?/>|<sheetData></sheetData>", xml)
                xml = before + contents[name] + after
            target.writestr(name, xml)
    return buffer.getvalue()


def _set_up_columns(sheet: Any, content: Sheet, rows: list[list[Any]]) -> None:
    sheet.freeze_panes = "A2"
    for position, cells in enumerate(zip(*rows[:201], strict=True), 1):
        letter = get_column_letter(position)
        longest = max(len(_MOMENT if isinstance(cell, date) else str(cell)) for cell in cells)
        sheet.column_dimensions[letter].width = min(longest + 3, 100 if content.wrapped else 50)
        sheet.column_dimensions[letter].hidden = cells[0] in content.hidden
        if choice := content.choices.get(cells[0]):
            where, values = f"{letter}2:{letter}{len(rows)}", f'"{",".join(choice.values)}"'
            rule = DataValidation("list", values, sqref=where, prompt=choice.advice)
            rule.showInputMessage = rule.allowBlank = True
            sheet.data_validations.append(rule)


def _set_up_pages(sheet: Any) -> None:
    """All columns across the page, with the sheet's name and headings at the top of each."""
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    sheet.print_title_rows, sheet.print_options.gridLines = "1:1", True
    sheet.HeaderFooter.oddHeader.center.text = "&B&A"
    sheet.HeaderFooter.oddFooter.center.text = "&P / &N"


def _sheet_data(sheet: Any, rows: list[list[Any]], wrapped: bool) -> bytes:
    once = lru_cache(maxsize=None, typed=True)
    heading, body = (
        once(partial(_cell, once(partial(_style, sheet, wrapped, bold)))) for bold in (True, False)
    )
    letters, lines = [get_column_letter(at + 1) for at in range(len(rows[0]))], []
    for number, row in enumerate(rows, 1):
        cells = zip(letters, map(body if number > 1 else heading, row), strict=True)
        xml = "".join([f'<c r="{letter}{number}"{cell}</c>' for letter, cell in cells if cell])
        lines.append(f'<row r="{number}">{xml}</row>')
    return f"<sheetData>{''.join(lines)}</sheetData>".encode()


def _cell(style: Callable[[str, bool], str], value: Any) -> str:
    """A cell's XML between its address and its closing tag, or nothing for an empty cell."""
    if value is None or value == "":
        return ""
    if isinstance(value, date):
        shown = style(_MOMENT if isinstance(value, datetime) else _DAY, False)
        return f"{shown}><v>{to_excel(value)}</v>"
    if isinstance(value, bool):
        return f'{style("General", False)} t="b"><v>{value:d}</v>'
    if isinstance(value, Real) and math.isfinite(value):
        return f"{style('General', False)}><v>{str(value).removesuffix('.0')}</v>"
    text = NOT_IN_XML.sub("\ufffd", str(value)[:_LONGEST_TEXT])
    shown, xml = style("General", bool(FORMULA.match(text))), escape(text, {"\r": "&#13;"})
    spaces = ' xml:space="preserve"' * (text != text.strip())
    return f'{shown} t="inlineStr"><is><t{spaces}>{xml}</t></is>'


def _style(sheet: Any, wrapped: bool, bold: bool, number_format: str, quoted: bool) -> str:
    """A cell's attribute for this style, which the workbook is made to hold."""
    cell = WriteOnlyCell(sheet)
    cell.number_format = number_format
    cell.quotePrefix = quoted  # Still text after the user edits the cell.
    if wrapped:
        cell.alignment = _WRAPPED
    if bold:
        cell.font = Font(bold=True)
    return f' s="{cell.style_id}"' if cell.has_style else ""
