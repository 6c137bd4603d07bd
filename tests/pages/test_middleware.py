"""What the server answers before any page runs."""

import shutil

import pytest
import requests
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from cigar_core.settings.hosting import MEGABYTE
from cigar_core.store.access import new_key
from harness.page_client import PageClient
from harness.processes import Server, free_port
from tests.library.test_old_stores import FIXTURES

pytestmark = pytest.mark.xdist_group("middleware")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = shutil.copytree(FIXTURES / "format-1", tmp_path_factory.mktemp("middleware") / "home")
    limits = {"CIGAR_VISITOR_UPLOAD_MB": "1", "CIGAR_VISITOR_WORK": "0"}
    with Server(home, environment=limits) as running:
        yield running


@pytest.fixture
def http():
    with requests.Session() as session:
        session.trust_env = False
        session.headers["accept"] = "text/html"
        yield session


def test_a_local_address_or_a_wrong_key_makes_no_operator(server):
    for link in (server.url, f"{server.url}/?key=operator", f"{server.url}/?key={new_key()}"):
        with PageClient(link) as visitor:
            visitor.open("history", until="Run your first one")
            visitor.open("")
            visitor.press("Run experiment", until="too large for a visitor")


def test_cookies_are_hidden_from_scripts_and_secure_behind_https(server, http):
    plain = http.get(server.url).headers["set-cookie"]
    assert "HttpOnly" in plain
    assert "Secure" not in plain
    assert (
        "Secure"
        in http.get(server.url, headers={"x-forwarded-proto": "https"}).headers["set-cookie"]
    )


def test_the_key_is_traded_for_a_cookie_on_this_host(server, http):
    key = server.operator_link.partition("?")[2]
    answer = http.get(f"{server.url}//results?id=1&{key}", allow_redirects=False)
    assert answer.headers["location"] == "/results?id=1"


def test_the_size_of_an_upload_is_checked_by_the_server(server, http):
    def is_refused(size):
        # Streamlit itself turns down what the gate lets by, since no such session exists.
        answer = http.put(f"{server.url}/_stcore/upload_file/a/b", data=bytes(size))
        return answer.status_code == 413

    assert not is_refused(MEGABYTE)
    assert is_refused(MEGABYTE + 60_000)
    http.get(server.operator_link)
    assert not is_refused(MEGABYTE + 60_000)


def test_another_sites_page_cannot_use_the_cookie(server, http):
    other = f"http://127.0.0.1:{free_port()}"
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"ws://127.0.0.1:{server.port}/_stcore/stream", origin=other, proxy=None)
    answer = http.post(f"{server.url}/?key={new_key()}", headers={"origin": other})
    assert "set-cookie" not in answer.headers
