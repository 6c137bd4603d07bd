from functools import cache

import pytest
from playwright.sync_api import expect

from cigar_core.domains import make_settings
from cigar_core.exports.archive import write_archive
from cigar_core.jobs.direct import run_directly
from cigar_core.library.experiments import create_experiment, load_experiment, save_experiment
from cigar_core.store import open_store
from tests.browser.actions import address, control, fill, heading, press

SMALL = make_settings({"domain": "circuits", "problems": 3, "repeats": 2})


@cache
def experiment():
    return run_directly(SMALL)


@pytest.fixture
def visitor(visitor_at):
    page, workspace = visitor_at("history")
    expect(page.get_by_text("Experiments that you run are kept here")).to_be_visible()
    return page, workspace


def test_search_finds_words_in_any_order_and_open_leads_to_the_result(visitor):
    page, workspace = visitor
    wanted = save_experiment(workspace, experiment(), title="Monday lecture", notes="Room five")
    for number in range(10):
        save_experiment(workspace, experiment(), title=f"Lecture {number}")
    page.reload()
    fill(page, "Search", "ROOM lecture  few monday", "textbox")
    expect(page.locator("h3.heading")).to_have_text(["Monday lecture"])
    press(page, "Open")
    expect(page.get_by_text("Room five")).to_be_visible()
    assert address(page)["id"] == wanted.id


def test_a_dialog_stays_open_when_another_run_finishes(visitor, server):
    page, workspace = visitor
    running = create_experiment(workspace, SMALL, status="stopped", title="Running")
    save_experiment(workspace, experiment(), title="Old")
    page.reload()
    with open_store(server.home).lock(running.id):
        press(page, "Resume")
        expect(control(page, "Stop")).to_be_visible()
        press(page, "Stop")
        expect(page.get_by_text("Stopped ·")).to_be_visible()
        press(page, "Resume")
        expect(control(page, "Stop")).to_be_visible()
        press(page, "Delete")
        expect(page.get_by_role("dialog")).to_contain_text("Old")
    expect(page.get_by_text("Too few repeats to tell")).to_have_count(2)
    press(page, "Delete for good")
    expect(page.locator("h3.heading")).to_have_text(["Running"])
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_an_exported_experiment_is_imported(visitor):
    page, workspace = visitor
    page.get_by_text("Import an experiment").click()
    file = {"name": "a.cigar", "mimeType": "application/zip", "buffer": write_archive(experiment())}
    page.locator("input[type=file]").set_input_files(file)
    press(page, "Import")
    expect(heading(page, experiment().title)).to_be_visible()
    assert load_experiment(workspace, address(page)["id"]).table().equals(experiment().table())
