"""Every feature through the API, the command line and the page, at two sizes."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import psutil

import cigar_core
from benchmarks.meters import Work, measure, measure_command
from benchmarks.report import command_line, show
from cigar_core.api.studies import read_design
from cigar_core.domains import make_settings
from cigar_core.domains.jobshop.kind import JOB_SHOP
from cigar_core.domains.kinds import read_problem
from cigar_core.library.experiments import create_experiment
from cigar_core.library.solves import create_solve
from cigar_core.library.studies import create_study
from cigar_core.planning.solving import Limits, solve
from cigar_core.store import operator_workspace
from cigar_core.studies.claims import trial_design
from harness.page_client import PageClient
from harness.processes import Server
from harness.shops import random_shop, weeks

SEED = 8080
FINISHED = "Continue with this memory"


class Feature(NamedTuple):
    """None for an interface that lacks it, or that `PageClient` cannot drive."""

    name: str
    api: Work | None
    command: list[str] | None
    page: Work | None


def set_options(values: Mapping[str, object]) -> list[str]:
    return [f"--set={key}={value}" for key, value in values.items()]


def running(client: PageClient, scale: float) -> Iterator[Feature]:
    def queue(values: dict[str, object]) -> None:
        record = create_experiment(operator_workspace(), make_settings(values))
        client.open("results", FINISHED, id=record.id)

    for name, preset, more in (
        ("Run circuits", "circuits", {}),
        ("Run adaptive job shop", "jobshop", {"methods": "ga,adaptive", "repeats": 2}),
    ):
        values = {"problems": int(50 * scale), "seed": SEED, **more}
        yield Feature(
            name,
            partial(lambda *a, **k: cigar_core.run_experiment(*a, **k).verdict, preset, **values),
            ["run", preset, *set_options(values)],
            partial(queue, {"domain": preset, **values}),
        )

    vary, sizes = {"inject_percent": [5, 10, 20]}, {"problems": int(20 * scale), "seed": SEED}

    def queue_sweep() -> None:
        study = create_study(operator_workspace(), read_design("circuits", vary, False, sizes))
        client.open("research", "The numbers", id=study.id)

    yield Feature(
        "Sweep of three",
        lambda: cigar_core.run_sweep("circuits", vary, **sizes).verdict,
        ["sweep", "circuits", "--vary=inject_percent=5,10,20", *set_options(sizes)],
        queue_sweep,
    )


def claiming(client: PageClient, scale: float) -> Iterator[Feature]:
    sizes = {"repeats": int(10 * scale), "seed": SEED}

    def queue() -> None:
        study = create_study(operator_workspace(), trial_design("circuits", sizes))
        client.open("research", "The claim:", id=study.id)

    yield Feature(
        "Test a claim",
        partial(cigar_core.check_claims, "circuits-quality", **sizes),
        ["claims", "circuits-quality", *set_options(sizes)],
        queue,
    )


def optimising(scale: float) -> Iterator[Feature]:
    def solve_each() -> None:
        rng = np.random.default_rng(SEED)
        usual = rng.normal(size=100)
        for weights in usual + rng.normal(0, 0.2, (int(50 * scale), len(usual))):
            cigar_core.optimise(
                partial(np.inner, weights),
                cigar_core.Bits(len(usual)),
                maximise=True,
                vectorised=True,
                memory=f"own {scale}",
            )

    yield Feature("Optimise your own functions", solve_each, None, None)


def reading(client: PageClient, folder: Path, scale: float) -> Iterator[Feature]:
    stored, other = (
        cigar_core.run_experiment("circuits", problems=int(50 * scale), seed=SEED, **more).save()
        for more in ({}, {"inject_percent": 20})
    )
    results = partial(cigar_core.open_experiment, stored)
    view = partial(client.open, "results", id=stored)

    def export(kind: str) -> list[str]:
        return ["export", stored, kind, str(folder / kind)]

    yield Feature("Verdict", lambda: results().verdict, ["show", stored], view)
    yield Feature(
        "Charts",
        lambda: results().charts(),
        export("html"),
        lambda: [view(tab=tab) for tab in ("solutions", "similarity")],
    )
    yield Feature(
        "Statistics",
        lambda: results().statistics(),
        export("statistics"),
        partial(view, tab="details"),
    )
    yield Feature(
        "Cases",
        lambda: results().cases(),
        export("cases"),
        partial(client.open, "case-base", id=stored),
    )
    yield Feature(
        "Injections",
        lambda: results().injections(),
        export("injections"),
        partial(view, tab="injections"),
    )
    yield Feature(
        "Compare two",
        lambda: cigar_core.compare_experiments(stored, other).table(),
        ["compare", stored, other],
        partial(client.open, "research", tab="compare", ids=f"{stored},{other}"),
    )


def explaining(client: PageClient, scale: float) -> Iterator[Feature]:
    sizes = {"problems": 2, "repeats": 1, "evaluations": int(930 * scale), "seed": SEED}
    stored = cigar_core.run_experiment("circuits", **sizes).save()

    def replay() -> None:
        client.open("results", id=stored, tab="injections")
        client.switch_on("Replay this run, generation by generation", until="Its best solution")

    yield Feature(
        "Replay a run",
        lambda: cigar_core.open_experiment(stored).replay("cigar"),
        ["replay", stored],
        replay,
    )
    yield Feature(
        "Explain a run",
        lambda: cigar_core.explain_run(stored).findings,
        ["explain", stored],
        partial(client.open, "explain", "The search tried", id=stored),
    )


def solving(client: PageClient, folder: Path, scale: float) -> Iterator[Feature]:
    def queue(file: Path) -> None:
        problem = read_problem(file).problem
        record = create_solve(operator_workspace(), problem, file.name, 1, f"page {scale}")
        client.open("solve", "Excel", id=record.id)

    rng = np.random.default_rng(SEED)
    shop, (x, y) = random_shop(int(30 * scale), 20, rng), rng.random((2, int(500 * scale)))
    for kind, columns in (
        ("shop", {"job": shop.job, "machine": shop.machine, "duration": shop.duration}),
        ("tour", {"name": np.arange(len(x)), "x": x, "y": y}),
    ):
        pd.DataFrame(columns).to_csv(file := folder / f"{kind}.csv", index=False)
        yield Feature(
            f"Solve a {kind} for 1 s",
            partial(cigar_core.solve_file, file, seconds=1, memory=f"api {scale}"),
            ["solve", str(file), "--seconds=1", f"--memory=command {scale}"],
            partial(queue, file),
        )


def keeping(client: PageClient, folder: Path, scale: float) -> Iterator[Feature]:
    shops = islice(weeks(30, 20, np.random.default_rng(SEED)), int(50 * scale))
    plans, file = cigar_core.plan_memory(f"weeks {scale}"), folder / "memory.json"
    for week, shop in enumerate(shops):
        plans.remember(solve(JOB_SHOP, shop, Limits(evaluations=1)).plan, f"Week {week}")
    backup = str(folder / f"backup {scale}.zip")
    yield Feature(
        "List a memory",
        plans.entries,
        ["memory", "show", plans.name],
        partial(client.open, "solve", "Export this memory", tab="memories"),
    )
    yield Feature(
        "Export a memory",
        lambda: file.write_bytes(plans.export_data()),
        ["memory", "export", plans.name, str(file)],
        None,
    )
    yield Feature(
        "Import a memory",
        lambda: cigar_core.plan_memory(f"api copy {scale}").import_data(file.read_bytes()),
        ["memory", "import", f"command copy {scale}", str(file)],
        None,
    )
    yield Feature("Back up all of the above", None, ["backup", backup], None)


def features(client: PageClient, folder: Path, scale: float) -> Iterator[Feature]:
    yield from running(client, scale)
    yield from claiming(client, scale)
    yield from optimising(scale)
    yield from reading(client, folder, scale)
    yield from explaining(client, scale)
    yield from solving(client, folder, scale)
    yield from keeping(client, folder, scale)


def rows(server: Server, folder: Path) -> Iterator[tuple[str, ...]]:
    served = psutil.Process(server.process.pid)
    with PageClient(server.operator_link) as client:
        for feature in features(client, folder, 0.3):  # to load and compile
            for work in filter(None, (feature.api, feature.page)):
                work()
        for scale in (1, 10):
            for name, api, command, page in features(client, folder, scale):
                by_api = measure(api, psutil.Process(), with_children=False) if api else ""
                by_page = measure(page, served) if page else ""
                assert not client.errors, client.errors
                by_command = measure_command(command) if command else ""
                yield name, f"×{scale}", by_api, by_command, by_page


def main() -> None:
    command_line(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["CIGAR_HOME"] = str(folder / "home")
        with Server(folder / "home") as server:
            header = ("feature", "size", "API", "command line", "page")
            show("Seconds and peak memory", header, rows(server, folder))


if __name__ == "__main__":
    main()
