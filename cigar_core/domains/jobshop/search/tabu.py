"""Tabu search on an order of operations."""

import math

import numpy as np
from numpy.random import Generator

from cigar_core.domains.jobshop.search import moves
from cigar_core.domains.jobshop.search.draws import first_state
from cigar_core.domains.jobshop.search.graph import AFTER, BEFORE, NODE
from cigar_core.domains.jobshop.search.machine_moves import MODE, Choices
from cigar_core.domains.jobshop.search.moves import TABU_SLOTS
from cigar_core.domains.jobshop.search.routing import Routings
from cigar_core.numerics.problem import Genome, Ints
from cigar_core.planning.planner import Halt

TENURE, LONGEST_TENURE = 5, 12
"""A move may not be undone for this many moves, or up to twice as many, in a shop with as many
jobs as machines. More jobs make longer blocks, with more ways to go round in circles."""
TICK_DIGITS = 9
"""All the work together takes at most ten to this power of ticks, which fits in 32 bits."""


class TabuSearch:
    """Tabu search for one shop, in whole ticks so that ties are exact. Threads may share it."""

    def __init__(self, routings: Routings, lower_bound: float = 0.0) -> None:
        self._routings = routings
        job, operation, machine, duration = routings
        count = len(job)
        crowding = max((job[-1] + 1) / (machine.max() + 1), 1)
        self._tenure = min(round(TENURE * crowding), LONGEST_TENURE)
        self._first_modes = np.searchsorted(operation, np.arange(count + 1))
        total = max(float(np.maximum.reduceat(duration, self._first_modes[:-1]).sum()), 1e-290)
        ticks_per_unit = 10.0 ** math.floor(TICK_DIGITS - math.log10(total))
        self._bound = round(lower_bound * ticks_per_unit)
        self._modes = np.zeros(len(operation), MODE)
        self._modes["duration"] = np.maximum(np.rint(duration * ticks_per_unit), duration > 0)
        self._modes["machine"] = machine
        self.moves_per_second = 1e9 / (450 + 1.4 * count + 4 * len(operation) * routings.has_choice)
        self._graph = np.zeros((2, count + 1), NODE)
        self._graph["in_job"] = self._graph["on_machine"] = count
        self._graph["job"][:, :count] = job
        _link(self._graph["in_job"], np.arange(count), job)
        last_of_jobs = self._graph["in_job"][AFTER, :count] == count
        self._last_of_jobs = np.flatnonzero(last_of_jobs).astype(np.uint16)

    def improve(self, genome: Genome, effort: int, rng: Generator, halt: Halt) -> None:
        """Make up to `effort` moves and leave the best plan met in `genome`."""
        routings, count = self._routings, len(genome)
        order, chosen, routing = routings.split(genome)
        chosen = chosen.astype(np.int32)
        graph, current = self._graph.copy(), routing.by_time(order).astype(np.uint16)
        graph["duration"][:, :count] = self._modes["duration"].take(chosen)
        _link(graph["on_machine"], queues := routing.queues(current), routing.machine)
        graph["place"][BEFORE, current] = np.arange(count)
        somewhere_on = np.full(routings.machine.max() + 1, count, np.uint16)
        somewhere_on[routing.machine[queues]] = queues
        modes = self._modes[: None if routings.has_choice else 0].copy()
        best = np.empty(count, np.int32)
        moves.search(
            graph, current, best, Choices(modes, self._first_modes, chosen, somewhere_on),
            self._last_of_jobs, np.empty((2, count + 1), np.uint16), np.zeros(TABU_SLOTS, np.int64),
            int(effort), self._tenure, self._bound, first_state(rng), halt,
        )  # fmt: skip
        best_order, _, best_routing = routings.split(best)
        if best_routing.makespan(best_order) <= routing.makespan(order):  # ticks may hide a loss
            genome[:] = best


def _link(links: Genome, operations: Genome, group: Ints) -> None:
    """Join the neighbours in `operations` that are of the same group."""
    joined = group[operations[:-1]] == group[operations[1:]]
    earlier, later = operations[:-1][joined], operations[1:][joined]
    links[BEFORE, later] = earlier
    links[AFTER, earlier] = later
