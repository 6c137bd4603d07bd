"""The page of one plan."""

import zipfile
from functools import partial

import pandas as pd
import pytest
from playwright.sync_api import expect

from cigar_core.domains.kinds import kind_of
from cigar_core.library.plan_memory import PlanMemory
from cigar_core.library.solves import create_solve, load_outcome, load_problem
from cigar_core.store import open_store
from tests.browser.actions import address, choose, download, press
from tests.browser.solve_page import box, cell, solved
from tests.planning.weeks import problem, shop_table, stops_table
from tests.store.damage import damage


def read_zip(path):
    with zipfile.ZipFile(path) as archive:
        return pd.concat(pd.read_csv(archive.open(name)) for name in archive.namelist())


READERS = {
    ".xlsx": partial(pd.read_excel, engine="openpyxl"),
    ".csv": pd.read_csv,
    ".zip": read_zip,
}


def in_order(table):
    numbers = table.astype(float)
    return numbers.sort_values(list(numbers.columns), ignore_index=True)


@pytest.mark.parametrize(
    ("table", "drawn"),
    [(shop_table(0), "Critical path"), (stops_table(0), "Start and finish")],
    ids=["shop", "tour"],
)
def test_every_download_holds_the_plan(operator_at, served, table, drawn):
    record = solved(served, table, "week 1.csv", None)
    plan = load_outcome(served, record.id, load_problem(served, record.id)).plan
    page = operator_at(f"solve?id={record.id}")
    expect(page.get_by_text(drawn, exact=True)).to_be_visible()
    for suffix, kind in kind_of(plan.problem).files.items():
        path = download(page, kind.label)
        assert path.name == f"plan-week-1{suffix}"
        held = READERS[suffix](path)[list(plan.table())]  # a workbook has more, to mark up
        pd.testing.assert_frame_equal(in_order(held), in_order(plan.table()))
    expect(page.get_by_test_id("stDownloadButton")).to_have_count(len(kind_of(plan.problem).files))
    press(page, "Table", "tab")
    expect(cell(page, 1, 0)).to_have_text(str(plan.table().iloc[0, 1]))


def test_what_changed_starts_at_the_week_before_and_offers_the_others(operator_at, served):
    first = shop_table(0, 12)
    for week in 8, 9, 10, 11, 10:
        record = solved(served, first[first["job"] >= week - 8], f"week {week}.csv", "Weeks")
    page = operator_at(f"solve?id={record.id}&tab=what-changed")
    expect(page.get_by_text("Since “week 9.csv”: 1 job gone.")).to_be_visible()
    choose(page, "Compare with", "week 8.csv · 12 jobs")
    expect(page.get_by_text("Since “week 8.csv”: 2 jobs gone.")).to_be_visible()
    PlanMemory(served, "Weeks").delete()
    page.reload()
    expect(page.get_by_text("Since “week 8.csv”: 2 jobs gone.")).to_be_visible()
    expect(page.get_by_text("since been removed from the memory “Weeks”")).to_be_visible()


def test_a_stopped_plan_is_kept_and_can_be_searched_on(operator_at, served):
    record = create_solve(served, problem(shop_table(0, 15, 15)), "week.csv", 600, "Stopped")
    page = operator_at(f"solve?id={record.id}")
    press(page, "Stop and keep this plan")
    expect(page.get_by_text("Stopped after")).to_contain_text("Kept in the memory “Stopped”")
    expect(box(page, "Time limit")).to_have_value("10 seconds")
    choose(page, "Time limit", "1 second")
    press(page, "Search on from this plan")
    expect(page.get_by_text("It went on from a plan of")).to_be_visible()
    assert served.own(address(page)["id"]).request["seconds"] == 1


def test_a_solve_stopped_before_its_turn_can_be_resumed(operator_at, served):
    record = create_solve(served, problem(shop_table(0)), "week.csv", 0.1, None, "stopped")
    with open_store(served.home).lock(record.id):  # keeps the worker from starting it
        served.resume(record.id)
        page = operator_at(f"solve?id={record.id}")
        press(page, "Stop")
        expect(page.get_by_text("Stopping…")).to_be_visible()
    press(page, "Resume")
    expect(page.get_by_text("Searched for").or_(page.get_by_text("was certain"))).to_be_visible()


def test_damage_in_a_memory_is_named_with_its_plans_and_its_problems(operator_at, served):
    solved(served, shop_table(0), "Week 1", "worn")
    memory = PlanMemory(served, "worn")
    damage(served.home, f"part/{memory.require().id}/plan/{memory.entries()[0].id}")
    record = solved(served, shop_table(1), "Week 2", "worn")
    for place in (f"solve?id={record.id}", "solve?tab=memories"):
        expect(operator_at(place).get_by_text("left out: 'Week 1'")).to_be_visible()
    memory.delete()
