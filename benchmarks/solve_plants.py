"""The solver on plants: against proven optima, best known plans, CP-SAT and a plain annealer.

Minutes on two cores: optima 2; flexible 8; lateness 9; steady 2; large 1.
"""

import csv
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import psutil

from benchmarks.plant_annealer import anneal
from benchmarks.report import command_line, show
from cigar_core.domains.jobshop.conflicts import ImpossibleShopError
from cigar_core.domains.jobshop.kind import JOB_SHOP
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.search.planner import ShopPlanner
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.domains.kinds import read_problem
from cigar_core.planning.solving import EarlierPlan, Limits, solve
from cigar_core.planning.warming import warm
from harness.plants import BusyPlant, random_plant, tiny_plant, with_shifts

SEED = 2027
"""The search was tuned on plants from other seeds."""
WORKERS = 8


def plan(shop: Shop, seconds: float = 2, steady: Schedule | None = None) -> Schedule:
    earlier = steady and EarlierPlan("yesterday", "", 1, steady)
    return solve(JOB_SHOP, shop, Limits(seconds=seconds), steady=earlier).plan


def optima(count: int = 60) -> None:
    from benchmarks.plant_peers import PlantModel

    rows = []
    for number in range(count):
        shop = tiny_plant(np.random.default_rng([SEED, number]))
        model = PlantModel(shop, horizon=10 * 1440)
        model.break_ties()
        theirs, proven = model.solve(60, WORKERS)
        try:
            ours = plan(shop, 0.3)
        except ImpossibleShopError:
            ours = None
        found = [one and (one.lateness, one.makespan) for one in (ours, theirs)]
        rows.append((number, *found, proven))
    show(
        f"Lateness and makespan at 0.3 s. Of {count} small plants, {sum(row[3] for row in rows)} "
        f"have a proven answer, and {sum(row[2] is None for row in rows)} no plan. These differ",
        ("plant", "ours", "CP-SAT", "proven"),
        [row for row in rows if row[1] != row[2]],
    )


def flexible(folder: Path, peer: bool) -> None:
    with (folder / "optima.csv").open() as file:
        best_known = {row["name"]: float(row["best_known"]) for row in csv.DictReader(file)}
    shops = [read_problem(folder / f"{name}.txt").problem for name in best_known]
    results = {"ours, 2 s": [plan(shop).makespan for shop in shops]}
    if peer:
        from benchmarks.plant_peers import pyjobshop_makespan

        results["PyJobShop, 20 s"] = [pyjobshop_makespan(shop, 20, WORKERS) for shop in shops]
    best = np.array(list(best_known.values()))
    gaps = [f"{np.mean(found / best - 1):.2%}" for found in map(np.array, results.values())]
    rows = [*zip(best_known, best, *results.values(), strict=True), ("mean gap", "", *gaps)]
    show("Makespans of flexible shops", ("instance", "best known", *results), rows)


def lateness(peer: bool, plants: int = 2) -> None:
    rows = []
    for orders in 25, 60, 150:
        for number in range(plants):
            shop = random_plant(orders, np.random.default_rng([SEED, orders, number]))
            with ThreadPoolExecutor() as pool:
                annealed = min(pool.map(partial(anneal, shop, 20), range(2)))
            rows.append([orders, plan(shop).lateness, annealed, _cp_sat(shop) if peer else ""])
    header = "orders", "ours, 2 s", "annealer, 20 s on each core", "CP-SAT, 60 s"
    show("Weighted lateness", header, rows)


def _cp_sat(shop: Shop) -> float | str:
    from benchmarks.plant_peers import PlantModel

    planner = ShopPlanner(shop)
    by_rule = Schedule(shop, planner.decode(planner.by_rule()))
    model = PlantModel(shop, 2 * int(by_rule.makespan))
    model.hint(by_rule)
    found, _ = model.solve(60, WORKERS)
    return found.lateness if found else f"no plan; its hint has {by_rule.lateness:.0f}"


def steady(plants: int = 3, days: int = 10) -> None:
    """The plant follows the steady plans. Each day is also planned from scratch."""
    rows = []
    for number in range(plants):
        plant = BusyPlant(np.random.default_rng([SEED, days, number]))
        yesterday, totals = plan(plant.today), np.zeros((2, 2))
        for _ in range(days):
            plant.work_a_day(yesterday)
            plans = plan(plant.today, steady=yesterday), plan(plant.today)
            totals += [[JOB_SHOP.changes_since(yesterday, p).moved, p.lateness] for p in plans]
            yesterday = plans[0]
        rows.append((number, *totals.T.ravel(), *(f"{r:.2f}" for r in totals[0] / totals[1])))
    header = "moved, steady", "from scratch", "lateness, steady", "from scratch"
    show(f"Sums over {days} days", ("plant", *header, "ratio, moved", "ratio, lateness"), rows)


def _solve_large() -> None:
    shop = with_shifts(random_plant(4_430, np.random.default_rng(SEED), minutes_apart=28))
    started = time.perf_counter()
    outcome = solve(JOB_SHOP, shop, Limits(seconds=5))
    print(f"\n{len(shop.job):,} operations in {time.perf_counter() - started:.1f} s: {outcome}")


def large() -> None:
    """In a process of its own, whose memory is sampled."""
    process, peak = get_context("spawn").Process(target=_solve_large), 0
    process.start()
    watched = psutil.Process(process.pid)
    while process.is_alive():
        peak = max(peak, watched.memory_info().rss)
        process.join(0.02)
    print(f"Peak memory: {peak / 1e6:.0f} MB")


def main() -> None:
    parser = command_line(__doc__, ("optima", "flexible", "lateness", "steady", "large"))
    data = Path(__file__).parents[2] / "shared/data/flexible"
    parser.add_argument("--data", type=Path, default=data)
    parser.add_argument("--quick", action="store_true", help="leave out the long runs of CP-SAT")
    arguments = parser.parse_args()
    actions = {
        "optima": optima,
        "flexible": lambda: flexible(arguments.data, not arguments.quick),
        "lateness": lambda: lateness(not arguments.quick),
        "steady": steady,
        "large": large,
    }
    warm(JOB_SHOP)
    for part in arguments.parts or actions:
        actions[part]()


if __name__ == "__main__":
    main()
