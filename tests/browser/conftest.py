import json
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from cigar_core.store import OPERATOR, Workspace, open_store
from tests.browser.actions import follow_socket, workspace_of

HERE = Path(__file__).parent


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One process runs these tests, so that the last of them knows all that the others pressed."""
    for item in items:
        if item.path.parent == HERE:
            item.add_marker(pytest.mark.xdist_group("browser"))
    items.sort(key=lambda item: item.path.name == "test_every_button.py")


@pytest.fixture(scope="session")
def buttons():
    """Under "drawn" and "pressed", the page and label of each such button so far."""
    return defaultdict(set)


@pytest.fixture
def visit(browser, buttons):
    """Opens a link as a new person would. No page may show a traceback or leave this machine."""
    pages, strays = [], []

    def note(message):
        if message.text.startswith("cigar-button "):
            event, *button = json.loads(message.text.partition(" ")[2])
            buttons[event].add(tuple(button))

    def is_stray(url):
        return not url.startswith("http://127.0.0.1:") or url.endswith("/markup")

    def block(route):
        strays.append(route.request.url)
        route.abort()

    with ExitStack() as stack:

        def open_at(link, width=1366, height=1000, **options):
            viewport = {"width": width, "height": height}
            context = stack.enter_context(browser.new_context(viewport=viewport, **options))
            context.set_default_timeout(90_000)
            context.add_init_script(path=HERE / "buttons.js")
            context.on("console", note)
            context.route(is_stray, block)
            pages.append(page := context.new_page())
            follow_socket(page)
            page.goto(link)
            return page

        yield open_at
        for page in pages:
            expect(page.get_by_test_id("stException")).to_have_count(0, timeout=1000)
    assert not strays


@pytest.fixture
def page(visit, server):
    """The operator's browser, at the home page of `server`."""
    return visit(server.operator_link)


@pytest.fixture
def operator_at(visit, server):
    """Opens the operator's browser at an address such as "history" or "results?id=…"."""
    key = server.operator_link.partition("?")[2]
    return lambda place, **size: visit(
        f"{server.url}/{place}{'&' if '?' in place else '?'}{key}", **size
    )


@pytest.fixture
def served(server):
    """The operator's workspace on `server`, which all these tests share."""
    return Workspace(open_store(server.home), OPERATOR)


@pytest.fixture
def visitor_at(visit, server):
    """Opens a new visitor's browser at an address. Returns the page and the private workspace."""

    def open_at(place):
        page = visit(f"{server.url}/{place}")
        return page, workspace_of(page, server)

    return open_at
