"""Cells that once gave a wrong plan without a word."""

from datetime import date, datetime

import pandas as pd
import pytest

from cigar_core.domains.jobshop.kind import JOB_SHOP
from cigar_core.planning.solving import Limits, solve
from cigar_core.tables.table import QuestionError
from tests.tables.files import answered, read, routes, workbook

START = "2027-01-11 06:00"


def timed(heading, durations):
    rows = (f"J{n},Saw,{cell}" for n, cell in enumerate(durations.split()))
    return "\n".join([f"Job,Machine,{heading}", *rows])


@pytest.mark.parametrize("save", [str, lambda text: workbook(Jobs=text)])
@pytest.mark.parametrize(
    ("heading", "durations", "minutes"),
    [
        ("Hours", "1.30 0.45 2.00", [90, 45, 120]),
        ("Duration", "1.15 0.20", [75, 20]),
        ("Hours", "1.30 2", [90, 120]),
        ("Duration (hh.mm)", "1.07 0.50", [67, 50]),
        ("Hours", " ".join(f"1.{n}" for n in range(11, 59, 4)), list(range(71, 119, 4))),
    ],
)
def test_hours_and_minutes_with_a_point_are_asked(save, heading, durations, minutes):
    file = save(timed(heading, durations))
    shop = answered(file, "minutes").problem
    assert shop.unit == "hours"
    assert 60 * shop.duration == pytest.approx(minutes)
    assert list(answered(file, "decimal").problem.duration) == list(map(float, durations.split()))


@pytest.mark.parametrize(
    ("heading", "durations"),
    [
        ("Hours", "1.5 0.25 2"),
        ("Hours", "1.50 0.25 2.00"),
        ("Hours", "1.30 0.45 0.75"),
        ("Hours", "1.3 0.4 2.1"),
        ("Minutes", "1.30 0.45"),
    ],
)
def test_plain_decimals_are_not_asked(heading, durations):
    shop = read(timed(heading, durations)).problem
    assert list(shop.duration) == list(map(float, durations.split()))


def test_the_answer_about_hours_and_minutes_holds_for_due_times_too():
    file = "Job,Machine,Hours,Due\nA,Saw,1.30,4.2\nB,Saw,0.45,6"
    assert 60 * answered(file, "minutes").problem.due == pytest.approx([260, 360])


@pytest.mark.parametrize(
    ("header", "size"),
    [
        ("x (km),y (m)", 0.001),
        ("X [mm],Y [cm]", 10),
        ("x (in),y (ft)", 12),
        ("x,y\n,(m),(km)", 1000),
        ("x (m),y (metres)", 1),
        ("x,y (km)", 1),
    ],
)
def test_y_is_turned_into_the_unit_of_x(header, size):
    reading = read(f"Stop,{header}\nA,0,0\nB,3,0\nC,3,4000")
    assert reading.problem.points.ravel() == pytest.approx([0, 0, 3, 0, 3, 4000 * size])
    assert any("units of x and y differ" in note for note in reading.notes) == (size != 1)


@pytest.mark.parametrize(("cells", "each"), [("C2:C3", "30, Mill 30"), ("D2:D3", "35, Mill 25")])
def test_a_time_in_a_merged_cell_is_asked(cells, each):
    setup = cells[0] == "D"
    rows = [["Job", "Machine", "Run time", "Setup"], ["A", "Saw", 30, 5], ["A", "Mill", 20, 5]]
    file = workbook(
        lambda book: book["Jobs"].merge_cells(cells), Jobs=[row[: 3 + setup] for row in rows]
    )
    with pytest.raises(QuestionError, match=r"Row 3 shares the time .* merged cell"):
        read(file)
    assert routes(answered(file, "each").problem) == f"A: Saw {each}"


def due(*times):
    rows = ([f"J{n}", "Saw", 30, time] for n, time in enumerate(times))
    return [["Job", "Machine", "Minutes", "Due"], *rows]


@pytest.mark.parametrize(
    "save", [lambda rows: workbook(Jobs=rows), lambda rows: pd.DataFrame(rows[1:], columns=rows[0])]
)
def test_a_due_time_of_midnight_among_others_with_hours_is_asked(save):
    file = save(due(datetime(2027, 1, 11, 14), datetime(2027, 1, 12)))
    assert list(answered(file, "begins", start=START).problem.due / 60) == [8, 18]
    assert list(answered(file, "ends", start=START).problem.due / 60) == [8, 42]


def test_a_cell_formatted_as_a_date_ends_with_its_day_unless_that_format_hides_hours():
    def as_dates(book):
        for cell in book["Jobs"]["D"]:
            cell.number_format = "yyyy-mm-dd"

    rows = due(datetime(2027, 1, 11, 14), date(2027, 1, 12))
    assert list(read(workbook(Jobs=rows), start=START).problem.due / 60) == [8, 42]
    hidden = workbook(as_dates, Jobs=rows)
    assert list(answered(hidden, "begins", start=START).problem.due / 60) == [8, 18]


def test_due_dates_alone_end_with_their_day():
    file = workbook(Jobs=due(date(2027, 1, 11), datetime(2027, 1, 12), date(9999, 12, 31)))
    assert list(read(file, start=START).problem.due[:2] / 60) == [18, 42]


def test_a_plan_is_read_back_without_these_questions():
    file = "Job,Machine,Hours,Due\nA,Saw,1.30,2027-01-11 14:00\nB,Saw,0.45,2027-01-12"
    shop = answered(file, "decimal", start=START).problem
    plan = solve(JOB_SHOP, shop, Limits(evaluations=1)).plan
    again = read(JOB_SHOP.file(plan, ".xlsx")).problem
    assert (list(again.duration), list(again.due)) == ([1.3, 0.45], [8, 42])
