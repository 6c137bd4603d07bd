import os

import pytest
from playwright.sync_api import expect

from cigar_core.jobs.worker_warmup import STEPS
from cigar_core.store import Workspace, open_store, operator_workspace
from cigar_core.store.access import new_key, owner_of
from harness.browser import chromium
from harness.processes import Server, stop_processes

expect.set_options(timeout=90_000)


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


@pytest.fixture
def new_visitor(home):
    """Each call is a browser with a new cookie."""
    return lambda: Workspace(open_store(), owner_of(open_store(), new_key()))


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """A real `cigar serve`, shared by the browser tests that do not restart it."""
    # Compiling here keeps it out of the time limit of whichever test meets a kernel first.
    for step in STEPS:
        step(lambda: False)
    with Server(tmp_path_factory.mktemp("served") / "home") as running:
        yield running
