"""What workers, the command line and the dashboard add to the engine's time, as ratios."""

import os
import statistics
import tempfile
import time
from collections.abc import Collection, Iterator
from pathlib import Path

from playwright.sync_api import Browser, Page

import cigar_core
from benchmarks.load import trivial_server
from benchmarks.meters import seconds
from benchmarks.report import command_line, show
from cigar_core.domains import make_settings
from cigar_core.library.experiments import create_experiment
from cigar_core.store import operator_workspace
from harness.browser import chromium
from harness.page_client import PageClient
from harness.processes import Server, cigar

Row = tuple[str, ...]
PARTS = ("workers", "pages")
LONG = {"repeats": 100, "problems": 50}
CHART = ".js-plotly-plot .scatterlayer .trace"


def compared(name: str, measured: float, base: float) -> Row:
    return name, f"{measured:.2f} s, {base:.2f} s", f"{measured / base:.2f}"


def long_experiment(server: Server) -> Iterator[Row]:
    one, two = (
        seconds(lambda n=n: cigar_core.run_experiment("jobshop", workers=n, **LONG)) for n in (1, 2)
    )
    yield compared("one worker against two", one, two)
    options = [f"--set={name}={value}" for name, value in LONG.items()]
    command = seconds(lambda: cigar("run", "jobshop", *options, check=True))
    yield compared("`cigar run` against the API", command, two)
    with PageClient(server.operator_link) as client:
        client.open("results")
        queued = time.perf_counter()
        record = create_experiment(
            operator_workspace(), make_settings({"domain": "jobshop", **LONG})
        )
        client.open("results", "Continue with this memory", id=record.id)
        yield compared("the dashboard against the API", time.perf_counter() - queued, two)


def await_drawn(page: Page, selector: str, text: str = "") -> None:
    """Playwright's own waiting looks ever more seldom, which would add up to half a second."""
    found = "([s, t]) => [...document.querySelectorAll(s)].some(e => e.textContent.includes(t))"
    page.wait_for_function(found, arg=[selector, text], polling=10)


def opening(browser: Browser, server: Server | None, link: str, *wanted: str) -> float:
    """Seconds until `wanted` is drawn in a new tab, whose scripts the browser has cached."""
    with browser.new_context() as context:
        page = context.new_page()
        if server:
            page.goto(server.operator_link)
        times = []
        for _ in range(6):
            page.goto("about:blank")
            times.append(seconds(lambda: (page.goto(link), await_drawn(page, *wanted))))
    return statistics.median(times[1:])


def large_pages(browser: Browser, server: Server) -> Iterator[Row]:
    def results(**sizes: int) -> float:
        stored = cigar_core.run_experiment("circuits", workers=2, **sizes).save()
        return opening(browser, server, f"{server.url}/results?id={stored}", CHART)

    usual = results()
    yield compared("Results with 500 problems against 50", results(problems=500), usual)
    yield compared("Results with 100 repeats against 10", results(repeats=100), usual)
    tiny, times = cigar_core.run_experiment("circuits", problems=2, repeats=1), []
    for count in (10, 1000):
        for _ in range(count - len(operator_workspace().records("experiment"))):
            tiny.save()
        times.append(opening(browser, server, f"{server.url}/history", "p", "You are the operator"))
    yield compared("History with 1,000 experiments against 10", times[1], times[0])


def first_curve(browser: Browser, server: Server, folder: Path) -> Row:
    with trivial_server(folder) as link:
        trivial = opening(browser, None, link, "button", "Run experiment")
    page, times = browser.new_page(), []
    for _ in range(5):
        page.goto(server.operator_link)
        page.wait_for_selector("svg.picture")
        page.wait_for_timeout(1000)
        start = time.perf_counter()
        page.get_by_role("button", name="Run experiment").click()
        await_drawn(page, f".st-key-growing {CHART}, .st-key-quality {CHART}")
        times.append(time.perf_counter() - start)
        page.get_by_text("How much is gained?").wait_for()
    page.close()
    return compared("Run to first curve, against a trivial page", statistics.median(times), trivial)


def rows(parts: Collection[str], server: Server, folder: Path) -> Iterator[Row]:
    cigar_core.run_experiment("jobshop", problems=2, repeats=1)
    time.sleep(10)  # the worker warms up
    if "workers" in parts:
        yield from long_experiment(server)
    if "pages" in parts:
        with chromium() as browser:
            yield first_curve(browser, server, folder)
            yield from large_pages(browser, server)


def main() -> None:
    parts = command_line(__doc__, PARTS).parse_args().parts or PARTS
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["CIGAR_HOME"] = str(folder / "home")
        with Server(folder / "home") as server:
            show("Overheads", ("measure", "times", "ratio"), rows(parts, server, folder))


if __name__ == "__main__":
    main()
