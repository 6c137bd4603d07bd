import pandas as pd
import pytest
from playwright.sync_api import expect

from cigar_core import Real
from cigar_core.library.own_memory import OwnMemory
from cigar_core.output.wording import number
from tests.browser.actions import address, choose, download, fill, heading, press, rerun
from tests.library.own_memories import SPACE, bake

TAB = "case-base?tab=your-own-functions"
NAME = "![oven](http://127.0.0.1:1/markup) <b>"


def upload(page, data):
    with rerun(page):
        file = {"name": "oven.npz", "mimeType": "application/zip", "buffer": data}
        page.locator("input[type=file]").set_input_files(file)


def test_the_operator_looks_into_a_memory_exports_it_and_deletes_it(
    operator_at, server, served, monkeypatch
):
    monkeypatch.setenv("CIGAR_HOME", str(server.home))
    wide = SPACE | {name: Real(0, 1) for name in ("fan", "steam", "rest")}
    first, _, last = bake(NAME, 0), bake(NAME, 1), bake(NAME, 2, wide)
    bake(NAME, 3, fail_after=6)
    bake("newer", 0)
    page = operator_at("case-base")
    with rerun(page):
        press(page, "Your own functions", "tab")
    expect(page.get_by_text("From the second problem on")).to_be_visible()
    choose(page, "Memory", "![oven]")
    expect(page.get_by_text("This search has made 6 evaluations")).to_be_visible()
    assert len(pd.read_csv(download(page, "Evaluations as CSV"))) == 6
    for key in ("effort", "values", "parameters", "helpers"):
        expect(page.locator(f".st-key-{key} .main-svg").first).to_be_visible()
    choose(page, "How near to its best", "Roughly")
    gain = first.history["value"].iloc[0] - first.value
    expect(page.get_by_text(f"within {number(gain / 10)} of")).to_contain_text("is 10% of")
    choose(page, "Parameters", "heat")
    choose(page, "One search", "Problem 1")

    page.reload()
    assert address(page)["memory"] == NAME
    expect(page.locator(".st-key-parameters")).to_contain_text("=1+1")
    table = pd.read_csv(download(page, "Evaluations as CSV"))
    assert table["value"].tolist() == pytest.approx(first.history["value"].tolist())
    assert "'=mode" in table

    exported = download(page, "Export this memory").read_bytes()
    assert exported == OwnMemory(served, NAME).export_data()
    press(page, "Delete this memory")
    expect(
        page.get_by_text(f"“{NAME}” will go, with its {last.remembered + 1} problems")
    ).to_be_visible()
    assert OwnMemory(served, NAME).record()
    press(page, "Delete for good")
    expect(page.get_by_text("From the second problem on")).to_be_visible()
    assert not OwnMemory(served, NAME).record()
    OwnMemory(served, "newer").delete()


def test_a_visitor_sees_only_what_they_import(visitor_at, server, served, monkeypatch):
    monkeypatch.setenv("CIGAR_HOME", str(server.home))
    for day in range(2):
        bake("private", day)
    data = OwnMemory(served, "private").export_data()
    page, workspace = visitor_at(f"{TAB}&memory=private")
    expect(heading(page, "There are no memories yet")).to_be_visible()
    OwnMemory(served, "private").delete()

    page.get_by_text("Import a memory").click()
    upload(page, data[:-30])
    press(page, "Import")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was imported")
    assert not OwnMemory.records(workspace)
    upload(page, data)
    fill(page, "Add its problems to the memory called", "bakery", "textbox")
    press(page, "Import")
    expect(page.get_by_text("Imported 2 new problems into “bakery”")).to_be_visible()
    expect(heading(page, "Which problem helped which")).to_be_visible()
    assert OwnMemory(workspace, "bakery").export_data() == data
    assert not OwnMemory(served, "bakery").record()
