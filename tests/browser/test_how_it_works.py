from playwright.sync_api import expect

from cigar_core import explain_run
from cigar_core.api.experiments import Results
from cigar_core.library.example import find_example
from cigar_core.library.experiments import load_experiment
from cigar_core.output.wording import number
from cigar_core.store import open_store
from tests.browser.actions import MENU, address, control, open_page, press, rerun, settle


def test_a_presenter_steps_through_the_tour(visit, server, served):
    example = load_experiment(served, find_example(open_store(server.home)).id)
    page = visit(f"{server.url}/how-it-works?problem=9")
    picture = page.locator("[class*=st-key-picture-]")

    scores = picture.locator(".score")

    def arrive(step):
        expect(page.get_by_text(f"Step {step} of 10")).to_be_visible()
        settle(page)
        expect(picture.locator(".main-svg, svg.picture").first).to_be_visible()
        expect(page.locator(".st-key-narration").get_by_role("link").first).to_be_visible()
        assert address(page).get("step", "1") == str(step)

    def advance(step):
        page.get_by_role("button", name="Next").first.click()
        arrive(step)

    def changes_the_score(label):
        score = scores.first
        before = score.inner_text()
        press(page, label)
        expect(score).not_to_have_text(before)

    arrive(1)
    changes_the_score("Guess again")
    advance(2)
    page.keyboard.press("ArrowRight")
    arrive(3)
    with rerun(page):
        page.get_by_role("slider", name="Today’s problem").press("ArrowRight")
    arrive(3)
    expect(scores.first).to_have_text(number(example.grid("ga")[0, 8]))
    advance(4)
    with rerun(page):
        page.get_by_role("slider", name="Cases of problem 1").press("End")
    expect(scores).to_have_text([number(example.grid("cigar")[0, 0])] * 2)
    advance(5)
    injected = example.unit("cigar", 0).runs[9].injections
    first = injected[injected["generation"] == injected["generation"][0]]
    expect(scores.last).to_have_text(number(first["value"].min()))
    advance(6)
    expect(picture).to_contain_text("Problem 10 of")
    advance(7)
    expect(picture).to_contain_text("Memory helped")
    advance(8)
    explained = explain_run(Results(example), problem=9)
    expect(picture).to_contain_text(explained.findings[2].headline)
    advance(9)
    assert float(scores.last.inner_text().replace(",", "")) > 2 * example.grid("cigar")[0, 9]
    changes_the_score("Another unrelated problem")
    press(page, "10", "radio")
    arrive(10)
    expect(page.get_by_role("button", name="Next")).to_be_disabled()
    page.get_by_text("Job shop", exact=True).click()
    expect(picture).to_contain_text("The number: Finishing time")
    page.get_by_role("button", name="Back").click()
    arrive(9)

    page = visit(page.url.replace("step=9", "step=8"))
    page.get_by_role("link", name="Explain it in full").click()
    expect(page.get_by_text(explained.findings[2].evidence)).to_be_visible()


def test_the_first_screen_has_the_race_and_its_verdict_and_the_menu_leads_everywhere(visit, server):
    page = visit(server.url, width=1280, height=720)
    for part in (page.locator("svg.picture").last, page.locator(".key-figures")):
        expect(part).to_be_in_viewport(ratio=1)
    expect(page.locator(".key-figures b")).to_have_count(3)
    page.set_viewport_size({"width": 390, "height": 844})
    for part in (page.locator("svg.picture").last, page.locator(".key-figures")):
        expect(part).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 1280, "height": 720})
    for title in [title for titles in MENU.values() for title in titles]:
        open_page(page, title)
        expect(page).to_have_title(f"{title} · CIGAR")
    open_page(page, "How it works")
    press(page, "Glossary", "tab")
    expect(page.get_by_text("Case, on the Explain page. Not one stored answer")).to_be_visible()
    expect(page.get_by_text("1100 and 1110 have the schema 11*0.")).to_be_visible()

    for place, tab in (
        ("how-it-works?tab=the-idea", "Guided tour"),
        ("case-base?tab=experiments", "Case base"),
    ):
        page.goto(f"{server.url}/{place}")
        expect(control(page, tab, "tab")).to_have_attribute("aria-selected", "true")
