"""Tables of a shop that are refused, raise a question, or say more than is planned."""

import pytest

from cigar_core.tables.table import InputError
from tests.domains.jobshop.test_layouts import FLOW, ROUTINGS, ROWS, SHOP, rows
from tests.tables.files import answered, read, routes, workbook


@pytest.mark.parametrize(
    ("source", "choice", "expected"),
    [
        (rows("job,machine,qty,run time", "10,3", "10,6", "5,18", "5,24"), "piece", SHOP),
        (rows("job,machine,qty,minutes", "10,30", "10,60", "5,90", "5,120"), "batch", SHOP),
        (rows("job,machine,setup,duration", "5,25", "0,60", "0,90", "20,100"), "extra", SHOP),
        (rows("job,machine,setup,duration", "5,30", "0,60", "0,90", "20,120"), "included", SHOP),
        (rows("job,machine,time", "30", "1 h", "90", "120"), "minutes", SHOP),
        (rows("job,machine,time", "0.5", "60 min", "1.5", "2"), "hours", SHOP),
        (rows("job,machine,time", "30 min", "1 h", "90 min", "0.25 d"), "8", SHOP),
        (rows("job,machine,minutes", "30", "1:00", "1:30", "120"), "hours", SHOP),
        (rows("job,machine,hours,minutes", "0.5,30", "1,60", "1.5,90", "2,120"), "minutes", SHOP),
        (rows("job,machine,curing time", "30", "60", "90", "120"), "curing time", SHOP),
        (rows("job,machine,time", "30", "60", "90", "120.000"), "decimal", SHOP),
        ("job,machine,time\nA,Saw,30\nB,Saw,90\nA,Mill,60\nB,Mill,120", "rows", FLOW),
        ("Widget,Bay,Yard\nA,30,60", "jobs", "A: Bay 30, Yard 60"),
        ("Widget,A,B\nBay,30,60", "machines", "A: Bay 30; B: Bay 60"),
        ("Job,Op 1,Op 2\nA,30,60", "machines", "A: Op 1 30, Op 2 60"),
        ("Job,Route\nA,Saw 1 > Mill 2", "times", "A: Saw 1, Mill 2"),
        ("job,machine,time\nA,Cut/Bend,3", "one", "A: Cut/Bend 3"),
        (
            "job,machine,time\nA,Lathe,1\nB,Lahte,2\nC,Lathe,3",
            "same",
            "A: Lathe 1; B: Lathe 2; C: Lathe 3",
        ),
        ("job,machine,time\nA,M1,1\nB,M01,2\nC,M1,3", "different", "A: M1 1; B: M01 2; C: M1 3"),
        (
            "Job,Route\nA,WC-10 > WC-20\nB,WC-20 > WC-10",
            "times",
            "A: WC 10, WC 20; B: WC 20, WC 10",
        ),
        (rows("job,machine,time,total time", "30,90", "60,90", "90,210", "120,210"), "time", SHOP),
        ("job,machine,time\nA,Säge,1\nB,Saege,2", "same", "A: Säge 1; B: Säge 2"),
        ("job,step,machine,time\nA,1.11,a,1\nA,1.9,b,2\nA,1.2,c,3", "outline", "A: c 3, b 2, a 1"),
        ("job,step,machine,time\nA,1.11,a,1\nA,1.9,b,2\nA,1.2,c,3", "decimal", "A: a 1, c 3, b 2"),
        (
            "order,part,machine,time\n7,X,a,1\n7,X,b,2\n7,Y,a,3",
            "several",
            "7 / X: a 1, b 2; 7 / Y: a 3",
        ),
        (
            workbook(R=ROUTINGS.replace("Min/pc", "Duration"), O="Order,Part,Qty\nA,P1,10\nB,P2,5"),
            "piece",
            SHOP,
        ),
        (workbook(R=ROUTINGS, List="Part,Qty\nP1,10"), "yes", "P1: Saw 30, Mill 60"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "workbook",
)
def test_questions(source, choice, expected):
    assert routes(answered(source, choice).problem) == expected


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("job,step,machine,time\nA,1,Saw,3\nA,1,Mill,4", "Row 3.*are alternatives"),
        ("M1,M2,M3\n3,4,5\n6,7,8", "No column names the jobs"),
        ("Machine,Job,Foo,Bar\nSaw,A,1,2\nMill,B,3,4", "recognised as the duration"),
        ("Job,Machine,Run (pcs/h),Qty\nA,Saw,30,60", "recognised as the duration"),
        ("a," * 20_000, "too large"),
        ("Job,Operation,M1,M2\nA,1,3,4\nA,2,5,", "recognised"),
        ("job,machine,time,unit\nA,Saw,3,h\nB,Saw,1,shift", 'Row 3: the unit "shift"'),
        ("job,machine,time\nA,#N/A,3", "Row 2.*spreadsheet error"),
        ("job,machine,time\n#BEZUG!,Saw,3", "Row 2.*spreadsheet error"),
        ("job,machine,cycle,qty\nA,Saw,3,", "Row 2: the quantity is missing"),
        ("Job,Saw,Mill\nA,3,4\nB,soon,5\nC,1,2", 'Row 3: the duration "soon"'),
        ("Job,Saw,Mill,Drill\nA,3,4,tbd\nB,1,5,tbd\nC,1,2,3", 'Row 2: the duration "tbd"'),
        ("Job,M1,T1,M2,T2\nA,Saw,3,Mill,\nB,Saw,1,Mill,2", "Row 2: the duration is missing"),
        ("Job,Route\nA,Saw (3) > Mill\nB,Saw (1) > Mill (2)", "Row 2: the duration is missing"),
        ("Job,Route,Times\nA,Saw > Mill,3", "Row 2.*as many times"),
        (workbook(R=ROUTINGS, Orders="Order,Part,Qty\nA,P1,1\nB,P9,1"), 'Row 3.*"P9" has no route'),
        (workbook(S="Job,Machine,Time,,\nA,Saw,3,Mill,4\nB,Mill,1,Saw,2"), "Row 2.*more cells"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "workbook",
)
def test_refusals(source, message):
    with pytest.raises(InputError, match=message):
        read(source)


@pytest.mark.parametrize(
    ("heading", "meaning"),
    [
        ("Changeover time", "a table of their own"),
        ("Capacity", "one operation at a time"),
        ("Predecessor", "a job's own steps"),
        ("Queue time", "at once"),
    ],
)
def test_columns_that_are_not_modelled_are_named(heading, meaning):
    reading = read(rows(f"job,machine,time,Colour,{heading}", *["1,red,5"] * 4))
    [sentence] = reading.not_modelled
    assert heading in sentence
    assert meaning in sentence


def test_sheets_that_are_not_modelled_are_named():
    data = workbook(Ops="Job,Step,Machine,Time" + ROWS, Jobs="Job,Tool\nA,9", Crew="name\nJo")
    assert [sentence.split(":")[0] for sentence in read(data).not_modelled] == ['"Tool", "Crew"']


@pytest.mark.parametrize(
    "text",
    [
        "Job,Saw,Mill\nA,3,5\nB,4,6\nLoad,7,11",
        "Job,Saw,Mill,All work\nA,3,5,8\nB,4,6,10",
        "S.No,Job,Saw,Mill\n1,A,3,5\n2,B,4,6",
        "Teil,#,Saw,Mill\nA,1,3,5\nB,2,4,6",
        "Job,Saw,Mill,Queue length\nA,3,5,20\nB,4,6,30",
        "Job,Saw,Mill,Unit price\nA,3,5,20\nB,4,6,30",
    ],
)
def test_numbers_that_may_be_no_work_are_a_question(text):
    assert routes(answered(text, "no").problem) == "A: Saw 3, Mill 5; B: Saw 4, Mill 6"
    assert len(answered(text, "yes").problem.job) == 6


def test_names_that_could_be_of_jobs_or_of_machines_are_a_question():
    shop = answered("Part,Haas,Mazak\nM8 bolt,3,5\nM10 bolt,4,6", "jobs").problem
    assert shop.machine_names == ("Haas", "Mazak")


def test_the_lower_of_two_tables_is_not_taken_alone():
    with pytest.raises(InputError, match="Row 6: a table begins below"):
        read("Job,M1,M2\nA,3,4\nB,5,6\n\nMachine order\nJob,M1,M2\nA,1,2\nB,2,1")


@pytest.mark.parametrize("form", ["mm:ss", "min:sec"])
def test_minutes_and_seconds_are_not_taken_for_hours(form):
    reading = answered(f"Job,Machine,Time ({form})\nA,Saw,01:30", "minutes")
    assert (reading.problem.duration.tolist(), reading.unit) == ([90], "seconds")
