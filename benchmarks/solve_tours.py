"""The tour solver against known optima, OR-Tools and its own cold start.

Minutes on two cores: gaps 3; guided 9 (it includes gaps); memory 7; hint 1.5; hint-long 11.
"""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import chain, islice, repeat
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks.recalling import SEEDS
from benchmarks.report import command_line, show
from benchmarks.tour_instances import public_tours, shuffled, weeks
from benchmarks.tour_peers import cp_sat, guided_local_search
from benchmarks.tour_runs import Progress, polish_previous, solve
from cigar_core.domains.tsp.kind import TOUR
from cigar_core.domains.tsp.search.distances import distance_matrix
from cigar_core.domains.tsp.search.planner import TourPlanner
from cigar_core.domains.tsp.stops import Stops
from cigar_core.planning.warming import warm

STOPS = 1_000
PARTS = ("gaps", "guided", "memory", "hint", "hint-long")
WEEKS_BY_SECONDS = {1: 5, 10: 2}
SHARES = (0.1, 0.25, 0.5)
METHODS = {"memory": solve, "repaired previous plan": polish_previous, "no memory": solve}


def gaps(folder: Path, against_guided: bool) -> None:
    names, problems, optima = zip(*public_tours(folder), strict=True)
    versions = [
        [shuffled(stops, np.random.default_rng(seed)) for seed in SEEDS] for stops in problems
    ]
    lengths = [
        [solve(stops, 2, seed).best_at(2)[0] for stops, seed in zip(row, SEEDS, strict=True)]
        for row in versions
    ]
    ours = np.array(lengths) / np.array(optima)[:, None] - 1
    columns = {"mean gap": ours.mean(axis=1), "worst gap": ours.max(axis=1)}
    if against_guided:
        # It has no seed and uses one core: one run of each instance, two at a time.
        with ProcessPoolExecutor(2, get_context("spawn")) as pool:
            matrices = [distance_matrix(row[0]) for row in versions]
            theirs = np.array(list(pool.map(guided_local_search, matrices, repeat(20))))
        columns["guided local search, 20 s"] = theirs / optima - 1
        losses = np.count_nonzero(np.array(lengths) > theirs[:, None])
        print(f"Longer than guided local search's in {losses} of {ours.size} runs.")
    table = np.column_stack(list(columns.values()))
    rows = zip((*names, "mean"), (*table, table.mean(axis=0)), strict=True)
    cells = [(name, *(f"{gap:.3%}" for gap in row)) for name, row in rows]
    show("Gap to the optimum at 2 s, three seeds", ("instance", *columns), cells)


def stream(kinds: int, seed: int) -> Iterator[Stops]:
    """Weeks that take turns among `kinds` unrelated sets of stops."""
    generators = np.random.default_rng([seed, kinds]).spawn(kinds)
    each = [weeks(STOPS, rng, f"{kind}-") for kind, rng in enumerate(generators)]
    return chain.from_iterable(zip(*each, strict=True))


def memory(kinds: int, seconds: int) -> None:
    colds: list[float] = []
    runs: dict[str, list[Progress]] = {method: [] for method in METHODS}
    for seed in SEEDS:
        problems = stream(kinds, seed)
        past = [(stops, solve(stops, 1, seed).best_at(1)[1]) for stops in islice(problems, kinds)]
        for stops in islice(problems, WEEKS_BY_SECONDS[seconds]):
            colds.append(solve(stops, seconds, seed).best_at(seconds)[0])
            for method, run in METHODS.items():
                known = [] if method == "no memory" else past
                runs[method].append(run(stops, seconds / 2, seed + 1_000, known))
            past.append((stops, runs["memory"][-1].best_at(seconds / 2)[1]))
    rows = []
    for method, own in runs.items():
        lengths = np.array([[run.best_at(share * seconds)[0] for run in own] for share in SHARES])
        excess = (lengths / colds - 1).mean(axis=1)
        shares = np.array(list(map(Progress.time_to, own, colds))) / seconds
        shares[shares > 0.5] = np.inf
        median = f"{np.median(shares):.0%}".replace("inf%", "over 50%")
        reached = f"{np.isfinite(shares).sum()} of {len(shares)}"
        rows.append((method, *(f"{x:+.4%}" for x in excess), reached, median))
    moments = (f"at {share * seconds:g} s" for share in SHARES)
    show(
        f"{'Alternating' if kinds > 1 else 'Drifting'} weeks: length over a {seconds} s cold start",
        ("given half the time", *moments, "weeks that reach it", "median share of its time"),
        rows,
    )


def hint(seconds: int) -> None:
    rows = []
    for seed in SEEDS:
        last, stops = islice(stream(1, seed), 2)
        plan, planner = solve(last, 1, seed).best_at(1)[1], TourPlanner(stops)
        repaired, distances = planner.carry_over(last, plan), distance_matrix(stops)
        ours = solve(stops, seconds, seed, [(last, plan)]).best_at(seconds)[0]
        theirs = [cp_sat(distances, repaired, 10 * seconds, workers, seed) for workers in (2, 8)]
        rows.append((seed, planner.evaluate(repaired[None])[0], ours, *theirs))
    show(
        f"Memory at {seconds} s against CP-SAT at {10 * seconds} s, given the repaired last tour",
        ("seed", "hint", "memory", "CP-SAT, 2 workers", "CP-SAT, 8 workers"),
        [[f"{value:,.0f}" for value in row] for row in rows],
    )
    margin = np.mean([ours / min(theirs) - 1 for _, _, ours, *theirs in rows])
    print(f"\nOver the better CP-SAT: {margin:+.3%}")


def compile_kernels() -> None:
    warm(TOUR)
    distance_matrix(Stops(("a", "b"), "GEO", np.zeros((2, 2)), None))


def main() -> None:
    parser = command_line(__doc__, PARTS)
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared/data/tsp")
    arguments = parser.parse_args()
    parts = set(arguments.parts or ("guided", "memory", "hint"))
    compile_kernels()
    if parts & {"gaps", "guided"}:
        gaps(arguments.data, "guided" in parts)
    for kinds in (1, 2) if "memory" in parts else ():
        for seconds in WEEKS_BY_SECONDS:
            memory(kinds, seconds)
    for part, seconds in ("hint", 1), ("hint-long", 10):
        if part in parts:
            hint(seconds)


if __name__ == "__main__":
    main()
