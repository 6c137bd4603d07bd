"""Tables as an xlsx workbook, in which text stays text and numbers stay numbers."""

import io
import math
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime
from functools import cache
from numbers import Real
from typing import Any

import pandas as pd
from xlsxwriter import Workbook

from cigar_core.output.spreadsheets import FORMULA, NOT_IN_XML, Sheet, distinct_names, rows_of

_DAY, _MOMENT = "ddd yyyy-mm-dd", "ddd yyyy-mm-dd hh:mm"
_WRAPPED = {"align": "left", "valign": "top", "text_wrap": True}


def to_xlsx(sheets: Mapping[str, pd.DataFrame] | Iterable[tuple[Any, ...]]) -> bytes:
    """One sheet per frame or `Sheet`, ready to print. Sheet names are made legal and distinct."""
    given = [Sheet(*one) for one in (sheets.items() if isinstance(sheets, Mapping) else sheets)]
    with Workbook(buffer := io.BytesIO(), {"in_memory": True}) as book:
        for title, content in zip(distinct_names(one.name for one in given), given, strict=True):
            sheet, rows = book.add_worksheet(title), list(rows_of(content.frame))
            _set_up_columns(sheet, content, rows)
            _set_up_pages(sheet)
            body = _WRAPPED if content.wrapped else {}
            heading, plain = _styles(book, body | {"bold": True}), _styles(book, body)
            for number, row in enumerate(rows):
                for column, value in enumerate(row):
                    _write(sheet, number, column, value, plain if number else heading)
    return buffer.getvalue()


def _set_up_columns(sheet: Any, content: Sheet, rows: list[list[Any]]) -> None:
    sheet.freeze_panes(1, 0)
    for column, cells in enumerate(zip(*rows[:201], strict=True)):
        longest = max(len(_MOMENT if isinstance(cell, date) else str(cell)) for cell in cells)
        width = min(longest + 3, 100 if content.wrapped else 50)
        sheet.set_column(column, column, width, None, {"hidden": cells[0] in content.hidden})
        if choice := content.choices.get(cells[0]):
            rule = {
                "validate": "list",
                "source": list(choice.values),
                "input_message": choice.advice,
                "show_error": False,
            }
            sheet.data_validation(1, column, len(rows) - 1, column, rule)


def _set_up_pages(sheet: Any) -> None:
    """All columns across the page, with the sheet's name and headings at the top of each."""
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0)
    sheet.hide_gridlines(0)  # 0 shows them, also in print
    sheet.set_header("&C&B&A")
    sheet.set_footer("&C&P / &N")


def _styles(book: Workbook, common: Mapping[str, Any]) -> Callable[..., Any]:
    return cache(lambda **more: book.add_format({**common, **more}))


def _write(sheet: Any, row: int, column: int, value: Any, style: Callable[..., Any]) -> None:
    if isinstance(value, date):
        shown = _MOMENT if isinstance(value, datetime) else _DAY
        sheet.write_datetime(row, column, value, style(num_format=shown))
    elif isinstance(value, bool):
        sheet.write_boolean(row, column, value, style())
    elif isinstance(value, Real) and math.isfinite(value):
        sheet.write_number(row, column, value, style())
    elif value is not None and (text := NOT_IN_XML.sub("\ufffd", str(value))):
        # With the prefix, it is still text after the user edits the cell.
        sheet.write_string(row, column, text, style(quote_prefix=bool(FORMULA.match(text))))
