import json

import pytest
from playwright.sync_api import expect

from cigar_core import explain_run, run_experiment
from cigar_core.library.experiments import save_experiment
from tests.browser.actions import (
    address,
    choose,
    control,
    download,
    fill,
    heading,
    press,
    rerun,
    settle,
)

REPORT = "Download the report (JSON)"


@pytest.fixture
def shop(served):
    """A stored job-shop experiment's id, and its results."""
    sizes = {"problems": 4, "repeats": 2, "population": 20, "generations": 30, "inject_every": 3}
    results = run_experiment("jobshop", jobs=6, machines=5, seed=7, **sizes)
    return save_experiment(served, results.experiment).id, results


def test_a_preset_is_explored_and_searched_inside(operator_at, visit):
    explained, page = explain_run("linear"), operator_at("explain")
    page.get_by_role("link", name="Biggest number").click()
    expect(page.get_by_text("Gene 0 matters most")).to_be_visible()
    press(page, "Show it in the tree")
    chosen = page.get_by_role("spinbutton", name="Case", exact=True)
    expect(chosen).to_have_value(str(explained.promising.number))

    nodes = page.locator(".st-key-tree .scatterlayer .trace").nth(1).locator(".point")
    expect(nodes.first).to_be_visible()
    with rerun(page):
        nodes.nth(1).click(force=True)
    expect(page.get_by_text("Depth 1 below the root")).to_be_visible()
    for label, top in (("Zoom in", 1), ("Zoom out", 0), ("Zoom in", 1), ("Whole tree", 0)):
        with rerun(page):
            page.get_by_role("button", name=label).click()
        assert address(page)["top"] == str(top)
    other = visit(page.url)
    expect(other.get_by_text(f"Weight {explained.case(1).weight} of the 400")).to_be_visible()

    press(page, "Draw it, or search inside it")
    schema = control(page, "Schema, which you may edit", "textbox")
    expect(schema).to_have_value(explained.case(1).schema)
    choose(page, "Shared by", "Most of them")
    expect(schema).to_have_value(explained.case(1).elected)
    fill(page, "Schema, which you may edit", "0*1******1", "textbox")
    page.get_by_role("button", name="Search inside this schema").click()
    expect(page.get_by_text("to 128. All were tried, and the best scores -129.")).to_be_visible()

    press(page, "Genes", "tab")
    expect(heading(page, "Building blocks")).to_be_attached()
    press(page, "Ancestry", "tab")
    expect(heading(page, "The answer’s family line")).to_be_visible()
    press(page, "Report", "tab")
    choose(page, "Rank by", "Longevity")
    expect(page.get_by_text("A report on Biggest number (Plain GA")).to_be_visible()
    report = json.loads(download(page, REPORT).read_text())
    assert report == json.loads(json.dumps(explained.report("longevity")))

    page.get_by_role("link", name="All examples").click()
    expect(heading(page, "Why does a solution work?")).to_be_visible()


def test_after_going_back_the_settings_are_those_of_the_run_shown(operator_at):
    page = operator_at("explain?preset=linear")
    expect(page.get_by_text("The search tried 400 solutions")).to_be_visible()
    page.get_by_text("Settings", exact=True).click()
    fill(page, "Random seed", 5)
    fill(page, "Population", 30)
    press(page, "Explain with these settings")
    expect(page.get_by_text("The search tried 600 solutions")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("The search tried 400 solutions")).to_be_visible()
    settle(page)
    expect(page.locator("input[aria-label='Random seed']")).to_have_value("0")


def test_results_lead_to_the_explanation_of_a_run_and_back_to_it(operator_at, shop):
    shop_id, results = shop
    explained = explain_run(results, repeat=1, problem=2)
    run = {"id": shop_id, "method": "cigar", "repeat": "2", "problem": "3"}
    page = operator_at(f"results?id={shop_id}&tab=solutions&repeat=2&problem=3")
    links = page.get_by_role("link", name="Why does this answer work?")
    expect(links).to_have_count(2)
    settle(page)
    links.last.click()
    for finding in explained.findings[:3]:
        expect(page.get_by_text(finding.evidence)).to_be_visible()
    expect(page.locator(".st-key-solution").get_by_text("Critical path").first).to_be_visible()
    assert address(page) == run
    press(page, "Back to this run’s results", "link")
    expect(heading(page, "CIGAR’s answer")).to_be_visible()
    assert address(page) == run | {"tab": "solutions"}

    page.go_back()
    expect(page.get_by_text("CIGAR, repeat 2 of 2, problem 3 of 4, seed 7")).to_be_visible()
    press(page, "Findings", "tab")
    expect(page.get_by_text(explained.findings[-1].evidence)).to_be_visible()
    press(page, "Show it in the tree")
    expect(page.get_by_text(f"Weight {explained.promising.weight} of the")).to_be_visible()
    press(page, "Genes", "tab")
    expect(heading(page, "When did each gene settle?")).to_be_visible()
    press(page, "Ancestry", "tab")
    ancestors = (explained.injections()["share"] > 0).sum()
    expect(page.get_by_text(f"The answer descends from {ancestors};")).to_be_visible()

    press(page, "Report", "tab")
    expect(page.get_by_text(f"A report on {explained.report()['title']}")).to_be_visible()
    page.get_by_text("Another run, and settings").click()
    fill(page, "Largest group", 1)
    press(page, "Explain with these settings")
    expect(page.get_by_text("subtrees of at most 1 solution, best first")).to_be_attached()
    report = json.loads(download(page, REPORT).read_text())
    assert report["run"] == explained.report()["run"] | {"experiment": shop_id}
    assert report["best"] == results.experiment.grid("cigar")[1, 2]
    assert {row["weight"] for row in report["subtrees"]} == {1}
