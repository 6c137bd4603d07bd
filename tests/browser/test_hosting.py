import re
from contextlib import ExitStack
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from cigar_core.domains import make_settings
from cigar_core.jobs.direct import run_directly
from cigar_core.jobs.example import EXAMPLES
from cigar_core.jobs.experiments import create_experiment, save_experiment
from cigar_core.store import OPERATOR, Workspace, open_store
from cigar_core.store.access import owner_of
from tests.support import Server

SMALL = {"domain": "circuits", "problems": 4, "repeats": 2}
TITLE = '<img src="/markup"> **bold** ![x](/markup) :red[no]'
NOTES = "<script>document.title = 1</script> [link](/markup) =1+1"


@pytest.fixture(scope="module")
def own_server(browser, tmp_path_factory):
    home = tmp_path_factory.mktemp("hosted") / "home"
    save_experiment(Workspace(open_store(home), EXAMPLES), run_directly(make_settings(SMALL)))
    with Server(home) as running:
        yield running


@pytest.fixture
def new_browser(browser, own_server):
    """Requests to anywhere but the server are blocked, and fail the test."""
    strays = []

    def is_stray(url):
        return not url.startswith(f"{own_server.url}/") or url.endswith("/markup")

    def block(route):
        strays.append(route.request.url)
        route.abort()

    with ExitStack() as stack:

        def open_at(link):
            viewport = {"width": 1366, "height": 1000}
            context = stack.enter_context(browser.new_context(viewport=viewport))
            context.set_default_timeout(90_000)
            context.route(is_stray, block)
            page = context.new_page()
            page.goto(link)
            return page

        yield open_at
    assert not strays


def button(page, name):
    return page.get_by_role("button", name=re.compile(f"{name}$"))


def settled(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_test_id("stException")).to_have_count(0)


def shared_link(page):
    button(page, "Share( expand_more)?").click()
    return page.get_by_test_id("stPopoverBody").locator("code").inner_text()


def describe(page):
    button(page, "Title and notes").click()
    page.get_by_role("textbox", name="Title").fill(TITLE)
    page.get_by_role("textbox", name="Notes").fill(NOTES)
    button(page, "Save").click()
    expect(page.get_by_role("heading", name=TITLE, exact=True)).to_be_visible()


def workspace_of(page, server):
    [cookie] = [c for c in page.context.cookies() if c["name"] == "cigar-visitor"]
    assert cookie["httpOnly"]
    store = open_store(server.home)
    return Workspace(store, owner_of(store, cookie["value"]))


def test_two_visitors_share_a_link_and_nothing_else(own_server, new_browser):
    history = f"{own_server.url}/history"
    first = new_browser(history)
    theirs = workspace_of(first, own_server)
    stopped = create_experiment(theirs, make_settings(SMALL), status="stopped", title="Unfinished")
    record = save_experiment(theirs, run_directly(make_settings(SMALL)))
    first.goto(f"{own_server.url}/results?id={record.id}&tab=solutions&problem=2&repeat=2")
    describe(first)
    link = shared_link(first)
    before = theirs.records("experiment")
    first.goto("about:blank")

    own_server.kill()
    own_server.start()
    second = new_browser(link)
    expect(second.get_by_role("heading", name=TITLE, exact=True)).to_be_visible()
    expect(second.get_by_text(NOTES, exact=True)).to_be_visible()
    expect(second.get_by_role("tab", name="Solutions")).to_have_attribute("aria-selected", "true")
    expect(second.get_by_test_id("stSliderThumbValue")).to_have_text(["2", "2"])
    settled(second)
    expect(button(second, "Title and notes")).to_have_count(0)
    button(second, "Tweak and rerun").click()
    button(second, "Run with these settings").click()
    expect(button(second, "Title and notes")).to_be_visible()
    [copy] = workspace_of(second, own_server).records("experiment")
    assert parse_qs(urlsplit(second.url).query)["id"] == [copy.id]

    second.goto(f"{own_server.url}/results?id={stopped.id}")
    expect(second.get_by_text("This was stopped")).to_be_visible()
    settled(second)
    expect(button(second, "Resume")).to_have_count(0)
    second.goto(history)
    expect(second.get_by_text("Use this history in another browser")).to_be_visible()
    expect(second.locator("h3.heading")).to_have_text([copy.title])
    assert theirs.records("experiment") == before

    first.goto(history)
    first.get_by_text("Use this history in another browser").click()
    expect(first.locator("h3.heading")).to_have_text([TITLE, "Unfinished"])
    expect(first.locator("code")).to_contain_text("key=")
    third = new_browser(first.locator("code").text_content())
    button(third, "Switch workspace").click()
    expect(third.locator("h3.heading")).to_have_text([TITLE, "Unfinished"])
    assert third.url == history
    button(third, "Delete").first.click()
    button(third, "Delete for good").click()
    expect(third.locator("h3.heading")).to_have_text(["Unfinished"])
    second.goto(link)
    expect(second.get_by_text("There is no experiment at this link")).to_be_visible()
    assert workspace_of(second, own_server).records("experiment") == [copy]


def test_the_operator_publishes_and_the_secret_stays_behind(own_server, new_browser):
    workspace = Workspace(open_store(own_server.home), OPERATOR)
    record = save_experiment(workspace, run_directly(make_settings(SMALL)))
    # With another seed on record, a replay goes as it would under a changed engine.
    reseeded = record.request["settings"] | {"seed": 99}
    workspace.update(record.id, request=record.request | {"settings": reseeded})
    key = own_server.operator_link.partition("key=")[2]
    operator = new_browser(f"{own_server.url}/results?id={record.id}&tab=injections&key={key}")
    assert key not in operator.url
    describe(operator)
    button(operator, "Publish to gallery").click()
    expect(button(operator, "Remove from gallery")).to_be_visible()
    operator.get_by_text("Replay this run").click()
    expect(operator.get_by_text("This replay differs from the stored run")).to_be_visible()
    assert shared_link(operator) == f"{own_server.url}/results?id={record.id}&tab=injections"
    assert key not in operator.content() + operator.evaluate("document.cookie")

    visitor = new_browser(own_server.url)
    expect(visitor.get_by_role("heading", name=TITLE, exact=True)).to_be_visible()
    visitor.get_by_role("link", name="Open").click()
    expect(button(visitor, "Tweak and rerun")).to_be_visible()
    settled(visitor)
    expect(button(visitor, "gallery")).to_have_count(0)
