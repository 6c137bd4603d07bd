import datetime as dt
import io
import subprocess
import sys
import zipfile

import pytest

from cigar_core.domains.kinds import read_problem
from cigar_core.tables.table import InputError
from tests.tables.files import routes, workbook

HEADER = ["job", "machine", "duration"]
SHOP = [HEADER, ["A", "saw", 1.5], ["B", "saw", 2]]
SHEET = "xl/worksheets/sheet1.xml"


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
    assert reading.notes == ['Unused sheets: "Notes".']


def test_several_usable_sheets_need_a_choice_unless_hidden():
    data = workbook(May=SHOP, June=SHOP[:2])
    with pytest.raises(InputError) as caught:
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
    calculated = patched(data, b"<v />", b"<v>6</v>")
    assert read_problem(calculated).problem.duration.tolist() == [6]


@pytest.mark.parametrize("declared", [b"A1:A1", b"A1:XFD1048576"])
def test_the_declared_size_is_ignored(declared):
    assert len(read_problem(patched(workbook(S=SHOP), b"A1:C3", declared)).problem.job) == 2


@pytest.mark.parametrize(
    ("old", "new", "times", "message"),
    [
        (b"<sheetData>", b" ", 41 * 2**20, "unpacks to more"),
        (b'r="C3"', b'r="XFD1048576"', 1, "cell XFD1048576 lies far outside"),
        (b'r="C3"', b'r="XFD9999"', 1, "far outside|too large"),
        (b'r="C3"', b'r="Z200000"', 1, "too large"),
        (b"</sheetData>", b"", 1, "not a readable"),
    ],
)
def test_swelling_and_broken_workbooks_are_refused(old, new, times, message):
    with pytest.raises(InputError, match=message):
        read_problem(patched(workbook(S=SHOP), old, new * times))


def test_a_far_cell_that_is_only_formatted_is_no_obstacle():
    far = b'<row r="1048576"><c r="XFD1048576" s="0"></c></row></sheetData>'
    assert len(read_problem(patched(workbook(S=SHOP), b"</sheetData>", far)).problem.job) == 2


@pytest.mark.parametrize(
    ("name", "value"), [("frozen", True), ("executable", None), ("executable", "/python/qgis.exe")]
)
def test_a_program_with_python_built_in_is_not_started_again(monkeypatch, name, value):
    monkeypatch.setattr(sys, name, value, raising=False)
    with pytest.raises(InputError, match="Use CSV"):
        read_problem(workbook(S=SHOP))


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    (tmp_path / "week.xlsx").write_bytes(workbook(S=SHOP))
    lines = ["from cigar_core.domains.kinds import read_problem", "print('started')"]
    (tmp_path / "plan.py").write_text("\n".join([*lines, "print(read_problem('week.xlsx').found)"]))
    printed = subprocess.check_output([sys.executable, "plan.py"], cwd=tmp_path, text=True)
    assert printed.startswith("started\nA job shop of 2 jobs")


def formatted(book):
    sheet = book["S"]
    sheet["C2"].number_format, sheet["C3"].number_format = '0.0" h"', '0 "min"'


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "xls"])
def test_workbooks_as_libreoffice_saves_them(suffix, tmp_path):
    rows = [["Auftrag", "Maschine", "Dauer"], ["Tür", "Säge", "=1+0.125"], ["Bank", "Säge", 20]]
    files = {"plain": workbook(S=rows), "units": workbook(formatted, S=rows)}
    for name, data in files.items():
        (tmp_path / f"{name}.xlsx").write_bytes(data)
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", suffix, "--outdir", "saved"]
    subprocess.run([*command, "plain.xlsx", "units.xlsx"], cwd=tmp_path, check=True)
    plain, units = (tmp_path / "saved" / f"{name}.{suffix}" for name in files)
    assert routes(read_problem(plain).problem) == "Tür: Säge 1.125; Bank: Säge 20"
    if suffix == "xls":
        with pytest.raises(InputError, match="units in its number formats"):
            read_problem(units)
    else:
        assert routes(read_problem(units).problem) == "Tür: Säge 67.5; Bank: Säge 20"


def test_a_strict_workbook_is_read():
    usual = b"http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    strict = patched(workbook(S=SHOP), usual, b"http://purl.oclc.org/ooxml/spreadsheetml/main")
    assert read_problem(strict).problem.duration.tolist() == [1.5, 2]


def test_a_line_end_in_a_cell_makes_no_second_machine():
    data = workbook(S=[HEADER, ["A", "saw", 1], ["B", "saw_x000D_\n", 2]])
    assert read_problem(data).problem.machine_names == ("saw",)


def test_every_sheet_is_offered_even_if_the_likeliest_is_faulty():
    other = [["Job", "Cell", "Takes"], ["A", "saw", 1]]
    assert read_problem(workbook(Other=other, Orders=SHOP)).sheets == ("Orders", "Other")
    with pytest.raises(InputError, match="negative") as caught:
        read_problem(workbook(Other=other, Orders=[HEADER, ["A", "saw", -1]]))
    assert caught.value.reading.sheets == ("Orders", "Other")


def test_hidden_rows_are_mentioned_and_long_times_are_no_dates():
    def edit(book):
        book["Orders"].row_dimensions[3].hidden = True
        for cell in book["Orders"]["C"][1:]:
            cell.number_format = "h:mm"

    reading = read_problem(workbook(edit, Orders=SHOP))
    assert reading.problem.duration.tolist() == [36 * 60, 48 * 60]
    assert "Hidden" in reading.notes[0]
