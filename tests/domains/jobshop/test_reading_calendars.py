"""A plant's start, shifts and downtime, as planners write them down."""

from datetime import date, datetime, time, timedelta

import pytest

from cigar_core.tables.table import QuestionError, StartNeededError
from tests.domains.jobshop.plant_files import MONDAY, OPS, files, with_column
from tests.tables.files import answered, read, workbook


@pytest.mark.parametrize(
    "tables",
    [
        {"x": "machine,from,to\nMill,120,240\nSaw,-50,-10"},
        {"x": "Maschine;Von;Bis;Grund\nmill;11.01.2027 08:00;11.01.2027 10:00;Öl"},
        {"x": "Resource,Start (h),End (h)\nMill,2,4"},
        {"x": "Machine,Start,Duration (h)\nMill,2027-01-11 08:00,2"},
        {"Maintenance": "Machine,Date,From,To,Task\nMill,11 Jan 2027,8:00,10am,Oil"},
        {
            "Machine downtime": "Machine,Start date,Start time,End date,End time\n"
            "Mill,11.1.27,8:00,11.1.27,10:00"
        },
        {"Paradas": "Máquina,Desde,Hasta\nMill,8:00,10:00"},
    ],
)
def test_downtime(tables):
    assert files(**tables).problem.downtime.tolist() == [[1, 120, 240]]


def test_downtime_of_whole_days_and_of_all_machines():
    table = "machine,from,to\nall,2027-01-12,2027-01-13\nSaw,2027-01-11,"
    expected = [[0, 1080, 3960], [1, 1080, 3960], [0, -360, 1080]]
    assert files(downtime=table).problem.downtime.tolist() == expected


def shifts(shop):
    return [tuple(map(int, row)) for row in shop.shifts]


@pytest.mark.parametrize(
    "table",
    [
        "day,from,to\nMon-Fri,06:00,14:30",
        "Tag;Von;Bis\nMo - Fr;6.00;14.30",
        "Wochentag;Beginn;Ende\nMontag bis Freitag;6 Uhr;14:30 Uhr",
        "Día,Desde,Hasta\nL-V,6,14.5",
        "Días,Inicio,Fin\nde lunes a viernes,0600,1430",
        "Jour,Début,Fin\nlun.-ven.,6h,14h30",
        "Dia,Início,Fim\nsegunda-feira a sexta-feira,6:00:00,14:30:00",
        'Shift,Days,Start time,End time\nEarly,"Mon, Tues, Wed/Thurs & Fri",6 AM,2:30 p.m.',
        "Days,Hours\nweekdays,6:00-14:30",
        "Machine,Mon,Tue,Wed,Thu,Fri\nall" + ",06:00–14:30" * 5,
        "Shift,From,To,Mon,Tue,Wed,Thu,Fri,Sat\nEarly,0.25,14:30,x,x,x,x,x,",
    ],
)
@pytest.mark.parametrize("name", ["shifts", "x"])
def test_shifts(table, name):
    assert shifts(files(**{name: table}).problem) == [(-1, day, 360, 870) for day in range(5)]


def test_nights_breaks_holidays_and_a_machines_own_shifts():
    table = (
        "day,from,to,machine,break from,break to\nSun-Mon,22:00,06:00,,02:00,02:30\n"
        "Sat,0:00,23:59,Mill,,\n2027-01-17,closed,,,,\n19.01.2027 - 20.01.2027,8,12,Saw,,"
    )
    day = date(2027, 1, 17).toordinal()
    tables = {"shifts": table, "holidays": "25.01.2027,Fair"}
    with pytest.raises(QuestionError, match="Mill") as asked:
        files(**tables)
    assert shifts(files(**tables, answers={asked.value.key: "only"}).problem) == [
        *((-1, weekday, *span) for weekday in (0, 6) for span in ((1320, 1560), (1590, 1800))),
        (-1, day, 0, 0),
        (-1, day + 8, 0, 0),
        (0, day + 2, 480, 720),
        (0, day + 3, 480, 720),
        (1, 5, 0, 1440),
    ]


def test_a_workbook_with_real_dates_and_times_and_its_start_in_a_cell():
    start = datetime(2027, 1, 11, 6)
    data = workbook(
        Plan=[
            ["Week 2"],
            ["Plan start:", start],
            ["Job", "Machine", "Hours", "Due", "Fixed start"],
            ["A", "Saw", 2, date(2027, 1, 12), start + timedelta(minutes=30)],
            ["B", "Saw", 1, start + timedelta(hours=7), None],
        ],
        Calendar=[
            ["Day", "From", "To"],
            ["Mon", time(6), timedelta(1)],
            [start.date() + timedelta(1), time(0), time(8)],
        ],
    )
    shop = read(data).problem
    assert (shop.start, shop.unit, shop.due.tolist()) == ("2027-01-11T06:00:00", "hours", [42, 7])
    assert (shop.fixed_start[0], shop.other_headings) == (0.5, None)
    assert shifts(shop) == [(-1, 0, 360, 1440), (-1, start.toordinal() + 1, 0, 480)]
    assert read(data, start=start - timedelta(hours=1)).problem.due.tolist() == [43, 8]


@pytest.mark.parametrize(
    "settings",
    [
        "Setting,Value\nStart,2027-01-11 06:00\nUnit,hours",
        "Planbeginn: 11.01.2027 6:00\nEinheit: Std",
    ],
)
def test_start_and_unit_on_a_sheet_of_settings(settings):
    reading = read(workbook(Ops=OPS.replace("minutes", "time"), Setup=settings))
    assert (reading.problem.start, reading.problem.unit) == ("2027-01-11T06:00:00", "hours")


def test_dates_need_a_start_and_a_unit():
    text = with_column("Due", "2027-01-12", "", "", "").replace("minutes", "time")
    with pytest.raises(StartNeededError, match="Row 2 has a date"):
        read(text)
    with pytest.raises(StartNeededError, match='"soon" is not a date'):
        read(text, start="soon")
    assert answered(text, "hours", start=MONDAY).problem.due[0] == 42


@pytest.mark.parametrize(("choice", "days"), [("also", 6), ("only", 1)])
def test_a_machines_saturday_shift_may_be_overtime(choice, days):
    shifts = "day,from,to,machine\nMon-Fri,06:00,14:00,\nSat,06:00,12:00,Saw"
    with pytest.raises(QuestionError) as asked:
        files(shifts=shifts)
    shop = files(shifts=shifts, answers={asked.value.key: choice}).problem
    assert (shop.shifts[:, 0] == 0).sum() == days


@pytest.mark.parametrize(("choice", "until"), [("begins", 2520), ("ends", 3960)])
def test_a_downtime_to_midnight_beside_others_with_hours_is_a_question(choice, until):
    table = "machine,from,to\nSaw,2027-01-12,2027-01-13\nMill,2027-01-12 08:00,2027-01-12 09:00"
    shop = files(downtime=table, answers={"midnight": choice}).problem
    assert shop.downtime[0].tolist() == [0, 1080, until]
