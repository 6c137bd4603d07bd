"""Solving a user's files, handing out the plans, and keeping them."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

import cigar_core
from benchmarks.features.feature import SEED, Client, Feature
from cigar_core.domains.jobshop.kind import JOB_SHOP
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.schedule_chart import WHOLE
from cigar_core.domains.jobshop.search.planner import ShopPlanner
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.domains.kinds import read_problem
from cigar_core.library.solves import create_solve
from cigar_core.planning.solving import Limits, solve
from cigar_core.store import operator_workspace
from harness.plants import random_plant, with_shifts
from harness.shops import random_shop, weeks

ORDERS = 440
"""About 2,000 operations, so that ten times as many are just within the limit."""


def solving_file(
    client: Client, name: str, file: Path, memory: str, steady: bool = False
) -> Feature:
    """Each interface has a memory of its own, whose name ends in `memory`."""

    def queue() -> None:
        problem, workspace = read_problem(file).problem, operator_workspace()
        record = create_solve(workspace, problem, file.name, 1, f"page {memory}", steady=steady)
        client.open("solve", "Excel", id=record.id)

    return Feature(
        name,
        partial(cigar_core.solve_file, file, seconds=1, memory=f"api {memory}", steady=steady),
        ["solve", str(file), "--seconds=1", f"--memory=command {memory}", *["--steady"] * steady],
        queue,
    )


def solving(client: Client, folder: Path, scale: float) -> Iterator[Feature]:
    rng = np.random.default_rng(SEED)
    shop, (x, y) = random_shop(int(30 * scale), 20, rng), rng.random((2, int(500 * scale)))
    for kind, columns in (
        ("shop", {"job": shop.job, "machine": shop.machine, "duration": shop.duration}),
        ("tour", {"name": np.arange(len(x)), "x": x, "y": y}),
    ):
        pd.DataFrame(columns).to_csv(file := folder / f"{kind}.csv", index=False)
        yield solving_file(client, f"Solve a {kind} for 1 s", file, str(scale))


def by_rule(shop: Shop) -> Schedule:
    planner = ShopPlanner(shop)
    return Schedule(shop, planner.decode(planner.by_rule()))


def planning_a_plant(client: Client, folder: Path, scale: float) -> Iterator[Feature]:
    """With due times, alternative machines, changeovers, downtime and shifts."""
    rng, memory = np.random.default_rng(SEED), f"plant {scale}"
    plant = with_shifts(random_plant(int(ORDERS * scale), rng))
    revised = replace(plant, duration=plant.duration + 5 * (rng.random(len(plant.job)) < 0.1))
    plan, first, second = by_rule(plant), folder / "plant.xlsx", folder / "revised.xlsx"
    first.write_bytes(JOB_SHOP.file(plan, ".xlsx"))
    second.write_bytes(JOB_SHOP.file(by_rule(revised), ".xlsx"))
    yield Feature("Read a plant's workbook", partial(read_problem, first), None, None)
    yield solving_file(client, "Read it, and solve for 1 s", first, memory)
    yield solving_file(client, "Revise it, and solve steadily for 1 s", second, memory, steady=True)
    yield Feature("Check its plan", partial(plan.check, plan.objective), None, None)
    for suffix, download in JOB_SHOP.files.items():
        yield Feature(
            f"Download: {download.label}",
            partial(JOB_SHOP.file, plan, suffix),
            None,
            partial(client.download, download.label),
        )
    solved = operator_workspace().records("solve")[0].id
    yield Feature(
        "Gantt chart of the whole plan",
        lambda: JOB_SHOP.chart(plan).figure.to_json(),
        None,
        partial(client.open, "solve", "plotly_chart", id=solved, tab="plan", show=WHOLE),
    )


def keeping(client: Client, folder: Path, scale: float) -> Iterator[Feature]:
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
    home = os.environ["CIGAR_HOME"]
    os.environ["CIGAR_HOME"] = str(folder / f"restored {scale}")
    try:
        yield Feature("Restore it to an empty folder", None, ["restore", backup], None)
    finally:
        os.environ["CIGAR_HOME"] = home
