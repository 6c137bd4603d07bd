import datetime as dt
import io
import zipfile

import pytest
from openpyxl import Workbook

from cigar_core.domains.kinds import read_problem
from cigar_core.tables.table import ChooseInstanceError, InputError

HEADER = ["job", "machine", "duration"]
SHOP = [HEADER, ["A", "saw", 1.5], ["B", "saw", 2]]
SHEET = "xl/worksheets/sheet1.xml"


def workbook(edit=lambda book: None, **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    edit(book)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def patched(data, old, new):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source:
        assert old in source.read(SHEET)
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as target:
            for name in source.namelist():
                content = source.read(name)
                target.writestr(name, content.replace(old, new) if name == SHEET else content)
    return buffer.getvalue()


def test_the_one_usable_sheet_is_taken_and_the_others_named():
    reading = read_problem(workbook(Notes=[["Ask about Friday"]], Orders=SHOP, Empty=[]))
    assert reading.problem.duration.tolist() == [1.5, 2]
    assert reading.notes == ('Unused sheets: "Notes".',)


def test_several_usable_sheets_need_a_choice_unless_hidden():
    data = workbook(May=SHOP, June=SHOP[:2])
    with pytest.raises(ChooseInstanceError) as caught:
        read_problem(data)
    assert caught.value.names == ("May", "June")
    assert read_problem(data, instance="June").problem.job_names == ("A",)
    hidden = workbook(
        lambda b: setattr(b["June"], "sheet_state", "hidden"), May=SHOP, June=SHOP[:2]
    )
    assert read_problem(hidden).problem.job_names == ("A", "B")


def test_cells_are_read_as_the_user_sees_them():
    rows = [HEADER, [7, "NA", 1.125], ["=1+1", 3.0, "2,5"]]
    data = workbook(lambda book: setattr(book["S"]["A2"], "number_format", "000"), S=rows)
    shop = read_problem(data).problem
    assert (shop.job_names, shop.machine_names) == (("007", "=1+1"), ("NA", "3"))
    assert shop.duration.tolist() == [1.125, 2.5]


def test_times_become_minutes():
    rows = [HEADER, ["A", "saw", dt.time(1, 30)], ["A", "saw", dt.timedelta(hours=26, seconds=6)]]
    assert read_problem(workbook(S=rows)).problem.duration.tolist() == [90, 1560.1]


def test_a_formula_gives_its_saved_result_or_a_reason():
    data = workbook(S=[["Title"], [], HEADER, ["A", "saw", "=2*3"]])
    with pytest.raises(InputError, match=r"Row 4.*no saved result"):
        read_problem(data)
    calculated = patched(data, b"</f>", b"</f><v>6</v>")
    assert read_problem(calculated).problem.duration.tolist() == [6]


@pytest.mark.parametrize("declared", [b"A1:A1", b"A1:XFD1048576"])
def test_the_declared_size_is_ignored(declared):
    assert len(read_problem(patched(workbook(S=SHOP), b"A1:C3", declared)).problem.job) == 2


@pytest.mark.parametrize(
    ("old", "new", "times", "message"),
    [
        (b"<sheetData>", b" ", 41 * 2**20, "unpacks to more"),
        (b"<sheetData>", b"<c/>", 3_000_000, "over a million cells"),
        (b'<row r="3"', b'<row r="99999999999"', 1, "past the limit"),
        (b"<worksheet", b'<!DOCTYPE a [<!ENTITY b "c">]><worksheet', 1, "not a readable"),
        (b"</sheetData>", b"", 1, "not a readable"),
    ],
)
def test_swelling_and_broken_workbooks_are_refused(old, new, times, message):
    with pytest.raises(InputError, match=message):
        read_problem(patched(workbook(S=SHOP), old, new * times))


def test_old_workbooks_are_refused_by_name():
    with pytest.raises(InputError, match="xls workbook"):
        read_problem(b"\xd0\xcf\x11\xe0" + bytes(100))


def test_every_sheet_is_offered_even_if_the_likeliest_is_faulty():
    other = [["Job", "Cell", "Takes"], ["A", "saw", 1]]
    assert read_problem(workbook(Other=other, Orders=SHOP)).sheets == ("Orders", "Other")
    with pytest.raises(InputError, match="negative") as caught:
        read_problem(workbook(Other=other, Orders=[HEADER, ["A", "saw", -1]]))
    assert caught.value.sheets == ("Orders", "Other")


def test_hidden_rows_are_mentioned_and_long_times_are_no_dates():
    def edit(book):
        book["Orders"].row_dimensions[3].hidden = True
        for cell in book["Orders"]["C"][1:]:
            cell.number_format = "h:mm"

    reading = read_problem(workbook(edit, Orders=SHOP))
    assert reading.problem.duration.tolist() == [36 * 60, 48 * 60]
    assert "Hidden" in reading.notes[0]
