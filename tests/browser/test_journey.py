"""The main job, as a person does it in a real browser."""

import re
import xml.etree.ElementTree as ElementTree

import pandas as pd
import pytest
from playwright.sync_api import expect

import cigar_core
from tests.browser.actions import control, download, fill, heading, open_page, press, rerun, settle


@pytest.mark.parametrize(
    ("domain", "verdict", "fact"),
    [
        ("Logic circuits", "Memory helped", "Gates in use"),
        ("Asset allocation", "Memory hurt", "Risk"),
        ("Job shop", "Memory helped", "critical"),
    ],
)
def test_two_clicks_give_a_result_with_drawn_solutions(page, domain, verdict, fact):
    expect(page.get_by_text("Memory helped")).to_be_visible()
    if domain != "Logic circuits":
        with rerun(page):
            page.get_by_text(domain, exact=True).click()
    press(page, "Run experiment")
    expect(heading(page, f"{domain}: 50 similar problems")).to_be_visible()
    expect(heading(page, "How much is gained?")).to_be_visible()
    expect(page.get_by_text(verdict)).to_be_visible()
    interval = page.locator(".notice").get_by_text("95% interval")
    expect(interval).not_to_contain_text("95% interval", use_inner_text=True)
    page.get_by_text("How sure is this?").click()
    expect(interval).to_contain_text("95% interval", use_inner_text=True)
    press(page, "Solutions", "tab")
    expect(heading(page, "CIGAR’s answer")).to_be_visible()
    expect(page.get_by_text(fact).first).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_have_count(3)


def test_every_view_of_a_result_then_tweak_and_continue(page):
    press(page, "Run experiment")
    expect(heading(page, "How much is gained?")).to_be_visible()
    page.locator(".js-plotly-plot").first.hover()
    with page.expect_download() as svg:
        page.get_by_role("button", name="Download plot").first.click()
    assert ElementTree.parse(svg.value.path()).getroot().tag.endswith("svg")

    press(page, "Similarity", "tab")
    expect(heading(page, "Which problem helped which?")).to_be_visible()
    press(page, "Injections", "tab")
    page.get_by_text("Replay this run").click()
    expect(heading(page, "Generation 0")).to_be_visible()
    page.get_by_role("slider", name="Generation").press("ArrowRight")
    expect(heading(page, "Generation 1")).to_be_visible()

    press(page, "Details", "tab")
    csv = download(page, "Results (CSV)")
    expected = cigar_core.run_experiment("circuits").table()
    pd.testing.assert_frame_equal(pd.read_csv(csv), expected, check_dtype=False)
    page.get_by_test_id("stDataFrame").first.hover()
    unsafe = page.locator('[aria-label="Download as CSV"]').first
    expect(unsafe).to_be_attached()
    expect(unsafe).to_be_hidden()

    press(page, "Tweak and rerun")
    change = page.get_by_role("dialog").get_by_role("slider", name="How much the problems")
    expect(change).to_be_visible()
    with rerun(page):
        change.press("ArrowLeft")
    press(page, "Run with these settings")
    expect(page.get_by_text("23 → 22")).to_be_visible()
    settle(page)
    expect(heading(page, "How much is gained?")).to_be_visible()
    expect(page.get_by_text("CIGAR, earlier").first).to_be_visible()

    press(page, "Continue with this memory")
    press(page, "Run further problems")
    expect(page.get_by_text("memory of 50 earlier problems")).to_be_visible()
    settle(page)  # until then, the charts are those of the experiment before
    expect(heading(page, "How much is gained?")).to_be_visible()
    open_page(page, "History")
    press(page, "Case base", "tab")
    expect(heading(page, re.compile("cases from 100 problems"))).to_be_visible()


def test_settings_survive_a_change_of_page_and_bad_ones_are_named(page):
    page.get_by_text("Advanced").click()
    fill(page, "Population", 3)
    refusal = page.get_by_text("Population (population) must be a whole number from 4 to 2,000")
    expect(refusal).to_be_visible()
    fill(page, "Population", 44)
    expect(refusal).to_be_hidden()
    open_page(page, "History")
    expect(heading(page, "History")).to_be_visible()
    open_page(page, "Home")
    page.get_by_text("Advanced").click()
    expect(page.get_by_role("spinbutton", name="Population")).to_have_value("44")


def test_a_long_run_grows_survives_a_reload_and_can_be_stopped_and_deleted(page):
    with rerun(page):
        page.get_by_role("slider", name="Repeats").press("End")
    page.get_by_text("Advanced").click()
    fill(page, "Generations", 3000)
    press(page, "Run experiment")
    expect(page.get_by_text(re.compile(r"done, about .* left"))).to_be_visible()
    page.reload()
    expect(heading(page, "How good are the answers?")).to_be_visible()
    press(page, "Stop")
    press(page, "Resume")
    expect(page.get_by_text("This was stopped")).to_be_hidden()
    expect(control(page, "Resume")).to_be_hidden()
    press(page, "Stop")
    expect(page.get_by_text("This was stopped")).to_be_visible()
    link = page.url
    open_page(page, "History")
    press(page, "Delete")
    press(page, "Delete for good")
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.goto(link)
    expect(page.get_by_text("There is no experiment at this link")).to_be_visible()


def test_the_report_opens_offline(browser, tmp_path):
    results = cigar_core.run_experiment("tsp", problems=4, repeats=2, generations=5)
    results.export("html", tmp_path / "report.html")
    with browser.new_context(offline=True) as context:
        page, requests = context.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "report.html").as_uri())
        expect(page.locator(".js-plotly-plot")).to_have_count(len(results.charts()))
        title = page.locator(".race .top strong").inner_text()
        page.get_by_role("button", name="Next problem").click()
        expect(page.locator(".race .top strong")).not_to_have_text(title)
        expect(page.locator(".race")).to_have_attribute("data-state", "finished")
    assert not [url for url in requests if url.startswith("http")]
