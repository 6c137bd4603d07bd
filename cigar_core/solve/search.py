"""The engine's loop with local search on every individual, spread over threads."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from cigar_core.engine import NO_CASE, Rules, Run, Search, Source, evolve
from cigar_core.problem import Genome, Genomes, Ints
from cigar_core.solve.planner import Planner

MAX_INDIVIDUALS = 2_000_000


@dataclass
class _Founders(Source):
    genomes: Genomes
    cases: Ints

    def founders(self, search: Search) -> tuple[Genomes, Ints]:
        return self.genomes, self.cases


def search_plan(
    planner: Planner[Any],
    remembered: Sequence[Genome],
    *,
    seed: int,
    seconds: float | None = None,
    moves: int | None = None,
    threads: int | None = None,
    on_best: Callable[[Genome, float], None] | None = None,
) -> Run:
    """Search for `seconds`, or repeatably for `moves`, from the rule's plan and `remembered`."""
    threads = threads or os.cpu_count() or 1
    total = moves or int((seconds or 1) * threads * planner.moves_per_second)
    tactics = planner.tactics(total, len(remembered))
    halt = np.zeros(1, np.bool_)
    best, lock = np.inf, threading.Lock()

    def improve_one(genome: Genome, rng: Generator) -> None:
        nonlocal best
        planner.improve(genome, tactics.effort, rng, halt)
        value = float(planner.evaluate(genome[None])[0])
        with lock:
            if value < best:
                best = value
                if on_best:
                    on_best(genome.copy(), value)
            if seconds and best <= planner.lower_bound:
                halt[0] = True

    def improve(genomes: Genomes, rng: Generator) -> None:
        list(pool.map(improve_one, genomes, rng.spawn(len(genomes))))

    individuals = max(moves // tactics.effort, 1) if moves else MAX_INDIVIDUALS
    rules = Rules(
        tactics.population, individuals, tactics.crossover, tactics.mutation, tactics.survive,
        improve,
    )  # fmt: skip
    founders = _Founders(
        np.array([*remembered, planner.by_rule()]), np.array([*range(len(remembered)), NO_CASE])
    )
    alarm = threading.Timer(seconds or time.time(), halt.fill, [True])
    alarm.start()
    try:
        with ThreadPoolExecutor(threads) as pool:
            search = Search(planner, rules, np.random.default_rng(seed))
            return evolve(search, founders, lambda: bool(halt[0]) or best <= planner.lower_bound)
    finally:
        alarm.cancel()
