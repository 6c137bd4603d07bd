"""The job-shop solver against best known plans, CP-SAT and its own cold start.

Minutes on two cores: gaps 1.5; cp-sat up to 26 (10 with one CP-SAT seed); memory 28; hint 1.5;
hint-long 11.
"""

import csv
import gc
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, product
from pathlib import Path

import numpy as np

from benchmarks.recalling import SEEDS
from benchmarks.report import command_line, show
from benchmarks.shop_peers import WORKERS, cp_sat
from benchmarks.shop_runs import Solved, polish_previous, solve
from cigar_core.domains.jobshop.kind import JOB_SHOP
from cigar_core.domains.jobshop.search.planner import ShopPlanner
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.domains.kinds import read_problem
from cigar_core.planning.warming import warm
from harness.shops import alternating_weeks, flow_line_weeks, random_shop, weeks

PARTS = ("gaps", "cp-sat", "memory", "hint", "hint-long")
CLASSES = ((15, 15), (20, 20), (30, 20), (50, 15), (100, 20))
INSTANCES = 5
PUBLIC = ([f"ta{number:02}" for number in range(1, 11)], ["ta11", "ta21"])
STREAMS: dict[str, Callable[..., Iterator[Shop]]] = {
    "Drifting": weeks,
    "Alternating": alternating_weeks,
    "Flow-line": flow_line_weeks,
    "Same-job": partial(weeks, replaced=0),
}
WEEKLY_SIZE = (30, 20)
HISTORY_WEEKS = 2
WEEKS_BY_SECONDS = {1: 12, 10: 3}
METHODS = {
    "memory, a quarter of the time": (solve, 0.25),
    "memory, half the time": (solve, 0.5),
    "repaired previous plan, half the time": (polish_previous, 0.5),
    "no memory, half the time": (lambda shop, seconds, seed, _: solve(shop, seconds, seed), 0.5),
}


def gaps(folder: Path) -> None:
    with (folder / "optima.csv").open() as file:
        best_known = {row["name"]: float(row["best_known"]) for row in csv.DictReader(file)}
    rows = []
    for names in PUBLIC:
        excess = []
        for name in names:
            shop = read_problem(folder / name).problem
            assert isinstance(shop, Shop)
            makespans = np.array([solve(shop, 2, seed).makespan for seed in SEEDS])
            excess.append(makespans.mean() / best_known[name] - 1)
            lengths = (f"{length:.0f}" for length in (best_known[name], *makespans))
            rows.append((name, *lengths, f"{excess[-1]:.2%}"))
        rows.append(("mean", "", *[""] * len(SEEDS), f"{np.mean(excess):.2%}"))
    header = ("instance", "optimum", *(f"seed {seed}" for seed in SEEDS), "mean gap")
    show("Makespan at 2 s", header, rows)


def against_cp_sat(peer_seeds: int) -> None:
    rows = []
    for jobs, machines in CLASSES:
        rng = np.random.default_rng([*SEEDS, jobs, machines])
        shops = [random_shop(jobs, machines, rng) for _ in range(INSTANCES)]
        ours = np.mean([solve(shop, 1, seed).makespan for shop in shops for seed in SEEDS])
        runs = [(shop, seed) for shop in shops for seed in SEEDS[:peer_seeds]]
        theirs = np.array([[cp_sat(shop, 10, n, seed) for n in WORKERS] for shop, seed in runs])
        better, size = theirs.min(axis=1).mean(), f"{jobs}×{machines}"
        means = (f"{mean:.1f}" for mean in (ours, *theirs.mean(axis=0), better))
        rows.append((size, *means, f"{ours / better - 1:+.2%}"))
    peers = (f"CP-SAT, 10 s, {workers} workers" for workers in WORKERS)
    show(
        f"Mean makespan of {INSTANCES} shops: {len(SEEDS)} seeds of ours, {peer_seeds} of CP-SAT",
        ("size", "ours, 1 s", *peers, "better per run", "difference"),
        rows,
    )


def history(stream: str, seconds: int, seed: int) -> tuple[list[Solved], Iterator[Shop]]:
    """The first weeks of a stream, solved from scratch, and the weeks to come."""
    shops = STREAMS[stream](*WEEKLY_SIZE, np.random.default_rng([seed, len(stream), seconds]))
    return [solve(shop, seconds, seed) for shop in islice(shops, HISTORY_WEEKS)], shops


def memory(stream: str) -> None:
    """Each share of the time is a run of its own, since a search paces itself by its limit.

    Every method remembers the same plans: those that the earlier weeks' cold starts found.
    """
    excess = defaultdict(list)
    for (seconds, measured), seed in product(WEEKS_BY_SECONDS.items(), SEEDS):
        past, shops = history(stream, seconds, seed)
        for shop in islice(shops, measured):
            cold = solve(shop, seconds, seed)
            for method, (run, share) in METHODS.items():
                result = run(shop, share * seconds, seed + 1_000, past)
                excess[seconds, method].append(result.makespan / cold.makespan - 1)
            past.append(cold)
    rows = []
    for (seconds, method), each in excess.items():
        mean, error = np.mean(each), np.std(each, ddof=1) / np.sqrt(len(each))
        reached = f"{np.less_equal(each, 0).sum()} of {len(each)}"
        rows.append((f"{seconds} s", method, f"{mean:+.2%}", f"{error:.2%}", reached))
    show(
        f"{stream} weeks: makespan over that of a cold start",
        ("cold start", "method", "mean", "standard error", "weeks that reach it"),
        rows,
    )


def hint(seconds: int) -> None:
    rows = []
    for seed in SEEDS:
        past, shops = history("Drifting", seconds, seed)
        planner = ShopPlanner(shop := next(shops))
        starts = planner.decode(planner.carry_over(*past[-1][:2]))
        theirs = [cp_sat(shop, 10 * seconds, workers, seed, starts) for workers in WORKERS]
        ours = solve(shop, seconds, seed, past).makespan
        rows.append((seed, (starts + shop.duration).max(), ours, *theirs))
    show(
        f"Memory at {seconds} s against CP-SAT at {10 * seconds} s, given the repaired last plan",
        ("seed", "hint", "memory", *(f"CP-SAT, {workers} workers" for workers in WORKERS)),
        [[f"{value:.0f}" for value in row] for row in rows],
    )
    margin = np.mean([ours / min(theirs) - 1 for _, _, ours, *theirs in rows])
    print(f"\nOver the better CP-SAT: {margin:+.2%}")


def main() -> None:
    parser = command_line(__doc__, PARTS)
    data = Path(__file__).parents[2] / "shared/data/jobshop"
    parser.add_argument("--data", type=Path, default=data)
    parser.add_argument("--cp-sat-seeds", type=int, choices=(1, 2, 3), default=3)
    arguments = parser.parse_args()
    actions = {
        "gaps": lambda: gaps(arguments.data),
        "cp-sat": lambda: against_cp_sat(arguments.cp_sat_seeds),
        "memory": lambda: [memory(stream) for stream in STREAMS],
        "hint": lambda: hint(1),
        "hint-long": lambda: hint(10),
    }
    warm(JOB_SHOP)
    gc.freeze()  # a full collection over the imported libraries can outlast the shortest run
    for part in arguments.parts or PARTS[:-1]:
        actions[part]()


if __name__ == "__main__":
    main()
