"""The three tabs of Solve."""

import io
import json

import pandas as pd
import pytest
from playwright.sync_api import expect

from cigar_core.domains.kinds import read_problem
from cigar_core.library.plan_memory import PlanMemory, memory_records
from cigar_core.library.solves import load_problem, solve_records
from cigar_core.planning.workbook import to_xlsx
from tests.browser.actions import choose, control, download, open_page, press, rerun, workspace_of
from tests.browser.solve_page import (
    box,
    cell,
    click_row,
    edit_last_column,
    solved,
    type_in_last_column,
    upload,
)
from tests.planning.weeks import examples, shop_table, templates

UNRECOGNISED = b"job,machine,how long\nA,Saw,3\nB,Saw,4\n"


@pytest.fixture
def page(visit, server):
    """A new visitor's, so that no test sees another's plans and choices."""
    return visit(f"{server.url}/solve")


@pytest.fixture
def mine(page, server):
    return workspace_of(page, server)


def popover(page):
    return page.get_by_test_id("stPopoverBody")


def test_every_template_and_week_downloads_and_can_be_read(page):
    offers = [(page, template) for template in templates().values()]
    for key, example in examples().items():
        card = page.locator(f".st-key-example-{key}")
        offers += [(card, week) for week in example.weeks]
    for scope, file in offers:
        path = download(scope, file.title)
        assert path.name == file.file_name
        assert read_problem(path).problem.values() == read_problem(file.content).problem.values()
    expect(page.get_by_test_id("stDownloadButton")).to_have_count(len(offers))


@pytest.mark.parametrize("example", examples().values(), ids=examples())
def test_an_example_solves_both_weeks_and_compares_them(page, example):
    press(page, f"Try the {example.title.lower()}")
    press(page, "What changed", "tab")
    expect(page.get_by_text(f"Since “{example.title}, week 1”")).to_be_visible()
    expect(page.get_by_text(f"The plan of “{example.title}, week 1”")).to_be_visible()
    press(page, "Go to the first week", "link")
    expect(page.get_by_role("heading", name=f"{example.title}, week 1")).to_be_visible()


def test_a_planner_maps_and_mends_a_table_then_downloads_the_plan(page):
    upload(page, b"job,machine,how long\n007,**Saw**,-3\n=1+1,**Saw**,4\n")
    expect(page.get_by_role("alert")).to_contain_text("recognised as the duration")
    choose(page, "Duration", "how long")
    expect(page.get_by_role("alert")).to_contain_text("Row 2")
    edit_last_column(page, 0, "3")
    expect(page.get_by_text("A job shop of 2 jobs")).to_be_visible()
    press(page, "Solve")
    expect(page.get_by_text("Finishing time: 7", exact=True)).to_be_visible()
    press(page, "Machines", "tab")
    expect(page.get_by_text("The bottleneck is “**Saw**”")).to_be_visible()
    rows = download(page, "CSV").read_text().splitlines()
    assert [row.split(",")[0] for row in rows] == ["job", "007", "'=1+1"]

    press(page, "Solve another file", "link")
    press(page, "Close it")
    expect(page.get_by_text("Templates to fill in")).to_be_visible()


def test_edits_outlast_other_sheets_mappings_tabs_and_pages(page, mine):
    sheet = pd.read_csv(io.BytesIO(b"job,machine,duration\nA,Saw,3\nB,Mill,4"))
    upload(page, to_xlsx({"North": sheet, "South": sheet.assign(duration=[5, 6])}), "plant.xlsx")
    edit_last_column(page, 0, "30")
    choose(page, "Which sheet?", "South")
    expect(cell(page, 4, 0)).to_have_text("5")
    edit_last_column(page, 1, "60")
    choose(page, "Which sheet?", "North")
    expect(cell(page, 4, 0)).to_have_text("30")
    for kind in "Stops with x and y", "Jobs on machines":
        choose(page, "The table lists", kind)

    type_in_last_column(page, 1, "40")
    press(page, "Memories", "tab")
    expect(page.get_by_text("Import a memory")).to_be_visible()
    press(page, "New plan", "tab")
    expect(cell(page, 4, 1)).to_have_text("40")
    open_page(page, "History")
    expect(page.get_by_role("tab", name="New plan")).to_have_count(0)
    open_page(page, "Solve")
    expect(page.get_by_text("“plant.xlsx” is still open")).to_be_visible()
    press(page, "Solve")
    press(page, "Solve another file", "link")
    choose(page, "Which sheet?", "South")
    press(page, "Solve")
    expect(page.get_by_text("Finishing time: 60", exact=True)).to_be_visible()
    problems = [load_problem(mine, record.id) for record in solve_records(mine)]
    assert [shop.duration.tolist() for shop in problems] == [[5, 60], [30, 40]]


def test_rows_can_be_removed_and_added(page):
    upload(page, b"job,machine,duration\nA,Saw,3\nB,Saw,4\nC,Saw,5")
    expect(cell(page, 2, 0)).to_have_text("A")
    click_row(page, 0, 15)
    page.get_by_role("button", name="Delete row(s)").click()
    expect(page.get_by_text("A job shop of 2 jobs")).to_be_visible()
    with rerun(page):
        page.get_by_role("button", name="Add row").click()
    expect(cell(page, 1, 2)).to_be_attached()
    edit_last_column(page, 2, "9")
    expect(page.get_by_role("alert")).to_contain_text("Row 5")


def test_the_mapping_and_the_memory_outlast_a_reload(page):
    upload(page, UNRECOGNISED)
    choose(page, "Duration", "how long")
    choose(page, "Memory", "A new memory…")
    page.get_by_role("textbox", name="Its name").fill("Plant B")
    press(page, "Solve")
    expect(page.get_by_text("Kept in the memory “Plant B”")).to_be_visible()
    press(page, "Solve another file", "link")
    expect(page.get_by_text("is still open")).to_be_visible()

    page.reload()
    upload(page, UNRECOGNISED + b"C,Saw,5")
    expect(page.get_by_text("A job shop of 3 jobs")).to_be_visible()
    expect(box(page, "Memory")).to_have_value("Plant B")
    with rerun(page):
        page.get_by_test_id("stSelectbox").filter(has=box(page, "Memory")).get_by_role(
            "button", name="Clear"
        ).click()

    page.reload()
    upload(page, UNRECOGNISED)
    expect(box(page, "Memory")).to_have_value("")
    press(page, "Solve")
    expect(page.get_by_text("Finishing time: 7", exact=True)).to_be_visible()
    expect(page.get_by_text("Kept in the memory")).to_have_count(0)


def test_earlier_plans_of_one_name_are_told_apart_opened_and_deleted(page, mine):
    for jobs in 3, 4, 5:
        solved(mine, shop_table(0, jobs), "week.csv")
    memory = PlanMemory(mine, "default")
    press(page, "Earlier plans", "tab")
    captions = page.get_by_test_id("stCaptionContainer")
    expect(captions).to_contain_text(["5 jobs", "4 jobs", "3 jobs"])
    expect(captions.first).to_contain_text(f"{pd.Timestamp.now():%b %Y}")
    for left, forget in (2, False), (1, True):
        press(page, "Delete")
        expect(popover(page)).to_contain_text("The plan “week.csv” of")
        if forget:
            with rerun(page):
                popover(page).get_by_text("Also remove it from its memory").click()
        press(popover(page), "Delete for good")
        expect(control(page, "Open")).to_have_count(left)
    assert [entry.size[:6] for entry in memory.entries()] == ["5 jobs", "3 jobs"]
    press(page, "Open")
    expect(page.get_by_text("Kept in the memory “default”")).to_be_visible()
    expect(captions.first).to_contain_text("3 jobs on 6 machines")


def test_a_memory_is_exported_pruned_deleted_and_imported(page, mine):
    for week in 1, 2:
        solved(mine, shop_table(week, 3), f"week {week}", "Plant: A")
    memory = PlanMemory(mine, "Plant: A")
    press(page, "Memories", "tab")
    file = download(page, "Export this memory")
    assert file.name == "Plant-A.json"
    assert [one["title"] for one in json.loads(file.read_bytes())["problems"]] == [
        "week 1",
        "week 2",
    ]

    expect(cell(page, 1, 0)).to_be_attached()
    with rerun(page):
        click_row(page, 0, 15)
    press(page, "Remove the ticked problems")
    expect(popover(page)).to_contain_text("will forget 1 problem: • week 2 (3 jobs")
    assert len(memory.entries()) == 2
    with rerun(page):
        press(popover(page), "Remove for good")
    assert [entry.title for entry in memory.entries()] == ["week 1"]

    press(page, "Delete this memory")
    expect(popover(page)).to_contain_text("“Plant: A” will go, with its 1 problem.")
    assert memory.entries()
    press(popover(page), "Delete for good")
    expect(page.get_by_text("There are no memories yet")).to_be_visible()
    assert memory_records(mine) == []

    page.get_by_text("Import a memory").click()
    upload(page, file.read_bytes(), file.name)
    press(page, "Import")
    expect(page.get_by_text("Imported 2 new problems into “Plant-A”")).to_be_visible()
    assert len(PlanMemory(mine, "Plant-A").entries()) == 2
