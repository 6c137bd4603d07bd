import pytest
from playwright.sync_api import expect

from cigar_core.domains import make_settings
from cigar_core.jobs.direct import run_directly
from cigar_core.library.example import EXAMPLE, EXAMPLES
from cigar_core.library.experiments import create_experiment, save_experiment
from cigar_core.store import OPERATOR, Workspace, open_store
from harness.processes import Server
from tests.browser.actions import address, control, press, settle, shared_link, workspace_of

SMALL = {"domain": "circuits", "problems": 4, "repeats": 2}
TITLE = '<img src="/markup"> **bold** ![x](/markup) :red[no]'
NOTES = "<script>document.title = 1</script> [link](/markup) =1+1"


@pytest.fixture(scope="module")
def own_server(browser, tmp_path_factory):
    home = tmp_path_factory.mktemp("hosted") / "home"
    example = run_directly(make_settings(EXAMPLE | {"repeats": 1}))
    save_experiment(Workspace(open_store(home), EXAMPLES), example)
    with Server(home) as running:
        yield running


def describe(page):
    press(page, "Title and notes")
    page.get_by_role("textbox", name="Title").fill(TITLE)
    page.get_by_role("textbox", name="Notes").fill(NOTES)
    press(page, "Save")
    expect(page.get_by_role("heading", name=TITLE, exact=True)).to_be_visible()


def test_two_visitors_share_a_link_and_nothing_else(own_server, visit):
    history = f"{own_server.url}/history"
    first = visit(history)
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
    second = visit(link)
    expect(second.get_by_role("heading", name=TITLE, exact=True)).to_be_visible()
    expect(second.get_by_text(NOTES, exact=True)).to_be_visible()
    expect(second.get_by_role("tab", name="Solutions")).to_have_attribute("aria-selected", "true")
    expect(second.get_by_test_id("stSliderThumbValue")).to_have_text(["2", "2"])
    settle(second)
    expect(control(second, "Title and notes")).to_have_count(0)
    press(second, "Tweak and rerun")
    press(second, "Run with these settings")
    expect(control(second, "Title and notes")).to_be_visible()
    settle(second)
    expect(control(second, "Continue with this memory")).to_be_visible()
    [copy] = workspace_of(second, own_server).records("experiment")
    assert copy.status == "finished"
    assert address(second)["id"] == copy.id

    second.goto(f"{own_server.url}/results?id={stopped.id}")
    expect(second.get_by_text("This was stopped")).to_be_visible()
    settle(second)
    expect(control(second, "Resume")).to_have_count(0)
    second.goto(history)
    expect(second.get_by_text("Use this history in another browser")).to_be_visible()
    expect(second.locator("h3.heading")).to_have_text([copy.title])
    assert theirs.records("experiment") == before

    first.goto(history)
    first.get_by_text("Use this history in another browser").click()
    expect(first.locator("h3.heading")).to_have_text([TITLE, "Unfinished"])
    expect(first.locator("code")).to_contain_text("key=")
    third = visit(first.locator("code").text_content())
    control(third, "Switch workspace").click()
    expect(third.locator("h3.heading")).to_have_text([TITLE, "Unfinished"])
    assert third.url == history
    press(third, "Delete")
    press(third, "Delete for good")
    expect(third.locator("h3.heading")).to_have_text(["Unfinished"])
    second.goto(link)
    expect(second.get_by_text("There is no experiment at this link")).to_be_visible()
    assert workspace_of(second, own_server).records("experiment") == [copy]


def test_the_operator_publishes_and_the_secret_stays_behind(own_server, visit):
    workspace = Workspace(open_store(own_server.home), OPERATOR)
    record = save_experiment(workspace, run_directly(make_settings(SMALL)))
    # With another seed on record, a replay goes as it would under a changed engine.
    reseeded = record.request["settings"] | {"seed": 99}
    workspace.update(record.id, request=record.request | {"settings": reseeded})
    key = own_server.operator_link.partition("key=")[2]
    operator = visit(f"{own_server.url}/results?id={record.id}&tab=injections&key={key}")
    assert key not in operator.url
    describe(operator)
    press(operator, "Publish to gallery")
    expect(control(operator, "Remove from gallery")).to_be_visible()
    operator.get_by_text("Replay this run").click()
    expect(operator.get_by_text("This replay differs from the stored run")).to_be_visible()
    view = f"results?id={record.id}&tab=injections&replay=on"
    assert shared_link(operator) == f"{own_server.url}/{view}"
    assert key not in operator.content() + operator.evaluate("document.cookie")

    visitor = visit(own_server.url)
    expect(visitor.get_by_role("heading", name=TITLE, exact=True)).to_be_visible()
    visitor.get_by_role("link", name="Open").click()
    expect(control(visitor, "Tweak and rerun")).to_be_visible()
    settle(visitor)
    expect(visitor.get_by_role("button", name="gallery")).to_have_count(0)

    press(operator, "Remove from gallery")
    expect(control(operator, "Publish to gallery")).to_be_visible()
    assert workspace.gallery() == []
