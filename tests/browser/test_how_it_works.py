from playwright.sync_api import expect

from tests.browser.actions import control, heading, press


def test_the_idea_leads_on_and_the_glossary_explains_case_and_schema(operator_at):
    page = operator_at("how-it-works")
    expect(page.locator(".js-plotly-plot")).to_have_count(3)
    press(page, "Glossary", "tab")
    expect(page.get_by_text("Case. An answer kept for later")).to_be_visible()
    expect(page.get_by_text("Case, on the Explain page. Not one stored answer")).to_be_visible()
    expect(page.get_by_text("1100 and 1110 have the schema 11*0.")).to_be_visible()

    press(page, "The idea", "tab")
    page.get_by_role("link", name="Test what its inventors claimed").click()
    expect(control(page, "Claims", "tab")).to_have_attribute("aria-selected", "true")
    press(page, "The idea", "tab")
    expect(heading(page, "Does it work?")).to_be_visible()
    page.get_by_role("link", name="Run an experiment").click()
    expect(page.get_by_text("What should it solve?")).to_be_visible()
