"""Timed runs of the tour solver. The clock starts before distances and bound are computed."""

import os
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from numpy.random import Generator

from benchmarks.recalling import recall
from cigar_core.domains.tsp.checker import check_route
from cigar_core.domains.tsp.search.planner import TourPlanner
from cigar_core.domains.tsp.stops import Stops
from cigar_core.numerics.problem import Genome
from cigar_core.planning.search import search_plan

KICKS_PER_LOOK = 500
Memory: TypeAlias = Sequence[tuple[Stops, Genome]]


@dataclass
class Progress:
    """Every tour that a run reported, with the seconds since its start."""

    stops: Stops
    started: float = field(default_factory=time.perf_counter)
    found: list[tuple[float, float, Genome]] = field(default_factory=list)

    @property
    def elapsed(self) -> float:
        return time.perf_counter() - self.started

    def note(self, tour: Genome, length: float) -> None:
        self.found.append((self.elapsed, length, tour.copy()))

    def best_at(self, seconds: float) -> tuple[float, Genome]:
        """The shortest tour reported by then, checked independently; infinite if there is none."""
        in_time = [entry[1:] for entry in self.found if entry[0] <= seconds]
        if not in_time:
            return np.inf, self.found[0][2]
        length, tour = min(in_time, key=lambda entry: entry[0])
        check_route(self.stops, tour.astype(np.int64), length)
        return length, tour

    def time_to(self, target: float) -> float:
        return min((when for when, length, _ in self.found if length <= target), default=np.inf)


def solve(stops: Stops, seconds: float, seed: int, memory: Memory = ()) -> Progress:
    progress, planner = Progress(stops), TourPlanner(stops)
    carried = recall(planner, stops, memory)
    left = max(seconds - progress.elapsed, 1e-6)
    search_plan(planner, carried, seed=seed, seconds=left, on_best=progress.note)
    return progress


def polish_previous(stops: Stops, seconds: float, seed: int, memory: Memory) -> Progress:
    """Last week's tour, repaired, under the solver's local search alone on every core."""
    progress, planner = Progress(stops), TourPlanner(stops)
    repaired, never = planner.carry_over(*memory[-1]), np.zeros(1, np.bool_)

    def polish(rng: Generator) -> None:
        tour = repaired.copy()
        progress.note(tour, float(planner.evaluate(tour[None])[0]))
        while progress.elapsed < seconds:
            planner.improve(tour, KICKS_PER_LOOK, rng, never)
            progress.note(tour, float(planner.evaluate(tour[None])[0]))

    generators = np.random.default_rng(seed).spawn(os.cpu_count() or 1)
    with ThreadPoolExecutor(len(generators)) as pool:
        list(pool.map(polish, generators))
    return progress
