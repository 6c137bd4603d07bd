import pytest

from cigar_core.domains.kinds import read_problem
from cigar_core.tables.table import InputError

SHOP = "job,step,machine,duration\nA,1,saw,1.5\nA,2,drill,2\nB,1,drill,1250\n"


def read(text, **options):
    return read_problem(text.encode(), **options)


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
    assert reading.problem.operations() == read(SHOP).problem.operations()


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
        ("2.0 1.2 1.5", [1, 2, 0]),
        ("1.0 1.25 1.5", [0, 1, 2]),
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
    assert read("\n".join(rows)).problem.operations() == read(SHOP).problem.operations()


def test_order_beside_a_product_is_not_guessed():
    text = SHOP.replace("job,step", "Product,Order")
    with pytest.raises(InputError, match="Which column is the job") as caught:
        read(text)
    assert "job" not in caught.value.reading.table.columns
    assert read(text, columns={"job": "Product"}).table.columns["step"] == "Order"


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
    assert read(text).problem.operations() == read(SHOP).problem.operations()


def test_a_job_named_once_covers_the_rows_below():
    assert read(SHOP.replace("A,2", ",2")).problem.job.tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n\n" + SHOP + "\nB,2,saw,\n", "Row 8: the duration is missing"),
        (SHOP + '"C\nD",1,saw,1\nB,2,,1\n', "Row 6: the machine is missing"),
        (SHOP + "A,1,saw,1\n", 'Row 5: its job already has a step "1"'),
        (SHOP + ",2,saw,1\n", "Row 5: the job is missing"),
        (SHOP + "B,last,saw,1\n", 'Row 5: the step "last"'),
        (SHOP + "B,2,saw,1,5\n", "Row 5: there are more cells than headings"),
        (SHOP + 'B,2,"saw,1\nB,3,saw,1', "Row 5: a quotation mark"),
        (SHOP + "B,2,saw,1e999\n", "Row 5.*larger than the limit"),
        (SHOP + "B,2,saw,5 min\n", "Row 5.*has a unit"),
        ("job,machine,hours,minutes\nA,saw,1,30", "Which column is the duration"),
        ("job,machine,duration\n", "no rows"),
        (SHOP + "B,2,-,1\n", 'Row 5: the machine "-" is only a placeholder'),
    ],
)
def test_refusals_name_row_and_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)
