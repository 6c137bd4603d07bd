import io
from pathlib import Path

import pandas as pd
import pytest

from cigar_core.domains.kinds import read_problem
from cigar_core.library.memory_file import problem_to_data
from cigar_core.tables.table import InputError
from pages.views.solve.editor import ROW, with_edits
from tests.tables.files import answered, read

SHOP = "job,step,machine,duration\nA,1,saw,1.5\nA,2,drill,2\nB,1,drill,1250\n"
STOPS = "name,x,y\nA,0,0\nB,-1.5,2\nC,3,4\n"
MATRIX = ",A,B,C\nA,0,1.5,2\nB,1.5,0,3\nC,2,3,0\n"


def durations(*cells, separator="|"):
    rows = [("job", "machine", "duration"), *(("A", "saw", cell) for cell in cells)]
    return read("\n".join(map(separator.join, rows))).problem.duration.tolist()


def continental(text):
    return text.replace(",", ";").replace(".", ",")


@pytest.mark.parametrize("clean", [SHOP, STOPS, MATRIX], ids=["shop", "stops", "matrix"])
@pytest.mark.parametrize(
    "saved",
    [
        continental,
        lambda text: "sep=;\n" + continental(text),
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace(",", " , "),
        lambda text: "\ufeff" + text.replace("\n", "\r"),
        lambda text: "Week 12, north; draft\n\n" + text.replace("\n", "\n,,,\n"),
        lambda text: text.replace("\n", ",,\n"),
        lambda text: "".join(f",{line}\n" for line in text.splitlines()),
        lambda text: text + "\nPrinted on Monday\n",
        lambda text: f"```csv\n{text}```\n",
        lambda text: text.replace("\n", "\n-,[km],(min)\n", 1),
        lambda text: text + text.splitlines()[0],
        lambda text: text.replace("-", "−").replace("1.5", "\uff11.5"),
    ],
)
def test_ways_of_saving_give_the_same_problem(clean, saved):
    assert problem_to_data(read(saved(clean)).problem) == problem_to_data(read(clean).problem)


@pytest.mark.parametrize(
    ("cells", "separator", "expected"),
    [
        (["1,250", "2.5"], "|", [1250, 2.5]),
        (["1.250", "2,5"], "|", [1250, 2.5]),
        (["1,250", "2,5"], "|", [1.25, 2.5]),
        (["1.125", "2"], ",", [1.125, 2]),
        (["1,125", "2"], ";", [1.125, 2]),
        (["1.250", "2.125"], ",", [1.25, 2.125]),
        (["1.234,5", "1 000", "1'000", "1e3"], ";", [1234.5, 1000, 1000, 1000]),
        (["1:30", "0:00:30"], ",", [90, 0.5]),
        (["2 h", "1.5 Hours"], ",", [2, 1.5]),
        (["2 h", "30min", "1h 15m"], ",", [120, 30, 75]),
    ],
)
def test_spellings_of_durations(cells, separator, expected):
    assert durations(*cells, separator=separator) == expected


@pytest.mark.parametrize("separator", ";\t|")
@pytest.mark.parametrize(("cell", "beside"), [("1.250", 2), ("1,250", 2), ("1.125 h", "900 h")])
def test_an_ambiguous_number_is_a_question(cell, beside, separator):
    text = f"job|machine|time\nA|saw|{beside}\nA|saw|{cell}".replace("|", separator)
    large, small = (answered(text, one).problem.duration[1] for one in ("thousands", "decimal"))
    assert large == 1000 * small == int(cell[0] + cell[2:5])


def test_totals_are_skipped_but_a_stop_may_be_called_total():
    assert len(read(SHOP + "Total,,,1253.5").problem.job) == 3
    assert read(SHOP + "Total,1,saw,1.5\nTotal,2,drill,4").problem.job_names[2] == "Total"
    assert read(STOPS + "Total,1.5,6").problem.names == ("A", "B", "C")
    with_remarks = STOPS.replace("y", "y,remark") + "Total,2,2,"
    assert read(with_remarks).problem.names == ("A", "B", "C", "Total")


def test_a_row_of_averages_is_no_stop_but_a_job_may_be_called_so():
    assert read(STOPS + "Average,0.5,2").problem.names == ("A", "B", "C")
    assert read(SHOP + "AVG,1,saw,2").problem.job_names[2] == "AVG"


@pytest.mark.parametrize("separator", ",;\t|")
def test_quotation_marks_change_nothing(separator):
    lines = ["Säge", "", "job,machine,duration,remark", " A , ü,1", "", ",,,", "B,ü,2,late,,"]
    bare, quoted = (
        read("\n".join(separator.join(map(cell.format, line.split(","))) for line in lines))
        for cell in ("{}", '"{}"')
    )
    for table in bare.table, quoted.table:
        assert table.rows.tolist() == [["A", "ü", "1", ""], ["B", "ü", "2", "late"]]
        assert table.row_numbers.tolist() == [4, 7]


def test_what_is_left_out_is_said():
    reading = read("Round 4\nWho,lat,lng,due\nA,1,2,5\nB,3,4,5\n")
    assert reading.found == "A tour of 2 stops, read from a table of latitudes and longitudes."
    assert reading.notes == ["Skipped above the table: row 1.", 'Unused columns: "due".']
    assert reading.table.columns == {"name": "Who", "latitude": "lat", "longitude": "lng"}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig", "mac_roman"])
def test_accents_survive(encoding):
    data = SHOP.replace("saw", "Crémaillère").encode(encoding)
    assert read(data).problem.machine_names[0] == "Crémaillère"


@pytest.mark.parametrize(
    ("header", "heading"), [("What;Where;How long\n", "How long"), ("", "Column C")]
)
def test_a_failed_mapping_can_be_put_right(header, heading):
    text = f"Week 1\n{header}A;saw;1,5\nB;saw;2\n"
    with pytest.raises(InputError, match="not recognised") as caught:
        read(text)
    found = caught.value.reading.table.header
    assert found[2] == heading
    columns = dict(zip(("job", "machine", "duration"), found, strict=True))
    assert read(text, columns=columns).problem.duration.tolist() == [1.5, 2]


def test_a_mapping_overrides_only_what_it_names():
    reading = read(SHOP, columns={"duration": "step", "step": None})
    assert reading.problem.duration.tolist() == [1, 2, 1]
    for wrong in ({"due": "job"}, {"job": "absent"}, {"job": "job", "x": "step"}):
        with pytest.raises(InputError):
            read(SHOP, columns=wrong)


def edited(table, row, text):
    frame = pd.DataFrame(table.rows.tolist(), dtype="str").assign(**{ROW: table.row_numbers})
    frame.loc[frame[ROW] == row, len(table.header) - 1] = text
    return read_problem(with_edits(table, frame))


def test_an_edited_table_keeps_its_row_numbers():
    table = read_problem(Path(__file__).parent / "inputs/orders-excel.csv").table
    with pytest.raises(InputError, match="Row 7"):
        edited(table, 7, "-1")
    assert edited(table, 7, "4,5").problem.duration.tolist() == [2.25, 1.5, 4.5, 0.5, 1]


@pytest.mark.parametrize(
    "source",
    [
        b"job,machine,duration\nA,saw,1.125\nB,saw,2",
        b"job;machine;duration\nA;saw;1,125\nB;saw;2",
        pd.DataFrame({"job": ["A", "B"], "machine": "saw", "duration": [1.125, 2]}),
    ],
)
@pytest.mark.parametrize("typed", ["2,5", "2.5"])
def test_an_edit_does_not_change_how_other_cells_are_read(source, typed):
    assert edited(read_problem(source).table, 3, typed).problem.duration.tolist() == [1.125, 2.5]


@pytest.mark.parametrize("text", [SHOP, STOPS, MATRIX])
@pytest.mark.parametrize("index", [None, 0])
def test_data_frames(text, index):
    frame = pd.read_csv(io.StringIO(text), index_col=index)
    assert problem_to_data(read_problem(frame).problem) == problem_to_data(read(text).problem)


@pytest.mark.parametrize(
    ("header", "limit"), [("job,machine,duration", 20_000), ("name,x,y", 10_000)]
)
def test_both_sides_of_the_limits(header, limit):
    text = header + "".join(f"\nn{row},{row % 7},5" for row in range(limit))
    assert f"{limit:,}" in read(text).found
    for more in (1, 500):
        with pytest.raises(InputError, match=f"limit is.*{limit:,}"):
            read(text + "\nlast,1,1" * more)


def test_a_huge_file_is_refused():
    with pytest.raises(InputError, match="25 MB"):
        read_problem(bytes(25 * 2**20 + 1))


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="Cannot read"):
        read_problem(tmp_path / "absent.csv")
