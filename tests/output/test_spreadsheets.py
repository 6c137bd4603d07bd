import csv
import io

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from cigar_core.output.spreadsheets import distinct_names, to_csv
from cigar_core.planning.workbook import to_xlsx

FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1"]


def csv_rows(frame):
    return list(csv.reader(io.StringIO(to_csv(frame).decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("text", FORMULAS)
def test_csv_disarms_text_and_leaves_numbers(text):
    frame = pd.DataFrame({text: [text, -1], "real": [-0.5, None], "whole": [-3, 2**60]})
    assert csv_rows(frame) == [
        [f"'{text}", "real", "whole"],
        [f"'{text}", "-0.5", "-3"],
        ["-1", "", str(2**60)],
    ]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("x;=2+2", "x;'=2+2"),
        ("x\t@A1", "x\t'@A1"),
        ("x\r\n-1", "x\r\n'-1"),
        ('x; "+1', "x;' \"+1"),
        ("a;b\tc,=d\ne-f", "a;b\tc,=d\ne-f"),
    ],
)
def test_csv_adds_an_apostrophe_only_where_a_cell_could_begin_with_a_formula(text, read):
    frame = pd.DataFrame({"text": [text], "number": [-1.5], "gap": [None]})
    assert csv_rows(frame)[1] == [read, "-1.5", ""]
    assert pd.read_csv(io.BytesIO(to_csv(frame))).iloc[0, :2].tolist() == [read, -1.5]


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.text('x=+-@;,"\t\r\n ', max_size=8), min_size=2, max_size=4))
def test_no_csv_cell_begins_a_formula_under_any_separator(texts):
    frame = pd.DataFrame([texts])
    assert [cell.replace("'", "") for cell in csv_rows(frame)[1]] == texts
    for separator in ",;\t":
        rows = csv.reader(io.StringIO(to_csv(frame).decode(), newline=""), delimiter=separator)
        assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]


def test_csv_has_a_byte_order_mark_only_where_excel_needs_one():
    assert to_csv(pd.DataFrame({"a": ["b"]})) == b"a\r\nb\r\n"
    assert to_csv(pd.DataFrame({"a": ["ü"]})).startswith(b"\xef\xbb\xbfa")


def test_xlsx_keeps_text_as_text_and_numbers_as_numbers():
    texts = [*FORMULAS, "\t=1", "x;=2+2", "007", "#N/A"]
    data = to_xlsx({"Plan": pd.DataFrame({"=name": texts, "value": -1.5})})
    rows = list(load_workbook(io.BytesIO(data))["Plan"].iter_rows())
    assert [(row[0].value, row[0].data_type) for row in rows] == [
        (t, "s") for t in ["=name", *texts]
    ]
    assert {(row[1].value, row[1].data_type) for row in rows[1:]} == {(-1.5, "n")}


def test_xlsx_survives_control_characters_gaps_and_empty_frames():
    frame = pd.DataFrame({"a": ["x\x00y", None], "b": [None, 1.0]})
    book = load_workbook(io.BytesIO(to_xlsx({"a/b": frame, "A?B": frame[:0]})))
    assert book.sheetnames == ["a b", "A B (2)"]
    assert list(book["a b"].values) == [("a", "b"), ("x\ufffdy", None), (None, 1)]


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.text("aA'[]:/\\*? (2)\x00😀", max_size=40) | st.just("History")))
def test_sheet_names_are_legal_and_distinct(names):
    titles = distinct_names(names * 2)
    assert len({title.lower() for title in titles} - {"history"}) == 2 * len(names)
    for title in titles:
        assert 0 < len(title.encode("utf-16-le")) <= 62
        assert not set(title) & set("[]:/\\*?\x00")
        assert title == title.strip("'")
