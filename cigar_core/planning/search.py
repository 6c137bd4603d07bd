"""The engine's loop with local search on its individuals, spread over threads."""

import math
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Executor, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from threading import Lock
from typing import Any

import numpy as np
from numpy.random import Generator

from cigar_core.engine import NO_CASE, Newcomers, Population, Rules, Run, Search, Source, evolve
from cigar_core.numerics.problem import Floats, Genome
from cigar_core.planning.planner import Planner, Strategy
from cigar_core.settings.machine import available_cores

MAX_INDIVIDUALS = 2_000_000
"""A search ends after so many plans: the family tree of each is kept in memory."""
POLL_SECONDS = 0.02
ROUNDING = 1e-12
"""A plan within this share of the lower bound has reached it: sums differ by their order."""


def search_plan(
    planner: Planner[Any],
    remembered: Sequence[Genome],
    *,
    seed: int,
    seconds: float | None = None,
    moves: int | None = None,
    threads: int | None = None,
    on_best: Callable[[Genome, float], None] | None = None,
    stop: Callable[[], bool] | None = None,
) -> Run:
    """Search from the rule's plan and `remembered`; never end worse than any of them.

    It ends after `seconds` or `moves`, at the lower bound, or when `stop` says so. With `moves`
    alone the result is the same for any number of threads. `on_best` gets the best starting plan
    at once and then better ones. Both callbacks run in the caller's thread.
    """
    started = time.monotonic()
    threads = available_cores() if threads is None else threads
    strategy = _fit_strategy(planner, len(remembered), seconds, moves, threads)
    left = (moves - strategy.polish * len(remembered)) // strategy.effort if moves else math.inf
    individuals = int(min(max(left, 1), MAX_INDIVIDUALS))
    rng = np.random.default_rng(seed)
    founders = _choose_founders(planner, remembered, strategy, rng)
    with ThreadPoolExecutor(threads) as pool:
        local = _ParallelLocalSearch(
            planner, pool, threads, strategy.effort, started, seconds, on_best, stop
        )

        def survive(parents: Population, children: Population) -> Population:
            local.spent = min(max(1 - search.remaining / individuals, local.share_of_time), 1.0)
            return strategy.survive(parents, children, local.spent)

        rules = Rules(
            strategy.population, individuals, crossover=1.0, mutation=0.0, survive=survive,
            improve=lambda genomes, rng: local.improve(strategy.promising(genomes), rng),
        )  # fmt: skip
        search = Search(planner, rules, rng, stop=local.finished)
        try:
            local.offer(founders.genomes[0])
            if strategy.polish:
                recalled = np.flatnonzero(founders.cases != NO_CASE)
                local.improve([founders.genomes[row] for row in recalled], rng, strategy.polish)
            return evolve(search, _Seeding(founders))
        finally:
            local.halt[0] = True  # or an exception would wait for the threads' whole effort


def descent(run: Run, remembered: int) -> Floats:
    """Each remembered plan's share of the result's family tree; the rest is from fresh starts."""
    recalled = run.injections[run.injections["case"] != NO_CASE]
    return np.bincount(recalled["case"], recalled["share"], remembered).astype(np.float64)


def _fit_strategy(
    planner: Planner[Any], remembered: int, seconds: float | None, moves: int | None, threads: int
) -> Strategy:
    if moves:
        strategy = planner.strategy(moves, remembered)
        return replace(strategy, effort=min(strategy.effort, moves))
    assert seconds
    strategy = planner.strategy(math.ceil(seconds * threads * planner.moves_per_second), remembered)
    # Whole rounds of work for all threads, at the same cost for a generation.
    population = math.ceil(strategy.population / threads) * threads
    return replace(
        strategy,
        population=population,
        effort=math.ceil(strategy.effort * strategy.population / population),
        seeded=strategy.seeded * population // strategy.population,
    )


@dataclass
class _Seeding(Source):
    first_population: Newcomers

    def founders(self, search: Search) -> Newcomers:
        return self.first_population


def _choose_founders(
    planner: Planner[Any], remembered: Sequence[Genome], strategy: Strategy, rng: Generator
) -> Newcomers:
    """The first population: remembered plans, their variants, the rule's, then random ones."""
    variants = [
        strategy.variant(remembered[0], rng) for _ in range(len(remembered), strategy.seeded)
    ]
    known = np.array([*remembered, *variants, planner.by_rule()])
    cases = np.array([*range(len(remembered)), *[0] * len(variants), NO_CASE])
    best = int(planner.evaluate(known).argmin())
    rows = [best, *np.delete(np.arange(len(known)), best)][: strategy.population]
    free = strategy.population - len(rows)
    genomes = np.concatenate([known[rows], planner.encoding.random(free, rng)])
    return Newcomers(genomes, np.concatenate([cases[rows], np.full(free, NO_CASE)]))


@dataclass
class _ParallelLocalSearch:
    """Threads improve genomes, while the calling thread watches the clock and reports."""

    planner: Planner[Any]
    pool: Executor
    threads: int
    effort: int
    started: float
    seconds: float | None
    on_best: Callable[[Genome, float], None] | None
    stop: Callable[[], bool] | None

    def __post_init__(self) -> None:
        self.halt = np.zeros(1, np.bool_)
        self._goal = self.planner.least_score + ROUNDING * abs(self.planner.least_score)
        self.spent = 0.0
        self._lock = Lock()
        self._best: tuple[Genome, float] = np.empty(0), math.inf
        self._reported = math.inf

    @property
    def share_of_time(self) -> float:
        return (time.monotonic() - self.started) / self.seconds if self.seconds else 0.0

    def finished(self) -> bool:
        """Whether to end. It is called between generations, so the bound ends a run repeatably."""
        self._watch()
        return bool(self.halt[0]) or self._best[1] <= self._goal

    def offer(self, genome: Genome) -> None:
        value = float(self.planner.evaluate(genome[None])[0])
        with self._lock:
            if value < self._best[1]:
                self._best = genome.copy(), value
        if self.seconds and value <= self._goal:
            self.halt[0] = True

    def improve(self, genomes: Sequence[Genome], rng: Generator, effort: int = 0) -> None:
        if self.finished():
            return
        tasks = deque(zip(genomes, rng.spawn(len(genomes)), strict=True))
        working = {
            self.pool.submit(self._work, tasks, effort or self.effort) for _ in range(self.threads)
        }
        while working:
            done, working = wait(working, self._seconds_to_wait(), FIRST_EXCEPTION)
            for future in done:
                future.result()
            self._watch()

    def _work(self, tasks: deque[tuple[Genome, Generator]], effort: int) -> None:
        while not self.halt[0]:
            with self._lock:
                if not tasks:
                    return
                genome, rng = tasks.popleft()
            self.planner.improve(genome, effort, rng, self.halt, self.spent)
            self.offer(genome)

    def _watch(self) -> None:
        if self.share_of_time >= 1 or (self.stop and self.stop()):
            self.halt[0] = True
        genome, value = self._best
        if self.on_best and value < self._reported:
            self._reported = value
            self.on_best(genome, value)

    def _seconds_to_wait(self) -> float:
        if self.halt[0] or not self.seconds:
            return POLL_SECONDS
        return min(POLL_SECONDS, (1 - self.share_of_time) * self.seconds)
