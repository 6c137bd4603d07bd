"""Files as people have them, on the Solve page: what was understood, and questions."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.actions import choose, press, rerun
from tests.browser.solve_page import cell, edit_last_column, upload
from tests.tables.samples import SAMPLES

PATHS = {str(sample): sample.path for sample in SAMPLES}
BATCHES = b"job,machine,qty,run time (min)\nA,Saw,10,3\nA,Mill,10,6\n"


@pytest.fixture
def page(visit, server):
    return visit(f"{server.url}/solve")


def answer(page, label):
    with rerun(page):
        page.get_by_test_id("stRadio").get_by_text(label).click()


@pytest.mark.parametrize("sample", SAMPLES, ids=str)
def test_each_sample_gives_its_expected_result(page, sample):
    upload(page, sample.path.read_bytes(), sample.path.name)
    if sample.refusal:
        expect(page.locator(".notice")).to_contain_text(re.compile(sample.refusal))
        if not sample.answer:
            return
        answer(page, sample.answer)
    choose(page, "Time limit", "1 second")
    press(page, "Solve")
    expect(page.get_by_role("tab", name="What changed")).to_be_visible()
    figure = re.search(r": ([\d,.]+)", page.locator(".notice strong").first.inner_text())[1]
    assert float(figure.replace(",", "")) == pytest.approx(sample.objective, abs=0.006)


def test_an_answer_is_a_click_that_is_remembered_and_can_be_changed(page):
    upload(page, BATCHES)
    expect(page.get_by_text("the time for one piece, or for the whole")).to_be_visible()
    expect(cell(page, 2, 1)).to_have_text("Mill")
    expect(page.get_by_role("button", name="Solve", exact=True)).to_have_count(0)
    answer(page, "Multiply it by the quantity")
    expect(page.get_by_text("adds up to 1.5 hours")).to_contain_text("Saw (30) → Mill (60)")

    page.reload()
    upload(page, BATCHES.replace(b"10", b"20"))
    expect(page.get_by_text("Saw (60) → Mill (120)")).to_be_visible()
    edit_last_column(page, 0, "4")
    expect(page.get_by_text("Saw (80) → Mill (120)")).to_be_visible()
    answer(page, "It is for the whole quantity")
    press(page, "Solve")
    expect(page.get_by_text("Finishing time: 10 minutes", exact=True)).to_be_visible()


def test_a_heading_in_a_choice_stays_text(page):
    heading = "curing time ![a](http://127.0.0.1:9/markup)"
    upload(page, f"job,machine,{heading}\nA,Saw,3".encode())
    answer(page, heading)
    expect(page.get_by_text("Saw (3)")).to_be_visible()


def test_a_layout_can_be_chosen_for_headings_that_are_unknown(page):
    upload(page, b"Widget,Path\nA,Saw (3) > Mill (4)")
    choose(page, "The table lists", "Jobs, each with its route in a cell")
    expect(page.get_by_text("Saw (3) → Mill (4)")).to_be_visible()


def test_stops_are_on_a_map_before_solving_and_demand_is_named_beside_the_result(page):
    upload(page, PATHS["xcoord.csv"].read_bytes())
    expect(page.locator(".js-plotly-plot .trace").first.locator(".point")).to_have_count(6)
    choose(page, "Time limit", "1 second")
    press(page, "Solve")
    expect(page.get_by_role("tab", name="What changed")).to_be_visible()
    expect(page.get_by_text("but not in the plan").locator("..")).to_contain_text('"DEMAND": loads')
