import re

from playwright.sync_api import expect


def test_a_sweep_from_its_form_to_a_comparison_of_its_cells(page, server):
    page.goto(f"{server.url}/research?tab=sweep")
    values = page.get_by_role("textbox", name="Injection share (%): values to try")
    values.fill("5, lots")
    values.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("must be a number from 0 to 90; got lots")
    values.fill("5, 20")
    values.press("Enter")
    expect(page.get_by_text(re.compile("2 experiments, 1,488,000 tries: roughly"))).to_be_visible()
    run = page.get_by_role("button", name="Run sweep")
    expect(run).to_have_count(1)  # the last run's button lingers for a moment
    run.click()
    expect(page.get_by_text(re.compile(r"Clearly better in \d of 2 comparisons"))).to_be_visible()
    expect(page.get_by_text("How does the gain change?")).to_be_visible()

    link = page.get_by_role("link", name="Open its results").get_attribute("href")
    cell = re.search(r"id=(\w+)", link)[1]
    page.goto(f"{server.url}/research?tab=compare&ids={cell},gone")
    expect(page.get_by_text("There is no experiment gone.")).to_be_visible()
    page.get_by_role("combobox").click()
    page.get_by_role("option", name="(example)").click()
    expect(page.get_by_text("B met other problems than A")).to_be_visible()
    expect(page).to_have_url(re.compile(rf"ids={cell}(,|%2C)\w{{24}}"))


def test_a_claim_has_no_verdict_until_it_is_tested(page, server):
    page.goto(f"{server.url}/how-it-works")
    page.get_by_role("link", name="Test what its inventors claimed").click()
    buttons = page.get_by_role("button", name="Test this claim")
    expect(buttons).to_have_count(13)
    expect(page.get_by_text("The claim:")).to_have_count(0)
    buttons.first.click()
    expect(page.get_by_text("Holds", exact=True)).to_have_count(2)
    expect(buttons).to_have_count(11)
    page.get_by_role("link", name="See the experiments behind this").click()
    expect(page.get_by_role("heading", name="The paper's claims: Logic circuits")).to_be_visible()
    expect(page.get_by_text("Holds", exact=True)).to_have_count(2)
