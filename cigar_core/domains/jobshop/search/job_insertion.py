"""Moving whole jobs: a job is inserted behind another, and follows it through the plan.

Where jobs take the machines in much the same order, the order of the jobs decides the makespan.
Tabu search moves one operation at a time, and can hardly take a job past another on every machine.
"""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from cigar_core.domains.jobshop.search.routing import Routing, time_operations
from cigar_core.numerics.compiled import inner_kernel, kernel
from cigar_core.numerics.problem import Floats, Genome, Ints
from cigar_core.planning.planner import Halt

LARGEST_SHARE = 0.4
"""Of the moves of local search, in a shop whose work all flows one way."""
PLACES_PER_TURN = 16
MOST_TURNS_PER_JOB = 4
LEAST_FLOW = 0.3
"""Below this, a new job is better left spread evenly over the plan."""
NEW_JOBS_WORK = 10**7
"""Operations scheduled, over all the places that new jobs try: some hundredths of a second."""


class JobInsertion:
    """Local search that moves whole jobs. Trying one place costs about as much as a tabu move."""

    def __init__(self, routing: Routing) -> None:
        self._routing = routing
        job, machine, _ = routing
        self._firsts = np.searchsorted(job, np.arange(job[-1] + 2))
        # How far through their work jobs are, on average, when they reach an operation's machine.
        self._stage = (np.bincount(machine, routing.even_pace()) / np.bincount(machine))[machine]
        directions = np.sign(np.diff(self._stage))[np.diff(job) == 0]
        self.flow = max(float(directions.sum()) / max(len(directions), 1), 0)
        """From 0 if routes are unrelated, to 1 if every step leads on down the same line."""

    def improve(self, order: Genome, effort: int, rng: Generator, halt: Halt) -> int:
        """Reinsert random jobs, never for the worse. Returns how much of `effort` that took."""
        count = len(self._firsts) - 1
        affordable = int(LARGEST_SHARE * self.flow**2 * effort / PLACES_PER_TURN)
        turns = min(affordable, MOST_TURNS_PER_JOB * count)
        if turns:
            leaders = rng.integers(count, size=(turns, PLACES_PER_TURN))
            order[:] = self._reinsert(order, rng.integers(count, size=turns), leaders, halt)
        return turns * PLACES_PER_TURN

    def insert_new_jobs(self, order: Genome, known: NDArray[np.bool_]) -> Genome:
        """Insert the jobs that are not `known` behind those that are."""
        new, old = np.flatnonzero(~known), np.flatnonzero(known)
        tries = min(NEW_JOBS_WORK // (len(order) * len(new) + 1), len(old))
        if self.flow < LEAST_FLOW or not tries:
            return order
        leaders = np.resize(old, (len(new), tries))
        return self._reinsert(order, new, leaders, np.zeros(1, np.bool_))

    def _reinsert(self, order: Genome, jobs: Ints, leaders: Ints, halt: Halt) -> Genome:
        """Put each of `jobs` in turn behind the best in its row of `leaders`, if that helps."""
        by_time = self._routing.by_time(order).astype(np.int16)
        return _reinsert(*self._routing, self._firsts, self._stage, by_time, jobs, leaders, halt)


@kernel
def _reinsert(
    job: Ints, machine: Ints, duration: Floats, firsts: Ints, stage: Floats,
    order: Genome, jobs: Ints, leaders: Ints, halt: Halt,
) -> Genome:  # fmt: skip
    others, trial = np.empty_like(order), np.empty_like(order)
    places, free = np.empty(len(job), np.int64), np.empty((2, max(job[-1], machine.max()) + 1))
    best = time_operations(job, machine, duration, order, free, None)
    for turn, mover in enumerate(jobs):
        if halt[0]:
            break
        kept = 0
        for operation in order:
            others[kept], places[operation] = operation, kept
            kept += job[operation] != mover
        for leader in leaders[turn]:
            if leader != mover:
                _insert(others[:kept], places, stage, firsts, mover, leader, trial)
                makespan = time_operations(job, machine, duration, trial, free, None)
                if makespan < best:
                    best, order, trial = makespan, trial, order
    return order


@inner_kernel
def _insert(
    others: Genome, places: Ints, stage: Floats, firsts: Ints, mover: int, leader: int, out: Genome
) -> None:
    """Put each step of `mover` behind the last of `leader` that is no further down the line."""
    ahead, copied, filled = firsts[leader], 0, 0
    for operation in range(firsts[mover], firsts[mover + 1]):
        while ahead + 1 < firsts[leader + 1] and stage[ahead + 1] <= stage[operation]:
            ahead += 1
        for place in range(copied, places[ahead] + 1):
            out[np.uint32(place + filled)] = others[np.uint32(place)]
        copied = places[ahead] + 1
        out[copied + filled] = operation
        filled += 1
    for place in range(copied, len(others)):
        out[np.uint32(place + filled)] = others[np.uint32(place)]
