"""Tabu search on an order of operations."""

import math

import numpy as np
from numpy.random import Generator

from cigar_core.domains.jobshop.search import moves
from cigar_core.domains.jobshop.search.moves import AFTER, BEFORE, NODE, TABU_SLOTS
from cigar_core.domains.jobshop.search.routing import Routing
from cigar_core.numerics.problem import Genome, Ints
from cigar_core.planning.planner import Halt

TENURE, LONGEST_TENURE = 5, 12
"""A move may not be undone for this many moves, or up to twice as many, in a shop with as many
jobs as machines. More jobs make longer blocks, with more ways to go round in circles."""
TICK_DIGITS = 9
"""All the work together takes at most ten to this power of ticks, which fits in 32 bits."""


class TabuSearch:
    """Tabu search for one shop, in whole ticks so that ties are exact. Threads may share it."""

    def __init__(self, routing: Routing, lower_bound: float = 0.0) -> None:
        self._routing = routing
        job, machine, duration = routing
        count = len(job)
        crowding = max((job[-1] + 1) / (machine.max() + 1), 1)
        self._tenure = min(round(TENURE * crowding), LONGEST_TENURE)
        total = max(float(duration.sum()), 1e-290)
        ticks_per_unit = 10.0 ** math.floor(TICK_DIGITS - math.log10(total))
        self._bound = round(lower_bound * ticks_per_unit)
        self._graph = np.zeros((2, count + 1), NODE)
        self._graph["in_job"] = self._graph["on_machine"] = count
        nodes = self._graph[:, :count]
        nodes["duration"] = np.maximum(np.rint(duration * ticks_per_unit), duration > 0)
        nodes["job"] = job
        _link(self._graph["in_job"], np.arange(count), job)
        self._last_of_jobs = np.flatnonzero(nodes["in_job"][AFTER] == count).astype(np.uint16)

    def improve(self, order: Genome, effort: int, rng: Generator, halt: Halt) -> None:
        """Make up to `effort` moves and leave the best plan met in `order`."""
        routing = self._routing
        graph, current = self._graph.copy(), routing.by_time(order).astype(np.uint16)
        _link(graph["on_machine"], routing.queues(current), routing.machine)
        graph["place"][BEFORE, current] = np.arange(len(current))
        best = np.empty(len(order), np.int16)
        moves.search(
            graph, current, best, self._last_of_jobs, np.empty((2, len(order) + 1), np.uint16),
            np.zeros(TABU_SLOTS, np.int64), int(effort), self._tenure, self._bound,
            int(rng.integers(1 << 62)) | 1, halt,
        )  # fmt: skip
        before, after = routing.makespans(np.array([order, best]))
        if after <= before:  # rounding to ticks can hide a tiny loss
            order[:] = best


def _link(links: Genome, operations: Genome, group: Ints) -> None:
    """Join the neighbours in `operations` that are of the same group."""
    joined = group[operations[:-1]] == group[operations[1:]]
    earlier, later = operations[:-1][joined], operations[1:][joined]
    links[BEFORE, later] = earlier
    links[AFTER, earlier] = later
