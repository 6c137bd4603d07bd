"""Every feature through the API, the command line and the page, at the usual size and ten times it.

python -m benchmarks.features
"""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

import cigar_core
from benchmarks.page_client import PageClient
from benchmarks.report import show
from benchmarks.shop_instances import random_shop
from cigar_core.api.studies import read_design
from cigar_core.jobs.solves import create_solve
from cigar_core.jobs.studies import create_study
from cigar_core.store import operator_workspace
from tests.support import CIGAR, Server

SEED = 8080
Work = Callable[[], object]


@dataclass
class Feature:
    name: str
    api: Work
    command: list[str]
    page: Work


def measure(work: Work, process: psutil.Process, ignoring: psutil.Process | None) -> str:
    """Seconds, and the peak memory of `process` and its children together."""
    peak = 0
    with ThreadPoolExecutor(1) as thread:
        start = time.perf_counter()
        done = thread.submit(lambda: (work(), time.perf_counter())[1])
        while not peak or not done.done():
            apart = {ignoring, *ignoring.children(recursive=True)} if ignoring else set()
            with suppress(psutil.Error):
                family = {process, *process.children(recursive=True)} - apart
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.1)
    return f"{done.result() - start:.2f} s, {peak / 1e6:,.0f} MB"


def measure_command(arguments: list[str]) -> str:
    quiet = subprocess.DEVNULL
    with psutil.Popen([*CIGAR, *arguments], stdout=quiet, stderr=quiet) as process:
        measured = measure(process.wait, process, None)
    assert process.returncode == 0, arguments
    return measured


def features(client: PageClient, folder: Path, scale: int) -> Iterator[Feature]:
    sizes = {"problems": 50 * scale, "seed": SEED}
    options = [f"--set={name}={value}" for name, value in sizes.items()]
    run = partial(cigar_core.run_experiment, "circuits", workers=1, **sizes)

    def press_run() -> None:
        client.open("")
        client.slide("Problems in a row", str(sizes["problems"]))
        client.press("Run experiment", until="Continue with this memory")

    yield Feature("Run circuits", run, ["run", "circuits", *options], press_run)

    stored = run().save()
    results = partial(cigar_core.open_experiment, stored)
    view = partial(client.open, "results", id=stored)
    export = ["export", stored]
    yield Feature("Verdict", lambda: results().verdict, ["show", stored], view)
    yield Feature(
        "Charts",
        lambda: results().charts(),
        [*export, "html", str(folder / "report.html")],
        lambda: [view(tab=tab) for tab in ("solutions", "similarity")],
    )
    yield Feature(
        "Cases",
        lambda: results().cases(),
        [*export, "cases", str(folder / "cases.csv")],
        partial(client.open, "case-base", id=stored),
    )
    yield Feature(
        "Injections",
        lambda: results().injections(),
        [*export, "injections", str(folder / "injections.csv")],
        partial(view, tab="injections"),
    )

    long_run = cigar_core.run_experiment(
        "circuits", problems=2, repeats=1, evaluations=930 * scale, seed=SEED
    ).save()
    yield Feature(
        "Explain a run",
        lambda: cigar_core.explain_run(long_run).findings,
        ["explain", long_run],
        partial(client.open, "explain", "Findings", id=long_run),
    )

    vary, smaller = {"inject_percent": [5, 10, 20]}, sizes | {"problems": 20 * scale}

    def sweep_in_worker() -> None:
        study = create_study(operator_workspace(), read_design("circuits", vary, False, smaller))
        client.open("research", "Download as CSV", id=study.id)

    yield Feature(
        "Sweep of 3",
        lambda: cigar_core.run_sweep("circuits", vary, **smaller).verdict,
        ["sweep", "circuits", "--vary=inject_percent=5,10,20", f"--set=problems={20 * scale}"],
        sweep_in_worker,
    )

    shop, file = random_shop(30 * scale, 20, np.random.default_rng(SEED)), folder / "shop.csv"
    columns = {"job": shop.job, "machine": shop.machine, "duration": shop.duration}
    pd.DataFrame(columns).to_csv(file, index=False)

    def solve_in_worker() -> None:
        record = create_solve(operator_workspace(), shop, "shop", 1, f"page {scale}")
        client.open("solve", "Search on from this plan", id=record.id)

    yield Feature(
        "Solve a shop, 1 s",
        partial(cigar_core.solve_file, file, seconds=1, memory=f"api {scale}"),
        ["solve", str(file), "--seconds=1", f"--memory=command {scale}"],
        solve_in_worker,
    )


def rows(server: Server, folder: Path) -> Iterator[tuple[str, ...]]:
    served = psutil.Process(server.process.pid)
    with PageClient(server.operator_link) as client:
        for scale in (0, 1, 10):  # the first pass only loads and compiles
            for feature in features(client, folder, scale or 1):
                api = measure(feature.api, psutil.Process(), served)
                page = measure(feature.page, served, None)
                assert not client.errors, client.errors
                if scale:
                    yield feature.name, f"×{scale}", api, measure_command(feature.command), page


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["CIGAR_HOME"] = str(folder / "home")
        with Server(folder / "home") as server:
            header = ("feature", "size", "API", "command line", "page")
            show("Seconds and peak memory", header, rows(server, folder))


if __name__ == "__main__":
    main()
