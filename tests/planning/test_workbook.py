import io
from datetime import date, datetime

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from cigar_core.planning.workbook import to_xlsx


def cells(values):
    data = to_xlsx({"Plan": pd.DataFrame({"=name": pd.Series(values, dtype=object), "n": 1})})
    return [row[0] for row in load_workbook(io.BytesIO(data))["Plan"].iter_rows()]


@settings(derandomize=True, database=None, deadline=None, max_examples=30)
@given(st.lists(st.text("a0 =+-@<>&\"'\t\r\né😀", min_size=1), max_size=20))
def test_any_text_stays_that_text(texts):
    found = cells(texts)
    assert [(cell.value, cell.data_type) for cell in found] == [(t, "s") for t in ["=name", *texts]]
    assert all(cell.quotePrefix for cell in found if cell.value[0] in "=+-@")


def test_each_value_keeps_its_type():
    moment = datetime(2027, 1, 11, 6, 30)
    values = [1, True, "1", 0.1 + 0.2, 1e-20, np.int64(-7), np.float64(2.5), None, moment]
    heading, *found, day, odd = cells([*values, date(2027, 1, 12), "x\0y"])
    assert [cell.value for cell in found] == values
    assert [cell.data_type for cell in found[:3]] == ["n", "b", "s"]
    assert (day.value, day.number_format) == (datetime(2027, 1, 12), "ddd yyyy-mm-dd")
    assert found[-1].number_format.endswith("hh:mm")
    assert odd.value == "x\ufffdy"
    assert heading.font.bold
    assert not odd.font.bold
