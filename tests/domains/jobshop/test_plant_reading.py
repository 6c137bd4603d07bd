"""A plant's operations, jobs and progress, as planners in several countries write them down."""

import numpy as np
import pandas as pd
import pytest

from cigar_core.domains.kinds import read_problem
from cigar_core.library.memory_file import problem_from_data, problem_to_data
from cigar_core.library.solve_parts import pack_problem, unpack_problem
from cigar_core.tables.table import InputError, QuestionError
from tests.domains.jobshop.plant_files import FAMILIES, MONDAY, OPS, files, with_column
from tests.tables.files import answered, read, routes, workbook


def modes(shop):
    """As in `Saw 30 | Mill 45; Drill 5`."""
    found = [[] for _ in shop.job]
    for operation, machine, duration in zip(*shop.modes, strict=True):
        found[operation].append(f"{shop.machine_names[machine]} {duration:g}")
    return "; ".join(map(" | ".join, found))


@pytest.mark.parametrize(
    "cell",
    [
        "Saw 1, Saw 2",
        "Saw 1;Saw 2",
        "Saw 1 / Saw 2",
        "Saw 1|Saw 2",
        "Saw 1 or Saw 2",
        "Saw 1 oder 2",
        "Saw 1\nSaw 2",
        "Saw 1, Saw 2, saw 1,",
        "['Saw 1', 'Saw 2']",
    ],
)
def test_several_machines_in_a_cell(cell):
    assert modes(read(f'job,machine,time\nA,"{cell}",3').problem) == "Saw 1 3 | Saw 2 3"


@pytest.mark.parametrize(
    "text",
    [
        'job,machine,time\nA,"Haas (30), Mazak (45)",',
        'job,machine,time\nA,"Haas: 30; Mazak: 45",',
        'job,machine,time\nA,"Haas, Mazak","30, 45"',
        'job,machine,qty,min/pc\nA,"Haas, Mazak (4.5)",10,3',
        "job,machine,time,Alt. machine,Alt. time\nA,Haas,30,Mazak,45",
        "job,step,machine,time,Alternative\nA,1,Haas,30,\nA,1,Mazak,45,x",
        "Auftrag,AG,Maschine,Dauer,Option\nA,Fräsen,Haas,30,1\nA,Fräsen,Mazak,45,2",
        'job,eligible machines,time\nA,"Haas, Mazak (45)",30',
    ],
)
def test_alternatives_with_their_own_durations(text):
    assert modes(read(text).problem) == "Haas 30 | Mazak 45"


@pytest.mark.parametrize(
    ("text", "choice", "expected"),
    [
        ("job,step,machine,time\nA,2,c,1\nA,1,a,3\nA,1,b,4", "yes", "a 3 | b 4; c 1"),
        ("job,machine,time,Mode\nA,Saw,3,manual", "no", "Saw 3"),
        ("job,machine,time\nA,Cut/Bend,3", "any", "Cut 3 | Bend 3"),
        ('job,machine,time\nA,"Saw, large",3', "one", "Saw, large 3"),
        ("job,machine,time,Machine 2\nA,a,3,b\nA,b,1,", "yes", "a 3 | b 3; b 1"),
    ],
)
def test_alternatives_that_need_a_word_from_the_user(text, choice, expected):
    assert modes(answered(text, choice).problem) == expected


@pytest.mark.parametrize(
    "table",
    [
        "machine,group\nSaw 1,Saw\nSaw 2,Saw\nMill,\nOven,Heat",
        "Maschinengruppe;Maschine\nSaw;Saw 1\nSaw;Saw 2",
        'group,machines\nSaw,"Saw 1, Saw 2"',
        "Resource,Work center\nSaw 1,Saw\nSaw 2,Saw",
        "machine,count\nSaw,2\nMill,1",
    ],
)
def test_groups(table):
    shop = files(machines=table).problem
    assert modes(shop) == "Saw 1 30 | Saw 2 30; Mill 60; Mill 90; Saw 1 120 | Saw 2 120"
    assert shop.machine_names == ("Saw 1", "Saw 2", "Mill")


def test_a_name_that_looks_like_a_group_is_a_question():
    with pytest.raises(QuestionError, match=r'"Saw" is not in the list.*Saw 1, Saw 2'):
        files(machines="machine\nSaw 1\nSaw 2\nMill")


@pytest.mark.parametrize(
    ("cell", "minutes"),
    [
        *((cell, 2 * 1440 - 360) for cell in ("2027-01-12", "12.01.2027", "12.1.27", "20270112")),
        *((cell, 2 * 1440 - 360) for cell in ("12 Jan 2027", "January 12th, 2027", "12-Jan-27")),
        *((cell, 2 * 1440 - 360) for cell in ("Di, 12. Januar", "12 de enero de 2027", "Tuesday")),
        *(
            (cell, 2 * 1440 - 360)
            for cell in ("2027/01/12", "2027-01-12 00:00:00", "mar. 12 janv.")
        ),
        *((cell, 1440 + 510) for cell in ("2027-01-12 14:30", "2027-01-12T14:30:00+01:00")),
        *((cell, 1440 + 510) for cell in ("12.01.2027 14.30", "Jan 12, 2027 2:30 PM", "Tue 14:30")),
        *((cell, 1440 + 510) for cell in ("12 janvier 2027 à 14h30", "12.01.2027, 14:30 Uhr")),
        ("13/01/2027", 3 * 1440 - 360),
        ("1/13/27 12:00 AM", 2 * 1440 - 360),
        ("2027-01-12 00:00", 1080),
        ("14:00", 480),
        ("500", 500),
        ("-20", -20),
        ("2 h", 120),
        ("2 days", 2880),
    ],
)
def test_due_times(cell, minutes):
    shop = read(with_column("Due", f'"{cell}"', "", "", ""), start=MONDAY).problem
    np.testing.assert_array_equal(shop.due, [minutes, np.nan])
    assert (shop.goal, shop.release, shop.weight) == ("lateness", None, None)


@pytest.mark.parametrize(
    ("release", "due", "weight"),
    [
        ("Release date", "Customer due date", "Job weight"),
        ("Earliest start", "Required date", "Penalty"),
        ("Freigabe", "Liefertermin", "Gewichtung"),
        ("Disponible desde", "Fecha de entrega", "Peso"),
        ("Date de disponibilité", "Date d'échéance", "Poids"),
        ("ReadyTime", "DEADLINE", "weight"),
    ],
)
@pytest.mark.parametrize(
    "layout",
    [
        "job,machine,minutes,{}\nA,Saw,30,{}\nA,Mill,60,,,\nB,Saw,90,,,\nB,Mill,120,{}",
        "Job,M1,T1 (min),M2,T2 (min),{}\nA,Saw,30,Mill,60,{}\nB,Saw,90,Mill,120,{}",
        "Job,Route (min),{}\nA,Saw (30) > Mill (60),{}\nB,Saw (90) > Mill (120),{}",
        "Job,Saw (min),Mill (min),{}\nA,30,60,{}\nB,90,120,{}",
    ],
)
def test_a_jobs_rules_in_each_layout(layout, release, due, weight):
    text = layout.format(f"{release},{due},{weight}", "12.01.2027,13.01.2027,3", ",600,")
    reading = read(text, start=MONDAY)
    shop = reading.problem
    assert routes(shop) == "A: Saw 30, Mill 60; B: Saw 90, Mill 120"
    assert (*shop.release, *shop.due, *shop.weight) == (1080, 0, 3960, 600, 3, 1)
    assert (reading.not_modelled, shop.other_headings) == ([], None)


@pytest.mark.parametrize(
    "orders",
    [
        {"Orders": "Job,Due,Weight,Customer\nB,200,2,Bo\nA,100,1,Al"},
        {"Tabelle2": "Auftrag,Termin,Gewicht,Customer\nA,100,,Al\nB,200,2,Bo"},
    ],
)
def test_a_jobs_rules_on_a_sheet_of_orders(orders):
    shop = read(workbook(**orders, Ops=OPS)).problem
    assert (*shop.due, *shop.weight) == (100, 200, 1, 2)
    assert shop.other_columns([]) == {"Customer": ("Al", "Al", "Bo", "Bo")}


def test_orders_for_parts_bring_their_rules():
    reading = files(
        "Part,Machine,Min/pc\nP1,Saw,3\nP1,Mill,6\nP2,Mill,1",
        a="Order,Part,Qty,Due date,Due time,Status\n"
        "7,P1,10,12.01.2027,8:00,in progress\n8,P2,5,,,shipped\n9,P2,2,11.01.2027,,open",
        b="from,to,minutes\nP1,P2,15",
    )
    shop = reading.problem
    assert routes(shop) == "7: Saw 30, Mill 60; 9: Mill 2"
    assert (shop.due.tolist(), shop.fixed_start) == ([1560, 1080], None)
    assert (shop.family_names, shop.changeovers.tolist()) == (("P1", "P2"), [[-1, 0, 1, 15]])
    assert shop.other_columns([]) == {"Qty": ("10", "10", "2")}


@pytest.mark.parametrize(
    ("heading", "cells", "choice", "field", "expected"),
    [
        ("Due,Priority", ("9,1", "9,3"), "first", "weight", [3, 1]),
        ("Due,Prio", ("9,1", "9,3"), "last", "weight", [1, 3]),
        ("Due", ("01/02/2027", "01/01/2027"), "day-first", "due", [22 * 1440 - 360, -13320]),
        ("Due", ("01/02/2027", "01/01/2027"), "month-first", "due", [-11880, -13320]),
        ("Due", ("46398", "46398.5"), "dates", "due", [1080, 360]),
        ("Due", ("46398", "46399"), "numbers", "due", [46398, 46399]),
        ("Start date", ("2027-01-12", "60"), "release", "release", [1080, 60]),
        ("End", ("2027-01-11", "60"), "due", "due", [1080, 60]),
        ("Original due date", ("5", "60"), "due", "due", [5, 60]),
    ],
)
def test_questions_about_a_jobs_rules(heading, cells, choice, field, expected):
    text = f"job,machine,minutes,{heading}\nA,Saw,1,{cells[0]}\nB,Saw,2,{cells[1]}"
    assert getattr(answered(text, choice, start=MONDAY).problem, field).tolist() == expected


def test_other_dates_in_the_file_settle_day_and_month():
    text = with_column("Due", "02/01/2027", "", "", "")
    shop = files(text, downtime="machine,from,to\nSaw,01/13/2027,01/13/2027").problem
    assert (shop.due[0], shop.downtime.tolist()) == (22 * 1440 - 360, [[0, 2520, 3960]])


def test_priorities_in_words_need_no_question_and_kilograms_are_no_weight():
    text = with_column("Due,Weight (kg),Priority", "9,70,low", ",,", "9,5,High", ",,")
    assert read(text).problem.weight.tolist() == [1, 4]


def test_columns_that_are_no_rule_leave_a_classic_shop_as_it_was():
    text = with_column("Family,Weight,Delivery,Note", "x,2,UPS,=1+1", "x,2,,", "y,1,DHL,", "y,1,,é")
    shop = read(text).problem
    assert shop.digest() == read(OPS.replace("minutes", "time")).problem.digest()
    assert shop.other_headings == ("Family", "Weight", "Delivery", "Note")
    for stored in unpack_problem(pack_problem(shop)), problem_from_data(problem_to_data(shop)):
        assert stored.other_columns([])["Note"] == ("=1+1", "", "", "é")


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Status,Fixed start", ("Done,", "In progress,-20", "open,", ",")),
        ("Zustand,Ist-Start", ("erledigt,", "läuft,11.01.2027 05:40", "geplant,", ",")),
        ("Done,Start,Locked", ("x,,", ",-20,yes", "no,500,no", ",,")),
        ("State,Start,End", ("finished,-50,-20", "started,-20,40", "new,0,9", "new,9,19")),
    ],
)
def test_done_work_is_dropped_and_running_work_fixed(heading, cells):
    text = with_column("Due", "99", "", "", "", table=with_column(heading, *cells))
    shop = read(text, start=MONDAY).problem
    assert routes(shop) == "A: Mill 60; B: Mill 90, Saw 120"
    np.testing.assert_array_equal(shop.fixed_start, [-20, np.nan, np.nan])
    assert (shop.due[0], shop.other_headings) == (99, None)


def test_running_work_that_should_have_ended_is_named():
    reading = read(with_column("Status,Fixed start", "running,-31", ",", "running,-31", ","))
    assert [sentence.split(":")[0] for sentence in reading.not_modelled] == ["Row 2"]


def test_running_work_with_the_time_that_is_left():
    shop = read(with_column("Status,Remaining", ",", ",", "running,0.25 h", ",")).problem
    assert (shop.duration[2], shop.fixed_start[2]) == (15, 0)


@pytest.mark.parametrize(
    ("cells", "choice", "expected"),
    [
        (("QA", "", "", ""), "done", "A: Mill 60; B: Mill 90, Saw 120"),
        (("", "", "", "running"), "done", "A: Saw 30, Mill 60; B: Saw 120"),
        (("started", "started", "done", "done"), "job", "A: Saw 30, Mill 60"),
    ],
)
def test_questions_about_progress(cells, choice, expected):
    assert routes(answered(with_column("Status", *cells), choice).problem) == expected


def test_the_objective_is_kept_only_where_it_is_not_the_default():
    text = with_column("Due", "9", "", "", "")
    assert read(text, objective="makespan").problem.chosen_goal == "makespan"
    assert read(text, objective="lateness").problem.digest() == read(text).problem.digest()
    with pytest.raises(InputError, match="Lateness needs due times"):
        read(OPS, objective="lateness")
    with pytest.raises(InputError, match="takes no start"):
        read("x,y\n0,0\n3,4", start=MONDAY)


def test_the_tables_may_come_in_any_order_and_as_data_frames():
    downtime = pd.DataFrame({"machine": ["Saw"], "from": [pd.Timestamp(MONDAY)], "to": [60]})
    tables = b"from,to,minutes\nRed,Blue,5\nBlue,Red,5", downtime, FAMILIES.encode()
    shop = read_problem(*tables, start=MONDAY).problem
    assert (shop.downtime.tolist(), len(shop.changeovers)) == ([[0, 0, 60]], 2)


@pytest.mark.parametrize(
    ("operations", "tables", "message"),
    [
        (with_column("Fixed start", "", "100", "150", ""), {}, "Rows 3, 4: .*overlap"),
        (with_column("Fixed start", "", "10", "", ""), {}, "Rows 2, 3: .*earlier steps"),
        (
            with_column("Fixed start", "0", "", "", ""),
            {"down": "machine,from,to\nMill,0,5\nSaw,10,20"},
            r'Row 2: .*in a downtime \(row 3 of "down"\)',
        ),
        (OPS, {"shifts": "day,from,to,machine\nMon,6,14,Saw"}, "Rows 3, 4: machine 'Mill' has no"),
        ('job,machine,time,status\nA,"M1, M2",3,running', {}, "Row 2.*needs one machine"),
        ("job,machine,time\nA,M1 + M2,3", {}, "Row 2.*at once"),
        (with_column("Status", *["done"] * 4), {}, "nothing to plan"),
        (with_column("Due", "", "31.02.2027", "", ""), {}, "Row 3.*no day of the calendar"),
        (
            with_column("Due", "", "", "week 3", ""),
            {},
            'Row 4: the due time "week 3" is not a date',
        ),
        (with_column("Due", "5", "6", "", ""), {}, 'Row 2: the rows of job "A" differ in "Due"'),
        (with_column("Due,Weight", "5,-1", ",", ",", ","), {}, "Row 2.*negative"),
        (OPS, {"down": "machine,from,to\nSaw,20,10"}, 'Row 2 of "down".*ends before'),
        (OPS, {"down": "machine,from,to\nSaw,20,"}, 'Row 2 of "down".*no end'),
        (OPS, {"down": "machine,from,to\nSwa,1,2"}, 'Row 2 of "down".*called "Swa"'),
        (
            OPS,
            {"down": "machine,from,to\nSaw,2027-01-11 22:00,2027-01-12"},
            "begins, or when it ends",
        ),
        (OPS, {"shifts": "day,from,to\nMon-Fry,6,14"}, 'Row 2 of "shifts": the day "Mon-Fry"'),
        (OPS, {"shifts": "day,from,to\nMon,6,late"}, 'Row 2 of "shifts": the hour "late"'),
        (OPS, {"shifts": "shift,from,to\nEarly,6,14"}, "name no days"),
        (OPS, {"shifts": "crew,size\nEarly,6"}, "needs the columns day, from and to"),
        (OPS, {"x": "machine,date,from,to\nSaw,2027-01-11,6,14"}, "or stand still"),
        (OPS, {"setups": "from,to,time\nRed,Blue,5"}, "Add a column of families"),
        (FAMILIES, {"setups": "from,to,time\nRed,Blue,5\nRed,Blue,6"}, "Row 3.*already listed"),
        ("job,machine,x\nA,Saw,3", {"down": "machine,from,to\nSaw,1,2"}, "as the duration"),
        (OPS, {"orders": "job,due\nA,5\nC,6"}, 'Row 3 of "orders": "C" has no route'),
    ],
)
def test_refusals_name_the_rows(operations, tables, message):
    with pytest.raises(InputError, match=message):
        files(operations, **tables)


def test_too_many_choices_are_refused_before_they_are_listed():
    operations = "job,machine,time\n" + "".join(f"{n},Any,1\n" for n in range(5000))
    with pytest.raises(InputError, match="limit is 400,000"):
        files(operations, machines="machine,count\nAny,100")


@pytest.mark.parametrize(
    "column",
    [
        ("Part weight", "12.5", "12.5", "340", "340"),
        ("State", "TX", "TX", "CA", "CA"),
        ("Required", "12", "12", "50", "50"),
        ("Started", "1", "0", "0", "0"),
    ],
)
def test_columns_that_only_sound_like_rules_are_never_taken_in_silence(column):
    try:
        shop = files(with_column(*column)).problem
    except QuestionError as question:
        shop = files(with_column(*column), answers={question.key: "none"}).problem
    assert all(rule is None for rule in (shop.weight, shop.due, shop.fixed_start))
