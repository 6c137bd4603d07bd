import io
from pathlib import Path

import pandas as pd
import pytest

from cigar_core.domains.kinds import read_problem
from cigar_core.library.memory_file import problem_to_data
from cigar_core.tables.table import InputError

SHOP = "job,step,machine,duration\nA,1,saw,1.5\nA,2,drill,2\nB,1,drill,1250\n"
STOPS = "name,x,y\nA,0,0\nB,-1.5,2\nC,3,4\n"
MATRIX = ",A,B,C\nA,0,1.5,2\nB,1.5,0,3\nC,2,3,0\n"


def read(text, **options):
    return read_problem(text.encode(), **options)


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
    "header",
    [
        "ORDER,Seq,Resource,Minutes",
        "Job No.,Operation #,Work Center,Processing time (min)",
        "JobID,op_no,machine_name,time_h",
        "Auftrag,Schritt,Maschine,Dauer",
        "job,order,machine,duration",
    ],
)
def test_usual_headings_are_recognised(header):
    reading = read(header + SHOP[SHOP.index("\n") :])
    assert problem_to_data(reading.problem) == problem_to_data(read(SHOP).problem)


@pytest.mark.parametrize(
    ("cells", "separator", "expected"),
    [
        (["1,250", "2.5"], "|", [1250, 2.5]),
        (["1.250", "2,5"], "|", [1250, 2.5]),
        (["1,250", "2,5"], "|", [1.25, 2.5]),
        (["1.250", "2"], ",", [1.25, 2]),
        (["1,250", "2"], ";", [1.25, 2]),
        (["1.250", "2.125"], ";", [1.25, 2.125]),
        (["1.234,5", "1 000", "1'000", "1e3"], ";", [1234.5, 1000, 1000, 1000]),
        (["1:30", "0:00:30"], ",", [90, 0.5]),
        (["2 h", "1.5 Hours"], ",", [2, 1.5]),
        (["2 h", "30min", "1h 15m"], ",", [120, 30, 75]),
    ],
)
def test_spellings_of_durations(cells, separator, expected):
    assert durations(*cells, separator=separator) == expected


@pytest.mark.parametrize(("cell", "separator"), [("1,250", "\t"), ("1.250", ";")])
def test_an_ambiguous_number_is_not_guessed(cell, separator):
    with pytest.raises(InputError, match=r"Row 3.*could mean 1250 or 1\.2500"):
        durations("20", cell, separator=separator)


def test_names_stay_as_typed():
    names = ("007", "7", "NA", "=1+1", "1e3", "#4", "null", "Tür −", "崇避")
    rows = "".join(f"{name},{name},1\n" for name in names)
    shop = read("job,machine,duration\n" + rows).problem
    assert shop.job_names == shop.machine_names == names


def test_one_machine_in_two_spellings_is_one_machine():
    reading = read(SHOP.replace("B,1,drill", "B,1,Drill"))
    assert reading.problem.machine_names == ("saw", "drill")
    assert '"Drill"' in reading.notes[0]


@pytest.mark.parametrize(
    ("steps", "order"),
    [
        ("10 9 100", [1, 0, 2]),
        ("Op10 Op9 Op8", [2, 1, 0]),
        ("Étape-3 Étape-1 Étape-2", [1, 2, 0]),
        ("2a 2 1E0", [2, 1, 0]),
        ("c b a", [0, 1, 2]),
        ("Tap-M8 Tap-M6 Tap-M10", [0, 1, 2]),
        ("1.10 1.8 1.9", [1, 2, 0]),
        ("1.2 1.9 1.11", [0, 1, 2]),
        ("2.0 1.25 1.5", [1, 2, 0]),
    ],
)
def test_order_of_steps(steps, order):
    rows = "".join(f"A,{step},saw,{row}\n" for row, step in enumerate(steps.split()))
    reading = read("job,step,machine,duration\n" + rows)
    assert reading.problem.duration.tolist() == order
    assert any("not of the rows" in note for note in reading.notes) == (order != [0, 1, 2])


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Operation minutes", "9 8 7"),
        ("Machine Hours", "9 8 7"),
        ("Step (h)", "9 8 7"),
        ("Job position", "1 2 1"),
        ("Job name", "Bracket Bracket Bracket"),
        ("MachineName", "lathe lathe lathe"),
        ("Step name", "Weld Cut Weld"),
    ],
)
def test_a_column_with_a_similar_heading_takes_no_role(heading, cells):
    lines = SHOP.replace("job,step,machine", "Job No,Op,MachineID").splitlines()
    rows = map(",".join, zip([heading, *cells.split()], lines, strict=True))
    assert problem_to_data(read("\n".join(rows)).problem) == problem_to_data(read(SHOP).problem)


def test_order_beside_a_product_is_not_guessed():
    text = SHOP.replace("job,step", "Product,Order")
    with pytest.raises(InputError, match='"Order" and "Product" could be the job') as caught:
        read(text)
    assert "job" not in caught.value.columns
    assert read(text, columns={"job": "Product"}).columns["step"] == "Order"
    assert read(text.replace("A,2", "A,1")).columns["job"] == "Order"


@pytest.mark.parametrize(
    "text",
    [
        SHOP.replace("B,1", "A,,Total,3.5\nB,1") + "B,,Total,1250",
        SHOP.replace("B,1", "A Total,,,3.5\nB,1") + "B Total,,,1250\nGrand Total,,,1253.5",
        SHOP + "Total,,saw,1.5\nTotal,,drill,1252".replace(",,", ",all,"),
        SHOP.replace("A,2", '"""",2').replace("B,1,drill", "B,1,〃"),
    ],
)
def test_subtotals_and_ditto_marks_are_not_names(text):
    assert problem_to_data(read(text).problem) == problem_to_data(read(SHOP).problem)


def test_a_job_named_once_covers_the_rows_below():
    assert read(SHOP.replace("A,2", ",2")).problem.job.tolist() == [0, 0, 1]


def test_totals_are_skipped_but_a_stop_may_be_called_total():
    assert len(read(SHOP + "Total,,,1253.5").problem.job) == 3
    assert read(SHOP + "Total,1,saw,1.5\nTotal,2,drill,4").problem.job_names[2] == "Total"
    assert read(STOPS + "Total,1.5,6").problem.names == ("A", "B", "C")
    with_remarks = STOPS.replace("y", "y,remark") + "Total,2,2,"
    assert read(with_remarks).problem.names == ("A", "B", "C", "Total")


def test_what_is_left_out_is_said():
    reading = read("Round 4\nWho,lat,lng,due\nA,1,2,5\nB,3,4,5\n")
    assert reading.found == "A tour of 2 stops, read from a table of latitudes and longitudes."
    assert reading.notes == ("Skipped above the table: row 1.", 'Unused columns: "due".')
    assert reading.columns == {"name": "Who", "latitude": "lat", "longitude": "lng"}


def test_spellings_of_degrees():
    stops = read("name;lat;lon\nA;52.520;13,405\nB;33.5° S;W 70\nC;10°30'36\"N;-1°30'\n").problem
    assert stops.points.ravel().tolist() == pytest.approx([52.52, 13.405, -33.5, -70, 10.51, -1.5])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("from,A,B,C\nC,2,3,-\nA,-,1.5,2\nB,1.5,,3", "ABC"),
        (",A,B,C\nA\nB,1.5\nC,2,3", "ABC"),
        ("A,B,C\n0,1.5,2\n1.5,0,3\n2,3,0", "ABC"),
        ("A,B,C\n,1.5,2\n1.5,,3\n2,3,", "ABC"),
        ("Week 12, north, draft\n,A,B,C\nA,,1.5,2\nB,1.5,,3\nC,2,3,", "ABC"),
        ("A,B,C\nx,1.5,2\n1.5,x,3\n2,3,x", "ABC"),
        (",A,B,C\nA,0,1.5,2\nB,0,0,3\nC,0,0,0", "ABC"),
        (",A,B,C\nA,0,0:01:30,0:02\nB,0:01:30,0:00,0:03\nC,0:02,0:03,", "ABC"),
        (",1,2,3\n1,,1.5,2\n2,1.5,,3\n3,2,3,", "123"),
        ("from,5,8,7\n5,,1.5,2\n8,1.5,,3\n7,2,3,", "587"),
        ("0,1.5,2\n1.5,0,3\n2,3,0", "012"),
        ("0,1,2\n0,1.5,2\n1.5,0,3\n2,3,0", "012"),
        (",1,2,3\n1,0,1.5,2\n2,1.5,0,3\n3,2,3,0", "123"),
        (",0,1,2\n0,0,1.5,2\n1,1.5,0,3\n2,2,3,0", "012"),
        (",x,y,z\nx,0,1.5,2\ny,1.5,0,3\nz,2,3,0", "xyz"),
    ],
)
def test_forms_of_matrix(text, names):
    stops = read(text).problem
    assert stops.names == tuple(names)
    assert stops.matrix.tolist() == [[0, 1.5, 2], [1.5, 0, 3], [2, 3, 0]]


def test_stops_called_x_and_y_make_no_coordinates():
    rows = [",".join(str(abs(row - column)) for column in range(6)) for row in range(6)]
    assert read("\n".join(["U,V,W,X,Y,Z", *rows])).problem.names == tuple("UVWXYZ")


@pytest.mark.parametrize("header", ["x y", "lat lon"])
def test_two_columns_of_coordinates_are_no_job_shop(header):
    assert read(f"{header}\n52 13\n48 11\n").problem.points.tolist() == [[52, 13], [48, 11]]


def test_an_asymmetric_matrix_is_read_from_row_to_column():
    assert read(MATRIX.replace("C,2", "C,9")).problem.matrix[[0, 2], [2, 0]].tolist() == [2, 9]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n\n" + SHOP + "\nB,2,saw,\n", "Row 8: the duration is missing"),
        (SHOP + '"C\nD",1,saw,1\nB,2,,1\n', "Row 6: the machine is missing"),
        (SHOP + "A,1,saw,1\n", 'Row 5: job "A" already has a step "1", in row 2'),
        (SHOP + ",2,saw,1\n", "Row 5: the job is missing"),
        (SHOP + "B,last,saw,1\n", 'Row 5: the step "last"'),
        (SHOP + "B,2,saw,1,5\n", "Row 5: there are more cells than headings"),
        (SHOP + 'B,2,"saw,1\nB,3,saw,1', "Row 5: a quotation mark"),
        (SHOP + "B,2,saw,1e999\n", "Row 5.*larger than the limit"),
        (SHOP + "B,2,saw,5 min\n", "Row 2.*has no unit"),
        ("job,machine,hours,minutes\nA,saw,1,30", 'Both "minutes" and "hours"'),
        ("job,machine,duration\n", "no rows"),
        (STOPS + "A,5,5", 'Row 5: the name "A" belongs to another place in row 2'),
        ("name\tx\ty\nA\t1\t1\n\t3\t4", "Row 3: the name is missing"),
        ("name,lat,lon\nA,91,0\nB,0,0", "Row 2.*between -90 and 90"),
        ("name,x,y\nA,0,0", "at least 2"),
        ("lat,lon\n51,-1\n0,0\n52,0\n53,-2", "Row 3: latitude and longitude are both 0"),
        (SHOP + "B,2,-,1\n", 'Row 5: the machine "-" is only a placeholder'),
        (",5,8,7\n5,,3,9\n8,3,,4\n7,9,4,", "names of stops or distances"),
        ("-,5,8,7\n5,-,3,9\n8,3,-,4\n7,9,4,-", "names of stops or distances"),
        (MATRIX.replace("B,1.5", "B,"), 'Row 3: the distance to "A" is missing'),
        (MATRIX.replace("C,2", "C,-2"), "Row 4.*negative"),
        (MATRIX.replace("C,2,3,0\n", ""), 'square.*no row for "C"'),
    ],
)
def test_refusals_name_row_and_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_text_in_another_encoding_is_refused_with_the_remedy():
    with pytest.raises(InputError, match=r"Line 2.*CSV UTF-8"):
        read_problem(SHOP.replace("saw", "Säge").encode("cp1252"))


@pytest.mark.parametrize(
    ("header", "heading"), [("What;Where;How long\n", "How long"), ("", "Column C")]
)
def test_a_failed_mapping_can_be_put_right(header, heading):
    text = f"Week 1\n{header}A;saw;1,5\nB;saw;2\n"
    with pytest.raises(InputError, match="not recognised") as caught:
        read(text)
    found = caught.value.table.header
    assert found[2] == heading
    columns = dict(zip(("job", "machine", "duration"), found, strict=True))
    assert read(text, columns=columns).problem.duration.tolist() == [1.5, 2]


def test_a_mapping_overrides_only_what_it_names():
    reading = read(SHOP, columns={"duration": "step", "step": None})
    assert reading.problem.duration.tolist() == [1, 2, 1]
    for wrong in ({"due": "job"}, {"job": "absent"}, {"job": "job", "x": "step"}):
        with pytest.raises(InputError):
            read(SHOP, columns=wrong)


def test_an_edited_table_keeps_its_row_numbers():
    frame = read_problem(Path(__file__).parent / "inputs/orders-excel.csv").table.frame()
    frame.loc[7, "Duration"] = "-1"
    with pytest.raises(InputError, match="Row 7") as caught:
        read_problem(frame)
    assert caught.value.columns["job"] == "Order"
    frame.loc[7, "Duration"] = "4,5"
    assert read_problem(frame).problem.duration.tolist() == [2.25, 1.5, 4.5, 0.5, 1]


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
    frame = read_problem(source).table.frame()
    frame.loc[3, "duration"] = typed
    assert read_problem(frame).problem.duration.tolist() == [1.125, 2.5]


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
