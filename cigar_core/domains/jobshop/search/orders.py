"""The solver's encoding: an order of all operations."""

import numpy as np
from numpy.random import Generator

from cigar_core.domains.jobshop.search.routing import Routing, sorted_by
from cigar_core.domains.jobshop.search.rules import dispatch
from cigar_core.numerics.problem import Floats, Genome, Genomes, Ints

LEAD = 0.06
"""How far a job typically runs ahead or behind in mid-plan, as a share of the makespan. More
leaves whole jobs so late that tabu search takes long to fetch them."""
KEPT_SHARE = 0.6
"""The share of a plan's departures from an even pace that its variants keep."""


class OperationOrders:
    """The encoding of a shop's plans: random plans, crossover, mutation and similarity."""

    def __init__(self, routing: Routing) -> None:
        self._routing = routing
        self._even_pace = routing.even_pace()
        loads = np.bincount(routing.machine[routing.duration > 0])
        self._widest_distance = max(int((loads**2 // 2).sum()), 1)

    @property
    def length(self) -> int:
        return len(self._routing.job)

    def random(self, count: int, rng: Generator) -> Genomes:
        """Plans with jobs at about an even pace, from which tabu search does best."""
        orders = np.empty((count, self.length), np.int16)
        for order in orders:
            order[:] = self._dispatch_near(self._even_pace, rng)
        return orders

    def variant(self, order: Genome, rng: Generator) -> Genome:
        """A random plan near `order`, so that crossover has different plans to combine."""
        departures = self._routing.times(order) - self._even_pace
        return self._dispatch_near(self._even_pace + KEPT_SHARE * departures, rng)

    def cross(self, genomes: Genomes, parents: Ints, rng: Generator) -> Genomes:
        children = genomes[parents[:, 0]]
        for child, (mother, father) in zip(children, parents, strict=True):
            if mother != father:
                child[:] = self._between(genomes[mother], genomes[father], rng)
        return children

    def mutate(self, genomes: Genomes, rate: float, rng: Generator) -> None:
        """Exchange the jobs at two places."""
        for row in np.flatnonzero(rng.random(len(genomes)) < rate):
            places = rng.integers(self.length, size=2)
            genomes[row, places] = genomes[row, places[::-1]]
            genomes[row] = self._routing.in_step_order(genomes[row])

    def similarity(self, these: Genomes, those: Genomes) -> Floats:
        """1 less the mean distance between an operation's places in two plans' machine queues."""
        ours = self._queue_places(these)
        theirs = ours if those is these else self._queue_places(those)
        apart = np.array([abs(theirs - places).sum(axis=1) for places in ours])
        return np.asarray(1 - apart / self._widest_distance)

    def _dispatch_near(self, times: Floats, rng: Generator) -> Genome:
        job = self._routing.job
        leads = rng.normal(0, LEAD, job[-1] + 1)[job] * 4 * times * (1 - times)
        return dispatch(*self._routing, leads - times)

    def _between(self, mother: Genome, father: Genome, rng: Generator) -> Genome:
        """Path relinking in one step: slide every operation part of the way to its other place.

        Two operations pass each other only if the parents disagree on them, so the child lies on
        a shortest path of swaps between the parents, and keeps every job's steps in order.
        """
        pull, places = rng.integers(30, 71), np.arange(self.length)
        blend = np.empty(self.length, np.int64)
        blend[self._routing.by_time(father)] = pull * places
        mother = self._routing.by_time(mother)
        blend[mother] += (100 - pull) * places
        return sorted_by(mother, blend)

    def _queue_places(self, orders: Genomes) -> Genomes:
        places = np.zeros(orders.shape, np.int16)
        for row, order in zip(places, orders, strict=True):
            queues = self._routing.queues(order)
            row[queues] = np.arange(len(queues))
        return places
