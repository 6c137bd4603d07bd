import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from cigar_core.store import operator_workspace
from tests.support import Server, stop_processes

expect.set_options(timeout=90_000)


def pytest_collection_modifyitems(items):
    # Streamlit redraws in steps, and on a busy machine a click can land between two of them.
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.flaky(reruns=1))


@pytest.fixture(scope="session", autouse=True)
def _never_the_users_data(tmp_path_factory):
    os.environ["CIGAR_HOME"] = str(tmp_path_factory.mktemp("default-home"))


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty data folder. Whatever was started for it is ended afterwards."""
    folder = tmp_path / "home"
    monkeypatch.setenv("CIGAR_HOME", str(folder))
    yield folder
    stop_processes(folder)


@pytest.fixture
def workspace(home):
    return operator_workspace()


@pytest.fixture(scope="session")
def browser():
    program = os.environ.get("CIGAR_BROWSER") or next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=["--disable-background-networking"]
        )


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """A real `cigar serve`, shared by the browser tests that do not restart it."""
    with Server(tmp_path_factory.mktemp("served") / "home") as running:
        yield running


@pytest.fixture
def page(browser, server):
    """The operator's browser, at the home page of `server`."""
    with browser.new_context(viewport={"width": 1366, "height": 1000}) as context:
        context.set_default_timeout(90_000)
        page = context.new_page()
        page.goto(server.operator_link)
        yield page
        expect(page.get_by_test_id("stException")).to_have_count(0, timeout=1000)
