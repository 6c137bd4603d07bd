"""The open files of the server and the worker, while a browser watches a run that never ends.

Both work under the limit that macOS sets by default.
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import expect

from benchmarks.report import command_line, show
from cigar_core.domains import make_settings
from cigar_core.library.experiments import create_experiment
from cigar_core.store import OPERATOR, Workspace, open_store
from harness.browser import chromium
from harness.processes import CIGAR, Server, eventually, processes_of
from harness.soak import named

ENDLESS = {"domain": "circuits", "problems": 2000, "repeats": 100, "generations": 300}
LIMIT = 256
SAMPLE_SECONDS = 2
SILENT_SECONDS = 30
"""A page that gets nothing for this long has died."""
LEEWAY = 4
"""Files that are open for a moment, such as a rerun's connection and its journal."""


def watch(page, server, minutes):
    """The counts of open files, by process. Raises if the page dies."""
    workspace = Workspace(open_store(server.home), OPERATOR)
    record_id = create_experiment(workspace, make_settings(ENDLESS)).id
    eventually(lambda: workspace.own(record_id).progress)
    page.goto(server.operator_link)
    with page.expect_websocket() as opened:
        page.goto(f"{server.url}/results?id={record_id}")
    stop = page.get_by_role("button", name="Stop").first
    expect(page.get_by_text("% done")).to_be_visible(timeout=120_000)
    worker = named(processes_of(server.home), "cigar_core.jobs.worker")[0]
    processes = {"server": psutil.Process(server.process.pid), "worker": worker}
    counts, end = {name: [] for name in processes}, time.monotonic() + 60 * minutes
    while time.monotonic() < end:
        page.wait_for_timeout(1000 * SAMPLE_SECONDS)
        opened.value.wait_for_event("framereceived", timeout=1000 * SILENT_SECONDS)
        expect(stop).to_be_visible(timeout=1000 * SILENT_SECONDS)
        expect(page.get_by_test_id("stException")).to_have_count(0)
        for name, process in processes.items():
            counts[name].append(process.num_fds())
    assert workspace.own(record_id).status == "running", workspace.own(record_id).message
    assert "Traceback" not in server.log.read_text(), server.log.read_text()
    return counts


def grows(counts):
    fifth = max(len(counts) // 5, 1)
    return median(counts[-fifth:]) > median(counts[:fifth]) + LEEWAY


def main():
    parser = command_line(__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    minutes = parser.parse_args().minutes
    limited = ["sh", "-c", f'ulimit -n {LIMIT} && exec "$@"', "sh", *CIGAR]
    with (
        tempfile.TemporaryDirectory() as scratch,
        Server(Path(scratch) / "home", command=limited) as server,
        chromium() as browser,
    ):
        counts = watch(browser.new_page(), server, minutes)
    show(
        f"Open files over {minutes:g} minutes, of at most {LIMIT}",
        ("process", "first", "greatest", "last"),
        [(name, seen[0], max(seen), seen[-1]) for name, seen in counts.items()],
    )
    if growing := [name for name, seen in counts.items() if grows(seen)]:
        sys.exit(f"The count grows: {', '.join(growing)}.")


if __name__ == "__main__":
    main()
