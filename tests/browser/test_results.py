"""Sharing, tweaking and continuing a result."""

import pytest
from playwright.sync_api import expect

from cigar_core.domains import make_settings
from cigar_core.jobs.direct import run_directly
from cigar_core.library.experiments import (
    continued_experiment,
    create_experiment,
    load_experiment,
    save_experiment,
)
from cigar_core.store import open_store
from tests.browser.actions import address, control, download, fill, heading, press, shared_link

SMALL = {"domain": "circuits", "problems": 3, "repeats": 2}


def finished(workspace, **changes):
    settings = make_settings(SMALL | changes)
    earlier = continued_experiment(workspace, settings)
    return save_experiment(workspace, run_directly(settings, earlier=earlier))


def open_tweak(page):
    press(page, "Tweak and rerun")
    dialog = page.get_by_role("dialog")
    dialog.get_by_text("Advanced").click()
    return dialog


def test_a_shared_link_opens_the_replay_at_its_generation(served, operator_at, visit):
    page = operator_at(f"results?id={finished(served).id}&tab=injections")
    page.get_by_text("Replay this run").click()
    expect(heading(page, "Generation 0")).to_be_visible()
    page.get_by_role("slider", name="Generation").press("End")
    expect(heading(page, "Generation 30")).to_be_visible()
    expect(heading(visit(shared_link(page)), "Generation 30")).to_be_visible()


def test_a_running_experiment_is_shared(served, server, operator_at, visit):
    record = create_experiment(served, make_settings(SMALL), status="stopped")
    # Whoever holds an experiment's lock is running it.
    with open_store(server.home).lock(record.id):
        served.resume(record.id)
        guest = visit(shared_link(operator_at(f"results?id={record.id}")))
        expect(guest.get_by_text("Waiting for its turn")).to_be_visible()
        expect(control(guest, "Stop")).to_have_count(0)
    expect(guest.get_by_text("Too few repeats to tell")).to_be_visible()


def test_a_link_gives_away_no_other_experiment(served, visitor_at):
    parent = finished(served)
    sibling = finished(served, continues=parent.id)
    record = finished(served, continues=parent.id, population=20)
    served.update(record.id, request=record.request | {"tweaks": sibling.id})
    page, _ = visitor_at("history")
    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: received.append(f)))
    page.goto(page.url.replace("history", f"results?id={record.id}&tab=details"))
    received.append(download(page, "Settings (TOML)").read_bytes())
    press(page, "Report (HTML)", "radio")
    received.append(download(page, "Report (HTML)").read_bytes())
    expect(open_tweak(page).get_by_role("spinbutton", name="Population")).to_be_visible()
    everything = b"".join(received).decode("latin-1")
    assert "Population: 30" in everything
    assert parent.id not in everything
    assert sibling.id not in everything


@pytest.mark.parametrize("place", ["results?id={}", "history"])
def test_a_dialog_opens_without_cancelled_edits(place, served, operator_at):
    page = operator_at(place.format(finished(served).id))
    dialog = open_tweak(page)
    fill(dialog, "Population", 44)
    press(dialog, "Close")
    expect(dialog).to_be_hidden()
    expect(open_tweak(page).get_by_role("spinbutton", name="Population")).to_have_value("30")
    fill(dialog, "Generations", 7)
    press(dialog, "Run with these settings")
    expect(page.get_by_text("earlier experiment: Generations: 30 → 7.")).to_be_visible()
    expect(dialog).to_be_hidden()


def test_a_continuation_is_tweaked_after_its_parent_has_gone(served, operator_at):
    parent = finished(served)
    record = finished(served, continues=parent.id)
    settings = make_settings(SMALL | {"continues": parent.id, "generations": 7})
    expected = run_directly(settings, earlier=load_experiment(served, parent.id)).table()
    served.delete(parent.id)
    page = operator_at(f"results?id={record.id}")
    dialog = open_tweak(page)
    fill(dialog, "Generations", 7)
    for refused in ("Random seed", "Repeats", "Inputs", "Methods"):
        expect(dialog.get_by_text(refused, exact=True)).to_have_count(0)
    press(dialog, "Run with these settings")
    expect(page.get_by_text("CIGAR, earlier").first).to_be_visible()
    expect(page.get_by_text("Too few repeats to tell")).to_be_visible()
    assert load_experiment(served, address(page)["id"]).table().equals(expected)
