import io
from datetime import date, datetime

import numpy as np
import pandas as pd
from hypothesis import example, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook
from python_calamine import CalamineWorkbook

from cigar_core.planning.workbook import to_xlsx


def cells(values):
    data = to_xlsx({"Plan": pd.DataFrame({"=name": pd.Series(values, dtype=object), "n": 1})})
    return [row[0] for row in load_workbook(io.BytesIO(data))["Plan"].iter_rows()]


@settings(derandomize=True, database=None, deadline=None, max_examples=30)
@example(["<r>x</r>", "<r><t>y</t></r>", "http://example.org", "{=1}"])
@given(st.lists(st.text("a0 =+-@<>&\"'\t\né😀", min_size=1), max_size=20))
def test_any_text_stays_that_text(texts):
    found = cells(texts)
    assert [(cell.value, cell.data_type) for cell in found] == [(t, "s") for t in ["=name", *texts]]
    assert all(cell.quotePrefix for cell in found if cell.value[0] in "=+-@")


def test_text_like_the_formats_own_escapes_is_read_back_as_it_was():
    texts = ["one\r\ntwo", "_x0041_"]
    data = to_xlsx({"Plan": pd.DataFrame({"name": texts})})
    sheet = CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(
        0, load_merged_cells=False
    )
    assert sheet.to_python() == [[text] for text in ["name", *texts]]


def test_each_value_keeps_its_type():
    moment = datetime(2027, 1, 11, 6, 30)
    values = [1, True, "1", 0.123456789012345, 1e-20, np.int64(-7), np.float64(2.5), None, moment]
    heading, *found, day, odd = cells([*values, date(2027, 1, 12), "x\0y"])
    assert [cell.value for cell in found] == values
    assert [cell.data_type for cell in found[:3]] == ["n", "b", "s"]
    assert (day.value, day.number_format) == (datetime(2027, 1, 12), "ddd yyyy-mm-dd")
    assert found[-1].number_format.endswith("hh:mm")
    assert odd.value == "x\ufffdy"
    assert heading.font.bold
    assert not odd.font.bold
