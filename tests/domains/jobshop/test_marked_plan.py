"""A plan's workbook, as a foreman gets it and as tomorrow's input."""

import io
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pytest
from openpyxl import load_workbook

from cigar_core.domains.jobshop.downloads import schedule_xlsx
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.tables.table import QuestionError
from harness.plants import tiny_plant
from tests.tables.files import read, routes, workbook

START = datetime(2027, 1, 11, 6)
ODD_NAMES = ["Saw, large", 'Cut/Bend 12"', "Shifts", "M1", "M01", "all", "Mill (2)", "=A", "007"]


def any_plan(shop, rng):
    """Not a feasible one: what is read back must not depend on the decisions."""
    modes = rng.permutation(len(shop.modes.operation))
    machine = np.empty(len(shop.job))
    machine[shop.modes.operation[modes]] = shop.modes.machine[modes]
    starts = np.arange(len(shop.job)) * 100.0
    return Schedule(shop, starts if shop.alternatives is None else np.append(starts, machine))


def rules(shop):
    """What a shop means, whatever the order of its lists."""
    machine, family = (*shop.machine_names, "every"), (*(shop.family_names or ()), None)

    def named(rows, *names):
        rows = [] if rows is None else rows.round(6).tolist()
        return {
            (*(n[int(one)] for n, one in zip(names, row, strict=False)), *row[len(names) :])
            for row in rows
        }

    used = {family[one] for one in shop.families}
    times = (
        shop.job_release,
        shop.job_due,
        shop.job_weight,
        np.where(shop.is_fixed, shop.fixed_start, 0),
    )
    return {
        "steps": [row[:2] for row in shop.operations()],
        "modes": named(np.column_stack(shop.modes), range(len(shop.job)), machine),
        "times": [one.round(6).tolist() for one in times],
        "families": [family[one] for one in shop.families],
        "changeovers": {
            row for row in named(shop.changeovers, machine, family, family) if used >= set(row[1:3])
        },
        "downtime": named(shop.downtime, machine),
        "shifts": named(shop.shifts, machine),
        "rest": (shop.start, shop.unit, shop.goal, shop.other_columns([])),
    }


@pytest.mark.parametrize("seed", range(12))
def test_an_unmarked_plan_reads_back_as_the_same_shop(seed):
    rng = np.random.default_rng(seed)
    shop = tiny_plant(rng, jobs=6)
    count, midnight = len(shop.job), 1080
    shop.due[0], shop.due[1], shop.family[-1] = midnight, np.nan, len(shop.family_names)
    shop.alternatives[0, 2] = 1.125
    shop = replace(
        shop,
        machine_names=tuple(rng.choice(ODD_NAMES, 4, replace=False).tolist())
        if seed % 2
        else shop.machine_names,
        downtime=np.vstack([shop.downtime, [0, midnight - 60, midnight]]),
        other_headings=("Due date", "Total time", "Job No."),
        other_cells=(*["2027-03-04"] * count, *map(str, range(count)), *["007", ""] * count)[
            : 3 * count
        ],
        chosen_goal=None if seed % 3 else "makespan",
    )
    if seed % 4 == 3:
        shop = replace(shop, start=None, shifts=None, unit=None if seed == 3 else "hours")
    reading = read(schedule_xlsx(any_plan(shop, rng)))
    assert rules(reading.problem) == rules(shop)
    again = read(schedule_xlsx(any_plan(reading.problem, rng))).problem
    assert again.values() == reading.problem.values()


def test_a_classic_plan_reads_back_with_no_rules_even_if_it_was_sorted():
    shop = read("job,step,machine,time\nA,Cut,Saw,3\nA,Bore,Mill,2\nB,Cut,Saw,1").problem
    rows = list(opened(Schedule(shop, np.array([1.0, 4, 0])))["Plan"].values)
    reading = read(workbook(Plan=[rows[0], *reversed(rows[1:])]))
    assert (reading.problem.digest(), reading.not_modelled) == (shop.digest(), [])


def opened(plan):
    return load_workbook(io.BytesIO(schedule_xlsx(plan)))


def todays_plan(**options):
    text = "job,step,machine,minutes,due,Drawing\nA,10,Saw,30,900,007\n"
    text += 'A,20,"M1, M2",60,,\nB,10,Saw,45,60,12'
    shop: Shop = read(text, **options).problem
    return Schedule(shop, np.array([0.0, 30, 30, 0, 2, 0]))


def marked(plan, start=None, **columns):
    book = opened(plan)
    headings = [cell.value for cell in book["Plan"][1]]
    for heading, cells in columns.items():
        for row, cell in enumerate(cells, 2):
            book["Plan"].cell(row, headings.index(heading) + 1, cell)
    if start:
        book["Next plan"]["B2"] = start
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(("start", "later"), [(START, START + timedelta(minutes=50)), (None, 50)])
def test_done_work_goes_and_running_work_stays_on_its_machine(start, later):
    plan = todays_plan(start=start)
    by_cell = read(marked(plan, later, status=["done", "running"])).problem
    assert (routes(by_cell), by_cell.alternatives) == ("A: M2 60; B: Saw 45", None)
    np.testing.assert_array_equal(by_cell.fixed_start, [-20, np.nan])
    assert by_cell.due.tolist() == [850, 10]
    by_option = read(marked(plan, status=["done", "running"]), start=str(later)).problem
    assert by_option.values() == by_cell.values()


def test_marks_without_a_new_start_are_a_question():
    data = marked(todays_plan(start=START), status=["done", "running"], remaining=[None, 5])
    with pytest.raises(QuestionError, match="start has not been changed"):
        read(data)
    shop = read(data, answers={"now": "marks"}).problem
    assert (shop.start, routes(shop)) == ("2027-01-11T06:30:00", "A: M2 5; B: Saw 45")


def test_a_machines_list_is_ready_to_print():
    book = opened(todays_plan(start=START))
    sheet = book["Saw"]
    shown = [c for c in sheet.columns if not sheet.column_dimensions[c[0].column_letter].hidden]
    assert {column[0].value: column[1].value for column in shown} == {
        "job": "A",
        "step": "10",
        "machine": "Saw",
        "start_at": START,
        "end_at": START + timedelta(minutes=30),
        "duration (minutes)": 30,
        "due": START + timedelta(hours=15),
        "Drawing": "007",
    }
    assert (sheet.print_title_rows, sheet.page_setup.orientation) == ("$1:$1", "landscape")
    assert sheet.sheet_properties.pageSetUpPr.fitToPage
    assert "M1" not in book.sheetnames
    assert '"done" or "running"' in book["Next plan"]["B1"].value


def test_an_added_row_on_a_machine_that_the_plan_does_not_list_is_a_question():
    book, saved = opened(todays_plan()), io.BytesIO()
    row = {cell.value: below.value for cell, below in zip(*book["Plan"][1:2], strict=True)}
    book["Plan"].append(list((row | {"job": "C", "machine": "Cutting"}).values()))
    book.save(saved)
    with pytest.raises(QuestionError, match=r"Cutting.* is not on the sheet Machines"):
        read(saved.getvalue())
