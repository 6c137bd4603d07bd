import re

import pandas as pd
from playwright.sync_api import expect

from cigar_core.api.studies import read_design
from cigar_core.jobs.foreground import run_in_foreground
from cigar_core.library.experiments import stored_settings
from cigar_core.library.studies import cell_ids, create_study, load_study, save_study
from cigar_core.studies.claims import trial_design
from cigar_core.studies.gains import sweep_table
from tests.browser.actions import (
    address,
    choose,
    control,
    download,
    fill,
    heading,
    press,
    rerun,
    shared_link,
)
from tests.studies.made_up import made_up_study

TINY = {"problems": 2, "repeats": 2, "generations": 3}


def shorten_runs(page):
    page.get_by_text("All other settings").click()
    fill(page, "Generations", 2)


def test_methods_runs_an_experiment_with_its_controls(operator_at, served):
    page = operator_at("research")
    shorten_runs(page)
    press(page, "Run experiment")
    expect(page.get_by_role("status")).to_contain_text("Plain GA averaged")
    settings = stored_settings(served.own(address(page)["id"]))
    assert (len(settings.methods), settings.generations) == (4, 2)


def test_a_sweep_from_its_form_to_its_file_and_a_tweak(operator_at, served, visit):
    page = operator_at("research?tab=sweep")
    choose(page, "Setting to vary", "Population")
    fill(page, "Population: values to try", "1,200", "textbox")
    expect(page.get_by_role("alert")).to_contain_text("the comma in 1,200 could separate values")
    fill(page, "Population: values to try", "20,10", "textbox")
    expect(page.get_by_text("It will try: Population at 10 and 20.")).to_be_visible()
    shorten_runs(page)
    expect(page.get_by_text("2 experiments, 72,000 tries: roughly")).to_be_visible()
    press(page, "Run sweep")
    expect(page.get_by_role("status")).to_contain_text("at “Population: 20”. That took 60 tries")
    expect(heading(page, "How good are the answers?")).to_be_visible()
    expect(page.get_by_test_id("stDataFrame").last).to_contain_text("10; 20")
    first = load_study(served, address(page)["id"])
    guest = visit(shared_link(page))
    table = pd.read_csv(download(guest, "Download as CSV"))
    pd.testing.assert_frame_equal(table, sweep_table(first), check_dtype=False)

    dialog = page.get_by_role("dialog")
    press(page, "Tweak and rerun")
    fill(dialog, "Population: values to try", "5, 6", "textbox")
    press(dialog, "Close")
    expect(dialog).to_have_count(0)
    press(page, "Tweak and rerun")
    expect(control(dialog, "Population: values to try", "textbox")).to_have_value("10, 20")
    fill(dialog, "Population: values to try", "10, 30", "textbox")
    press(dialog, "Run sweep")
    expect(page.get_by_role("status")).to_contain_text("at “Population: 30”")
    expect(dialog).to_have_count(0)
    kept, changed = load_study(served, address(page)["id"]).design.cells
    assert (kept, changed.population) == (first.design.cells[0], 30)


def test_seeding_runs_and_can_be_tweaked(operator_at, served):
    page = operator_at("research?tab=seeding")
    boxes = page.get_by_role("textbox", name="values to try")
    for place, value in enumerate(("4", "10")):
        with rerun(page):
            boxes.nth(place).fill(value)
            boxes.nth(place).press("Enter")
    shorten_runs(page)
    press(page, "Run seeding experiment")
    table = pd.read_csv(download(page, "Download as CSV"))
    assert table["stage"].tolist() == ["early", "middle", "late"]
    assert set(zip(table["inputs"], table["change"], table["repeats"], strict=True)) == {
        (4, 10, 40)
    }
    first = address(page)["id"]
    press(page, "Tweak and rerun")
    press(page.get_by_role("dialog"), "Run seeding experiment")
    expect(page).not_to_have_url(re.compile(first))
    assert load_study(served, address(page)["id"]).design == load_study(served, first).design


def test_a_study_is_stopped_says_what_is_missing_and_resumes(operator_at, served):
    design = read_design("circuits", {"evaluations": [30, 10**7]}, False, {"problems": 2})
    record = create_study(served, design, "stopped")
    quick, endless = cell_ids(record)
    run_in_foreground(served, [quick], workers=1)
    page = operator_at(f"research?id={record.id}")
    missing = page.get_by_text(re.compile(r"Missing: \d+ at “Tries per problem: 10000000”"))
    expect(missing).to_contain_text("finished 10 of its 20 repeats")
    press(page, "Resume")
    expect(control(page, "Stop")).to_be_visible()
    assert served.own(endless).active
    press(page, "Stop")
    expect(control(page, "Resume")).to_be_visible()
    expect(missing).to_be_visible()
    assert served.own(endless).status == "stopped"
    served.delete(record.id)


def test_a_cells_link_gives_away_neither_its_study_nor_its_sibling(visit, server, served):
    design = read_design("circuits", {"change": [1, 2]}, False, TINY)
    record = create_study(served, design)
    cell, sibling = cell_ids(record)
    page = visit(f"{server.url}/research?id={record.id}")
    link = page.get_by_role("link", name="Open its results")
    expect(link).to_have_attribute("href", re.compile(cell))

    page, received = visit(f"{server.url}/how-it-works"), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: received.append(f)))
    page.goto(f"{server.url}/results?id={cell}&tab=details")
    expect(page.get_by_text("Every method had")).to_be_visible()
    sent = b"".join(received)
    assert [one for one in (cell, sibling, record.id) if one.encode() in sent] == [cell]


def test_experiments_are_picked_compared_and_downloaded(operator_at, served):
    design = read_design("circuits", {"change": [1, 2]}, False, TINY)
    cell, _ = cell_ids(save_study(served, made_up_study(design, lambda _, method, r: len(method))))
    page = operator_at(f"research?tab=compare&ids={cell},gone")
    expect(page.get_by_text("There is no experiment gone.")).to_be_visible()
    choose(page, "Experiments to compare", "(example)")
    page.keyboard.press("Escape")
    expect(page.get_by_text(re.compile("B met other problems.*too few repeats"))).to_be_visible()
    expect(page).to_have_url(re.compile(rf"ids={cell}(,|%2C)\w{{24}}"))
    table = pd.read_csv(download(page, "Download as CSV"))
    assert table["experiment"].tolist() == ["A", "A", "B", "B"]
    assert (table["mean"][0], table["gain"][1]) == (2, 3)


def test_a_claim_has_no_verdict_until_it_is_tested(visit, server):
    page = visit(f"{server.url}/how-it-works?step=9")
    page.get_by_role("link", name="Test what its inventors claimed").click()
    buttons = control(page, "Test this claim")
    expect(buttons).to_have_count(13)
    expect(page.get_by_text("The claim:")).to_have_count(0)
    press(page, "Test this claim")
    expect(page.get_by_text("Holds", exact=True)).to_have_count(2)
    expect(buttons).to_have_count(11)
    page.get_by_role("link", name="See the experiments behind this").click()
    expect(heading(page, "The paper's claims: Logic circuits")).to_be_visible()
    table = pd.read_csv(download(page, "Download as CSV"))
    assert table["claim"].tolist() == ["circuits-quality", "circuits-time", "circuits-time"]
    assert set(table["verdict"]) == {"holds"}


def test_a_stopped_trial_says_what_is_missing(operator_at, served):
    record = create_study(served, trial_design("jobshop"), "stopped")
    page = operator_at("how-it-works?tab=claims")
    missing = page.get_by_text(re.compile(r"It has finished \d+ of its 20 repeats"))
    expect(missing).to_be_visible()
    press(page, "Resume")
    expect(missing).to_have_count(0)
    press(page, "Stop")
    expect(missing).to_be_visible()
    assert served.own(cell_ids(record)[0]).status == "stopped"
    served.delete(record.id)
