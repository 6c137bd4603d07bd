"""A plant on the Solve page: its files, goal and start, steady plans, and what-ifs."""

import numpy as np
import pytest
from playwright.sync_api import expect

from cigar_core.library.plan_memory import PlanMemory
from cigar_core.library.solves import load_problem, solve_records
from tests.browser.actions import address, choose, control, press, rerun, workspace_of
from tests.browser.solve_page import cell, edit_last_column, set_moment, upload, upload_all

OPERATIONS = b"""job,step,machine,due,fixed start,Unit,PO No,minutes
A,1,Saw,2027-01-11 07:00,2027-01-11 06:00,pcs,P1,60
B,1,Saw,2027-01-11 08:00,,pcs,P2,120
C,1,Saw,2027-01-12 12:00,,pcs,P3,300
C,2,Mill,2027-01-12 12:00,,pcs,P3,30
"""
SHIFTS = b"day,from,to\nMon-Fri,06:00,12:00\n"
TWINS = b'job,machine,due,minutes\nA,"Saw 1, Saw 2",60,60\nB,"Saw 1, Saw 2",60,50\n'


@pytest.fixture
def page(visit, server):
    return visit(f"{server.url}/solve")


@pytest.fixture
def mine(page, server):
    return workspace_of(page, server)


def figure(page, label):
    """Compare it with a list, which waits while the last page's figure is still there too."""
    return page.get_by_test_id("stMetric").filter(has_text=label)


def value(page, label):
    return figure(page, label).get_by_test_id("stMetricValue")


def open_plant(page):
    upload_all(page, {"shifts.csv": SHIFTS, "monday.csv": OPERATIONS})
    expect(page.get_by_text("When does the plan start?")).to_be_visible()
    set_moment(page, "The plan starts", "2027-01-11 06:00")
    expect(page.get_by_text("The plan starts on Mon 11 Jan 06:00")).to_contain_text("30 hours")
    expect(page.get_by_text("The plan starts on")).to_have_count(1)
    choose(page, "Time limit", "1 second")


def test_a_plant_in_two_files_is_given_a_start_and_a_goal_edited_and_explained(page, mine):
    open_plant(page)
    edit_last_column(page, 1, "90")
    expect(page.get_by_text("adds up to 8 hours")).to_contain_text("open for 30 hours")
    press(page, "Solve")
    expect(page.get_by_role("heading", name="monday.csv")).to_be_visible()
    expect(value(page, "Late orders")).to_have_text(["1 of 3"])
    expect(page.get_by_text("“B” is 30 min late: due Mon 11 Jan 08:00")).to_be_visible()
    expect(page.get_by_text("It waited 1 h for “Saw” behind “A”.").first).to_be_visible()
    press(page, "Plan", "tab")
    expect(page.locator(".legendtext")).to_contain_text(["Closed", "Paused", "Fixed", "Late order"])
    choose(page, "Show", "Tue 12 Jan")
    expect(page.locator(".js-plotly-plot .bars .point")).to_have_count(2)
    press(page, "Machines", "tab")
    expect(page.get_by_text("The bottleneck is “Saw”")).to_contain_text("93.8% of its open time")
    press(page, "Table", "tab")
    # The file's "Unit" stands beside the plan's own.
    expect(page.locator("canvas th")).to_contain_text(["Unit", "Late by", "Unit", "PO No"])

    press(page, "Solve another file", "link")
    expect(page.get_by_text("still open, with 1 more file")).to_be_visible()
    choose(page, "Goal", "Earliest finish")
    with rerun(page):
        page.get_by_text("Keep close to the last plan").click()
    press(page, "Solve")
    expect(page.get_by_text("Finishing time:")).to_be_visible()
    record = solve_records(mine)[0]
    shop = load_problem(mine, record.id)
    assert (shop.goal, shop.duration[1], record.request["steady"]) == ("makespan", 90, False)


def test_tomorrows_plan_keeps_close_to_todays_and_lists_what_moved(page):
    upload(page, TWINS, "monday.csv")
    expect(control(page, "Solve")).to_be_visible()
    expect(page.get_by_text("Keep close to the last plan")).to_have_count(0)
    choose(page, "Time limit", "1 second")
    press(page, "Solve")
    expect(value(page, "Late orders")).to_have_text(["0 of 2"])
    press(page, "Solve another file", "link")
    down = b"machine,from,to\nSaw 1,0,500\n"
    upload_all(page, {"tuesday.csv": TWINS, "downtime.csv": down})
    expect(page.get_by_text("“monday.csv”, ")).to_be_visible()
    press(page, "Solve")
    expect(value(page, "Operations moved")).to_have_text(["1"])
    expect(page.get_by_text("Kept close to the plan of “monday.csv”")).to_be_visible()
    press(page, "What changed", "tab")
    expect(page.get_by_text("Since “monday.csv”")).to_contain_text("1 moved")
    for column, text in (1, "other machine"), (2, "Saw 1"), (3, "Saw 2"):
        expect(cell(page, column, 0)).to_have_text(text)


def test_what_ifs_are_shown_beside_the_plan_and_then_dropped_or_kept(page, mine):
    open_plant(page)
    press(page, "Solve")
    expect(value(page, "Weighted lateness")).to_have_text(["1 h"])
    original, memory = address(page)["id"], PlanMemory(mine, "default")
    dialog = page.get_by_role("dialog")

    press(page, "Take a machine down")
    press(dialog, "See the new plan")
    expect(dialog.get_by_role("alert")).to_contain_text("is fixed on it from Mon 11 Jan 06:00")
    set_moment(dialog, "From", "2027-01-11 07:00", submits=False)
    set_moment(dialog, "To", "2027-01-11 09:00", submits=False)
    press(dialog, "See the new plan")
    expect(page.get_by_text("“Saw” is down from Mon 11 Jan 07:00 to")).to_be_visible()
    expect(figure(page, "Weighted lateness")).to_contain_text(["was 1 h"])
    expect(value(page, "Weighted lateness")).to_have_text(["3 h"])
    expect(page.locator(".js-plotly-plot")).to_have_count(2)
    press(page, "Drop it")
    expect(value(page, "Weighted lateness")).to_have_text(["1 h"])
    assert [record.id for record in solve_records(mine)] == [original]

    press(page, "Add a rush order")
    dialog.get_by_role("textbox", name="Its name").fill("**Hot**")
    dialog.get_by_role("combobox", name="Same steps as").click()
    page.get_by_role("option", name="B", exact=True).click()
    dialog.get_by_role("spinbutton", name="Weight").fill("9")
    set_moment(dialog, "Can start", "2027-01-11 06:30", submits=False)
    set_moment(dialog, "Due", "2027-01-11 09:00", submits=False)
    press(dialog, "See the new plan")
    expect(page.get_by_text("“**Hot**” has the steps of “B”")).to_contain_text("weight of 9")
    expect(value(page, "Weighted lateness")).to_have_text(["3 h"])
    assert [entry.size for entry in memory.entries()] == ["3 jobs on 2 machines"]
    press(page, "Keep this plan")
    expect(page.get_by_text("Kept in the memory “default”")).to_be_visible()
    kept = memory.plan(memory.entries()[0].id)
    assert (kept.problem.job_names[-1], kept.problem.release[-1]) == ("**Hot**", 30)
    assert np.array_equal(kept.start[[0, -1, 1]], [0, 60, 180])
