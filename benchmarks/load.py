"""Visitors who all arrive at once on loopback, open a result and start a small experiment.

The same clients then make as many requests of a trivial Streamlit page.
"""

import subprocess
import sys
import tempfile
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from benchmarks.report import command_line, show
from cigar_core.library.example import find_example
from cigar_core.store import open_store
from cigar_core.store.record import VISITOR_PREFIX
from harness.page_client import PageClient
from harness.processes import Server, eventually, free_port

RUN, FINISHED = "Run experiment", "Continue with this memory"
SMALL = {"Problems in a row": "10", "Repeats": "3"}
TRIVIAL_PAGE = f"""import streamlit as st
st.title("A trivial page")
for label in {list(SMALL)}:
    st.select_slider(label, {list(SMALL.values())})
st.button("{RUN}")
"""


def visit(link, example_id, together, waits):
    """The seconds of each step. An error on any page raises."""
    seconds = {}
    together.wait()
    with PageClient(link) as client:

        def note(step, taken):
            if client.errors:
                raise RuntimeError(f"{step}: {client.errors}")
            seconds[step] = taken

        note("open a result", client.open("results", id=example_id))
        note("open the home page", client.open(""))
        for label, value in SMALL.items():
            client.slide(label, value)
        note("press Run", client.press(RUN))
        if waits:
            note("then see the own result", client.wait_for(FINISHED))
    return seconds


def crowd(link, example_id, visitors, waits):
    """After one visit that loads the server's modules, the seconds of each step by everyone."""
    visit(link, example_id, threading.Barrier(1), waits)
    together, steps = threading.Barrier(visitors), defaultdict(list)
    with ThreadPoolExecutor(visitors) as threads:
        visits = [threads.submit(visit, link, example_id, together, waits) for _ in range(visitors)]
    for one in visits:
        for step, seconds in one.result().items():
            steps[step].append(seconds)
    return steps


@contextmanager
def trivial_server(folder):
    script, port = folder / "trivial.py", free_port()
    script.write_text(TRIVIAL_PAGE)
    options = ["--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true"]
    quiet = ["--browser.gatherUsageStats=false", "--logger.hideWelcomeMessage=true"]
    options += ["--runner.postScriptGC=false"]  # as in CIGAR's own configuration
    command = [sys.executable, "-m", "streamlit", "run", str(script), *options, *quiet]
    link = f"http://127.0.0.1:{port}"

    def answers():
        with suppress(OSError), PageClient(link):
            return True
        return False

    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(answers)
            yield link
        finally:
            process.kill()


def summary(seconds):
    return f"{np.percentile(seconds, 95):.2f} ({np.median(seconds):.2f})" if seconds else ""


def main():
    parser = command_line(__doc__)
    parser.add_argument("--visitors", type=int, default=30)
    visitors = parser.parse_args().visitors
    with tempfile.TemporaryDirectory() as scratch:
        with Server(Path(scratch) / "home") as server:
            store = open_store(server.home)
            cigar = crowd(server.url, find_example(store).id, visitors, waits=True)
            theirs = [r for r in store.all_records() if r.owner.startswith(VISITOR_PREFIX)]
            finished = {record.owner for record in theirs if record.status == "finished"}
            assert len(finished) == visitors + 1, "Not every visitor has a finished experiment."
            assert "Traceback" not in server.log.read_text(), server.log.read_text()
        with trivial_server(Path(scratch)) as link:
            trivial = crowd(link, "", visitors, waits=False)
    show(
        f"{visitors} visitors, no error. Seconds, 95th percentile (median)",
        ("step", "CIGAR", "trivial page"),
        [(step, summary(cigar[step]), summary(trivial[step])) for step in cigar],
    )


if __name__ == "__main__":
    main()
