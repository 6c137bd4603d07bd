import re

from playwright.sync_api import expect


def test_a_preset_is_explored_and_searched_inside(page, server):
    page.goto(f"{server.url}/explain")
    page.get_by_role("link", name="Biggest number").click()
    expect(page.get_by_text("Gene 0 matters most")).to_be_visible()

    page.get_by_role("tab", name="Tree").click()
    nodes = page.locator(".st-key-tree .scatterlayer .trace").nth(1).locator(".point")
    nodes.first.click(force=True)
    expect(page.get_by_text("400 of the 400 solutions")).to_be_visible()
    nodes.nth(1).click(force=True)
    expect(page.get_by_text("Depth 1 below the root")).to_be_visible()
    page.get_by_role("button", name="Zoom in").last.click()
    expect(page).to_have_url(re.compile("top=1"))

    page.get_by_role("button", name="Draw it, or search inside it").click()
    page.get_by_role("button", name="Search inside this schema").click()
    expect(page.get_by_text("shrinks the possible solutions from 1,024")).to_be_visible()

    page.get_by_text("Settings", exact=True).click()
    page.get_by_role("spinbutton", name="Population").fill("30")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Explain with these settings").click()
    expect(page.get_by_text("The search tried 600 solutions")).to_be_visible()


def test_results_lead_to_the_explanation_in_one_click(page, server):
    page.goto(f"{server.url}/results?tab=solutions")
    page.get_by_role("link", name="Why does this answer work?").last.click()
    expect(page.get_by_text("The most promising group is case")).to_be_visible()
    expect(page.get_by_text("The replay differs")).to_have_count(0)
