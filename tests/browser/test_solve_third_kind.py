"""A kind of plan that the package does not know, on the real page."""

import pandas as pd
from playwright.sync_api import expect

from harness.processes import Server
from tests.browser.actions import download, press
from tests.browser.solve_page import upload
from tests.planning.third_kind import INSTALLED, WEEK_1, WEEK_2, assert_packed


def solve(page, week, name):
    upload(page, week.to_csv(index=False).encode(), name)
    expect(page.get_by_text("A load of 12 items, read from a table of items.")).to_be_visible()
    press(page, "Solve")
    expect(page.get_by_text("Bins: 6", exact=True)).to_be_visible()


def test_it_is_read_solved_remembered_drawn_and_downloaded(visit, tmp_path):
    with Server(tmp_path / "home", environment=INSTALLED) as server:
        page = visit(f"{server.url}/solve")
        expect(page.get_by_text("stops to visit or of items to pack")).to_be_visible()
        assert download(page, "Items to pack").read_text("utf-8-sig").startswith("item,weight")
        solve(page, WEEK_1, "week 1.csv")
        press(page, "Solve another file", "link")
        press(page, "Close it")
        expect(page.get_by_text("Templates to fill in")).to_be_visible()
        solve(page, WEEK_2, "week 2.csv")
        expect(page.get_by_text("The plan of “week 1.csv”")).to_contain_text("it gave 6")
        expect(page.locator(".js-plotly-plot .bars .point")).to_have_count(12)
        assert_packed(pd.read_csv(download(page, "CSV")), WEEK_2)
        assert_packed(pd.read_excel(download(page, "Excel"), engine="openpyxl"), WEEK_2)
        press(page, "What changed", "tab")
        expect(page.get_by_text("Since “week 1.csv”: 2 new items, 2 items gone.")).to_be_visible()
