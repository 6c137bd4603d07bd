"""What a person does on a page. Each action waits for an event, never for a length of time."""

from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit
from weakref import WeakKeyDictionary

from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from cigar_core.store import Workspace, open_store
from cigar_core.store.access import owner_of

MENU = {
    "See it learn": ("Playground", "How it works"),
    "Look into a result": ("Results", "Explain", "History"),
    "Put it to work": ("Solve", "Research"),
}
_sockets = WeakKeyDictionary()


def follow_socket(page):
    """Lets `rerun` see what the server sends to this page."""
    page.on("websocket", lambda socket: _sockets.__setitem__(page, socket))


def settle(page):
    """Wait until the page is drawn whole, so that a click does not land on a part that moves."""
    page.wait_for_function(
        """() => document.querySelector("[data-test-script-state=notRunning]")
            && !document.querySelector(
                "[data-stale=true], [data-testid=stSkeleton], [data-testid=stAppSkeleton]")"""
    )


@contextmanager
def rerun(page):
    """For an action that makes the server draw again, where no `expect` can tell that it has."""
    settle(page)
    with _sockets[page].expect_event("framereceived", _ends_a_run):
        yield
    # Unlike `evaluate`, this has a limit.
    page.wait_for_function(
        "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
    )
    settle(page)


def control(scope, label, role="button"):
    """The controls with exactly this label. `scope` is a page or a part of one."""
    return scope.get_by_role(role, name=label, exact=True)


def press(scope, label, role="button"):
    """Click the first control with this label; `role` may also be "tab", "link" or "radio"."""
    target = control(scope, label, role).first
    expect(target).to_be_visible()
    settle(target.page)
    target.click()


def open_page(page, title):
    """Go to a page through the menu."""
    settle(page)
    group = next((group for group, titles in MENU.items() if title in titles), None)
    if group:
        page.get_by_role("button", name=group).click()
    press(page, title, "menuitem" if group else "link")


def fill(scope, label, value, role="spinbutton"):
    """Type a new value into a box, and wait for the page's answer. For text, role="textbox"."""
    box = scope.get_by_role(role, name=label, exact=True)
    expect(box).to_be_visible()
    with rerun(box.page):
        box.fill(str(value))
        box.press("Enter")


def choose(scope, label, option):
    """Pick another option of a select box, and wait for the page's answer."""
    box = scope.get_by_role("combobox", name=label).first
    expect(box).to_be_visible()
    with rerun(box.page):
        box.click()
        box.press_sequentially(option)  # a long list draws only the options in view
        box.page.get_by_role("option", name=option).first.click()


def download(scope, label):
    """Press a download button. Returns the path of the file, under the name it was offered by."""
    with control(scope, label).page.expect_download() as started:
        press(scope, label)
    received = Path(started.value.path())
    named = received.with_name(f"{received.name}-named") / started.value.suggested_filename
    started.value.save_as(named)
    return named


def heading(scope, text):
    return scope.get_by_role("heading", name=text).first


def address(page):
    """The query parameters in the address bar."""
    return dict(parse_qsl(urlsplit(page.url).query))


def shared_link(page):
    press(page, "Share")
    link = page.get_by_test_id("stPopoverBody").locator("code").inner_text()
    page.keyboard.press("Escape")
    return link


def workspace_of(page, server):
    """The private workspace of the visitor whose browser this is."""
    [cookie] = [c for c in page.context.cookies() if c["name"] == "cigar-visitor"]
    assert cookie["httpOnly"]
    store = open_store(server.home)
    return Workspace(store, owner_of(store, cookie["value"]))


def _ends_a_run(frame):
    message = ForwardMsg.FromString(frame)
    cut_short = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
    return message.WhichOneof("type") == "script_finished" and not cut_short
