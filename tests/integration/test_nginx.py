"""The dashboard behind nginx with TLS, set up as docs/hosting.md says, all on loopback."""

import os
import re
import shutil
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from cigar_core.domains import make_settings
from cigar_core.jobs.direct import run_directly
from cigar_core.library.example import EXAMPLE, EXAMPLES
from cigar_core.library.experiments import save_experiment
from cigar_core.store import OPERATOR, Workspace, open_store
from harness.processes import Server, eventually, free_port
from tests.browser.actions import control, download, heading, press, settle
from tests.jobs.work import SMALL

pytestmark = pytest.mark.xdist_group("nginx")
HOSTING = Path(__file__).parents[2] / "docs" / "hosting.md"
CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    scgi_temp_path scgi;
    uwsgi_temp_path uwsgi;
    access_log access.log;
    server {
        listen 127.0.0.1:PORT ssl;
        ssl_certificate certificate.pem;
        ssl_certificate_key key.pem;
        LOCATION
    }
}
"""
SELF_SIGNED = (
    "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1"
    " -keyout key.pem -out certificate.pem"
)


@pytest.fixture(scope="module")
def backend(tmp_path_factory):
    home = tmp_path_factory.mktemp("proxied") / "home"
    example = run_directly(make_settings(EXAMPLE | {"repeats": 1}))
    save_experiment(Workspace(open_store(home), EXAMPLES), example)
    with Server(home) as running:
        yield running


@pytest.fixture(scope="module")
def public(backend):
    """The address of nginx."""
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    assert nginx, "These tests need nginx."
    folder, port = backend.home.parent, free_port()
    [location] = re.findall(r"```nginx\n(.*?)```", HOSTING.read_text("utf-8"), re.DOTALL)
    assert "http://127.0.0.1:8501" in location
    location = location.replace("http://127.0.0.1:8501", backend.url)
    configuration = CONFIGURATION.replace("PORT", str(port)).replace("LOCATION", location)
    (folder / "nginx.conf").write_text(configuration, "utf-8")
    subprocess.run(SELF_SIGNED.split(), cwd=folder, check=True, capture_output=True)

    def listens():
        assert process.poll() is None, (folder / "error.log").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            eventually(listens)
            yield f"https://127.0.0.1:{port}"
        finally:
            process.kill()


@pytest.fixture
def visit(browser, public):
    """Opens a link in a new browser, all of whose traffic must go through nginx."""
    urls = []
    with ExitStack() as stack:

        def open_at(link):
            context = stack.enter_context(browser.new_context(ignore_https_errors=True))
            context.set_default_timeout(90_000)
            page = context.new_page()
            for event in ("request", "websocket"):
                page.on(event, lambda sent: urls.append(sent.url))
            page.goto(link)
            return page

        yield open_at
    origins = {"/".join(url.split("/")[:3]) for url in urls if not url.startswith("blob:")}
    assert origins == {public, public.replace("https", "wss")}


def our_cookies(page):
    cookies = [c for c in page.context.cookies() if c["name"].startswith("cigar-")]
    assert all(cookie["secure"] and cookie["httpOnly"] for cookie in cookies)
    return {cookie["name"].split("-")[1] for cookie in cookies}


def test_the_operator_shares_a_link_and_a_visitor_downloads_from_it(backend, public, visit):
    experiment = run_directly(make_settings(SMALL))
    operators = Workspace(open_store(backend.home), OPERATOR)
    record = save_experiment(operators, experiment)
    key = backend.operator_link.partition("key=")[2]
    operator = visit(f"{public}/results?id={record.id}&tab=details&key={key}")
    expect(control(operator, "Title and notes")).to_be_visible()
    assert key not in operator.url
    assert our_cookies(operator) == {"operator", "visitor"}
    press(operator, "Share")
    link = operator.get_by_test_id("stPopoverBody").locator("code").inner_text()
    assert link == f"{public}/results?id={record.id}&tab=details"

    visitor = visit(link)
    expect(heading(visitor, record.title)).to_be_visible()
    table = pd.read_csv(download(visitor, "Results (CSV)"))
    pd.testing.assert_frame_equal(table, experiment.table(), check_dtype=False)
    expect(control(visitor, "Title and notes")).to_have_count(0)
    assert our_cookies(visitor) == {"visitor"}
    assert key not in (backend.home.parent / "access.log").read_text()


def test_a_visitor_uploads_more_than_nginx_allows_by_default(public, visit, tmp_path):
    orders = pd.DataFrame({"job": range(40), "machine": "Saw", "duration": 2, "note": "x" * 30_000})
    orders.to_csv(tmp_path / "week.csv", index=False)
    visitor = visit(f"{public}/solve")
    settle(visitor)
    visitor.locator("input[type=file]").set_input_files(tmp_path / "week.csv")
    expect(visitor.get_by_text("A job shop of 40 jobs")).to_be_visible()
    press(visitor, "Solve")
    expect(visitor.get_by_text("Finishing time: 80", exact=True)).to_be_visible()
    visitor.reload()
    expect(visitor.get_by_text("Finishing time: 80", exact=True)).to_be_visible()
