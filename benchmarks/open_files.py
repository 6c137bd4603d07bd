"""The open files of the server and the worker, while a browser watches a run that never ends.

Both work under the limit that macOS sets by default.

    python -m benchmarks.open_files [--minutes 10]
"""

import argparse
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import expect, sync_playwright

from cigar_core.domains import make_settings
from cigar_core.library.experiments import create_experiment
from cigar_core.store import OPERATOR, Workspace, open_store
from harness.processes import CIGAR, Server, eventually, processes_of

ENDLESS = {"domain": "circuits", "problems": 2000, "repeats": 100}
LIMIT = 256
SAMPLE_SECONDS = 2
SILENT_SECONDS = 30
"""A page that gets nothing for this long has died."""
LEEWAY = 4
"""Files that are open for a moment, such as a rerun's connection and its journal."""


def find_worker(home):
    return next((p for p in processes_of(home) if "cigar_core.jobs.worker" in p.cmdline()), None)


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
    processes = {"server": psutil.Process(server.process.pid), "worker": find_worker(server.home)}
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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    minutes = parser.parse_args().minutes
    limited = ["sh", "-c", f'ulimit -n {LIMIT} && exec "$@"', "sh", *CIGAR]
    with (
        tempfile.TemporaryDirectory() as scratch,
        Server(Path(scratch) / "home", command=limited) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(
            executable_path=os.environ.get("CIGAR_BROWSER") or shutil.which("chromium"),
            args=["--disable-background-networking"],
        )
        counts = watch(browser.new_page(), server, minutes)
    print(f"Minutes watched: {minutes:g}. Open files, of at most {LIMIT}:\n")
    print("| process | first | greatest | last |\n|---|---|---|---|")
    for name, seen in counts.items():
        print(f"| {name} | {seen[0]} | {max(seen)} | {seen[-1]} |")
    if growing := [name for name, seen in counts.items() if grows(seen)]:
        sys.exit(f"The count grows: {', '.join(growing)}.")


if __name__ == "__main__":
    main()
