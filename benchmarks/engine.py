"""Evaluations per second through the public API, beside DEAP, pymoo and PyGAD, on one core."""

import statistics
import time
from collections.abc import Callable
from functools import partial

import cigar_core
from benchmarks.ga_peers import Outcome, run_deap, run_deap_stripped, run_pygad, run_pymoo
from benchmarks.report import command_line, show
from cigar_core.domains import BUILT_IN, DomainProblem, load_domain, make_settings
from cigar_core.experiment.stream import Stream
from cigar_core.settings.search import Settings

SEEDS = (501, 502, 503, 504, 505)
PEER_SECONDS = 0.5


def ours(domain: str, seed: int) -> tuple[float, int]:
    """CIGAR itself: making problems, retrieval, lineage and the tidy table are all included."""
    table = cigar_core.run_experiment(domain, methods="cigar", repeats=3, seed=seed).table()
    return table["best"].mean(), table["evaluations"].sum()


def peer(
    run: Callable[[DomainProblem, Settings, int], Outcome], domain: str, seed: int
) -> tuple[float, int]:
    settings = make_settings({"domain": domain, "seed": seed})
    stream, outcomes = Stream(load_domain(domain), settings, 0), []
    deadline = time.perf_counter() + PEER_SECONDS
    while time.perf_counter() < deadline:
        outcomes.append(run(stream.next()[0], settings, seed + len(outcomes)))
    return statistics.mean(best for best, _ in outcomes), sum(spent for _, spent in outcomes)


def rate(work: Callable[[int], tuple[float, int]], seed: int) -> float:
    start = time.perf_counter()
    evaluations = work(seed)[1]
    return evaluations / (time.perf_counter() - start)


def row(domain: str) -> list[str]:
    works = [partial(ours, domain)]
    works += [
        partial(peer, run, domain) for run in (run_deap, run_deap_stripped, run_pymoo, run_pygad)
    ]
    for work in works:
        work(0)
    rounds = [[rate(work, seed) for work in works] for seed in SEEDS]
    rates = [statistics.median(column) for column in zip(*rounds, strict=True)]
    ratio, stripped = (statistics.median(one[0] / one[peer] for one in rounds) for peer in (1, 2))
    return [
        domain,
        *(f"{round(one, -3):,.0f}" for one in rates),
        f"{ratio:.1f}×",
        f"{stripped:.1f}×",
    ]


if __name__ == "__main__":
    domains = command_line(__doc__, BUILT_IN).parse_args().parts or BUILT_IN
    header = ("preset", "CIGAR", "DEAP", "stripped DEAP", "pymoo", "PyGAD", "÷ DEAP", "÷ stripped")
    show("Evaluations per second", header, map(row, domains))
