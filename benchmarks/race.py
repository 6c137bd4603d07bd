"""The race and the playground, on loopback.

click: in Chromium, from a click in the playground to the first frame of its race, and the load
    of a trivial Streamlit page whose scripts the browser has cached already.
crowd: visitors without browsers, each with a playground of its own, against one visitor alone.
    They make a move every 1 to 7 s (a race plays for 6.6 s), and then all at the same instant.
frames: the frames a second in Chromium while Results plays each preset's last problem.
wins: how the playground's races end, over 100 seeds, after five small changes and an unrelated one.
"""

import json
import random
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.load import RUN, trivial_server
from benchmarks.report import command_line, show
from cigar_core.domains import BUILT_IN, make_settings
from cigar_core.experiment.playground import SIMILAR, UNRELATED, Playground
from cigar_core.figures.playground import playground_view
from cigar_core.jobs.direct import run_directly
from cigar_core.library.experiments import save_experiment
from cigar_core.store import OPERATOR, Workspace, open_store
from harness.browser import chromium
from harness.page_client import PageClient
from harness.processes import Server

PROJECTOR = {"width": 1920, "height": 1080}
CLICK_TO_FRAME = """button => new Promise(done => {
    const root = button.closest(".playground"), before = root.dataset.query;
    const began = performance.now();
    button.click();
    const look = () => root.dataset.query !== before && root.querySelector("[data-state=playing]")
        ? setTimeout(() => done(performance.now() - began))  // once this frame has been painted
        : requestAnimationFrame(look);
    look();
    setTimeout(() => done(null), 60000);
})"""
FRAME_TIMES = """race => new Promise(done => {
    const times = [];
    race.querySelector(".play").click();
    const note = time => {
        times.push(time);
        race.dataset.state === "playing" ? requestAnimationFrame(note) : done(times);
    };
    requestAnimationFrame(note);
})"""


def click(server, trivial, options):
    with chromium() as browser:
        page, loads, rows = browser.new_page(viewport=PROJECTOR), [], []
        for _ in range(options.moves + 1):
            page.goto(trivial)
            shown = page.wait_for_function("document.querySelector('h1') && performance.now()")
            loads.append(shown.json_value())
        load = np.median(loads[1:])
        for domain in BUILT_IN:
            page.goto(f"{server.url}/playground?domain={domain}")
            button = page.get_by_role("button", name="Change it for me")
            waits = [button.evaluate(CLICK_TO_FRAME) for _ in range(options.moves)]
            middle = np.median(waits)
            rows.append((domain, f"{middle:.0f}", f"{max(waits):.0f}", f"{middle / load:.2f}"))
    header = ("domain", "median", "longest", "median ÷ trivial page")
    show(f"From a click to a playing race, ms. A trivial page loads in {load:.0f}", header, rows)


def play(link, visitor, moves, wait):
    """The seconds of each move, and the last answer's bytes. An error raises."""
    domain, seconds = list(BUILT_IN)[visitor % len(BUILT_IN)], []
    with PageClient(link) as client:
        client.open("playground", domain=domain)
        for move in range(moves):
            wait()
            seconds.append(client.trigger("move", "similar"))
            view = json.loads(client.component.bytes)
            assert not client.errors, client.errors
            assert not view["refusal"], view["refusal"]
            assert len(view["memory"]) == move + 2
        return seconds, client.component.ByteSize()


def press(link, moves, wait):
    with PageClient(link) as client:
        client.open("")
        return [(wait(), client.press(RUN))[1] for _ in range(moves)]


def crowd(server, trivial, options):
    moves, visitors, rng = options.moves, options.visitors, random.Random(0)

    def everyone(visit, wait):
        with ThreadPoolExecutor(visitors) as threads:
            return np.ravel(
                list(threads.map(lambda visitor: visit(visitor, wait), range(visitors)))
            )

    def watch():
        time.sleep(rng.uniform(1, 7))

    def ours(visitor, wait):
        return play(server.url, visitor, moves, wait)[0]

    def theirs(_, wait):
        return press(trivial, moves, wait)

    sizes = [play(server.url, one, moves, lambda: None)[1] for one in range(len(BUILT_IN))]
    rows = []
    for name, visit in (("playground", ours), ("a trivial page's button", theirs)):
        alone = np.median([visit(one, lambda: time.sleep(0.2)) for one in range(len(BUILT_IN))])
        cells = []
        for wait in (watch, threading.Barrier(visitors, timeout=300).wait):
            slow = np.percentile(everyone(visit, wait), 95)
            cells.append(f"{1000 * slow:.0f} ({slow / alone:.1f}×)")
        rows.append((name, f"{1000 * alone:.0f}", *cells))
    title = f"{visitors} visitors, no error, ms. An answer has up to {max(sizes) / 1000:.0f} kB"
    header = ("", "alone, median", "all playing, 95th percentile", "all at the same instant")
    show(title, header, rows)


def frames(server, *_):
    workspace, rows = Workspace(open_store(server.home), OPERATOR), []
    with chromium() as browser:
        # With reduced motion, the race waits for its button.
        page = browser.new_page(viewport=PROJECTOR, reduced_motion="reduce")
        for domain in BUILT_IN:
            settings = make_settings({"domain": domain, "repeats": 1})
            record = save_experiment(workspace, run_directly(settings))
            page.goto(f"{server.url}/results?id={record.id}&tab=race")
            page.locator(".race").scroll_into_view_if_needed()
            times = np.array(page.locator(".race").evaluate(FRAME_TIMES))
            whole = times[times <= times[-1] - 1000]
            fewest = (np.searchsorted(times, whole + 1000) - np.arange(len(whole))).min()
            rows.append((domain, f"{1000 / np.diff(times).mean():.0f}", fewest))
    show("Frames a second, at 1920 × 1080", ("preset", "mean", "in the worst second"), rows)


def wins():
    rows = []
    for domain in BUILT_IN:
        games = (
            Playground.of(domain, seed).played([*[SIMILAR] * 5, UNRELATED]) for seed in range(100)
        )
        results = np.array(
            [[tile["result"] for tile in playground_view(g)["memory"]] for g in games]
        )
        parts = results[:, 1:-1], results[:, -1]
        rows.append(
            (domain, *(f"{np.mean(p == 'won'):.0%}, {np.mean(p == 'lost'):.0%}" for p in parts))
        )
    show("Races that CIGAR won, lost", ("domain", "small change", "unrelated problem"), rows)


SERVED = {"click": click, "crowd": crowd, "frames": frames}


def main():
    parser = command_line(__doc__, [*SERVED, "wins"])
    parser.add_argument("--visitors", type=int, default=30)
    parser.add_argument("--moves", type=int, default=10)
    parser.add_argument("--rest", type=float, default=30, help="seconds for the server to warm up")
    options = parser.parse_args()
    parts = options.parts or [*SERVED, "wins"]
    if "wins" in parts:
        wins()
    if served := [SERVED[name] for name in parts if name in SERVED]:
        serve(served, options)


def serve(parts, options):
    with (
        tempfile.TemporaryDirectory() as scratch,
        Server(Path(scratch) / "home") as server,
        trivial_server(Path(scratch)) as trivial,
    ):
        time.sleep(options.rest)
        for part in parts:
            part(server, trivial, options)
        assert "Traceback" not in server.log.read_text(), server.log.read_text()


if __name__ == "__main__":
    main()
