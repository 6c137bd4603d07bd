"""The solver's encoding: an order of modes, one for each operation."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from cigar_core.domains.jobshop.search.routing import Routings, sorted_by
from cigar_core.numerics.problem import Floats, Genome, Genomes, Ints


class OperationOrders:
    """The encoding of a shop's plans: crossover, mutation and similarity."""

    def __init__(self, routings: Routings, fresh: Callable[[Generator], Genome]) -> None:
        self._routings, self._fresh = routings, fresh
        shares = (routings.duration > 0) / np.bincount(routings.operation)[routings.operation]
        loads = np.bincount(routings.machine, shares)
        self._widest_distance = max(int((loads**2 // 2).sum()), 1)

    @property
    def length(self) -> int:
        return len(self._routings.job)

    def random(self, count: int, rng: Generator) -> Genomes:
        genomes = np.empty((count, self.length), np.int32)
        for genome in genomes:
            genome[:] = self._fresh(rng)
        return genomes

    def cross(self, genomes: Genomes, parents: Ints, rng: Generator) -> Genomes:
        children = genomes[parents[:, 0]]
        for child, (mother, father) in zip(children, parents, strict=True):
            if mother != father:
                child[:] = self._child(genomes[mother], genomes[father], rng)
        return children

    def mutate(self, genomes: Genomes, rate: float, rng: Generator) -> None:
        """Exchange the jobs at two places."""
        for row in np.flatnonzero(rng.random(len(genomes)) < rate):
            order, modes, routing = self._routings.split(genomes[row])
            places = rng.integers(self.length, size=2)
            order[places] = order[places[::-1]]
            genomes[row] = modes[routing.in_step_order(order)]

    def similarity(self, these: Genomes, those: Genomes) -> Floats:
        """1 less the mean distance between an operation's places in two plans' machine queues."""
        ours = self._queue_places(these)
        modes, places = ours if those is these else self._queue_places(those)
        other_machine, apart = min(self._widest_distance // self.length + 1, 2**14), []
        for mode, place in zip(*ours, strict=True):
            distances = abs(places - place)
            if self._routings.has_choice:
                distances[modes != mode] = other_machine
            apart.append(distances.sum(axis=1))
        return np.asarray(np.maximum(1 - np.array(apart) / self._widest_distance, 0))

    def _child(self, mother: Genome, father: Genome, rng: Generator) -> Genome:
        """Path relinking in one step: slide every operation part of the way to its other place.

        Two operations pass each other only if the parents disagree on them, so the child lies on
        a shortest path of swaps between the parents, and keeps every job's steps in order.
        """
        pull, places = rng.integers(30, 71), np.arange(self.length)
        (hers, modes, her_routing), (his, his_modes, his_routing) = map(
            self._routings.split, (mother, father)
        )
        blend = np.empty(self.length, np.int64)
        blend[his_routing.by_time(his)] = pull * places
        hers = her_routing.by_time(hers)
        blend[hers] += (100 - pull) * places
        if self._routings.has_choice:
            modes = np.where(rng.integers(100, size=self.length) < pull, his_modes, modes)
        return modes[sorted_by(hers, blend)]

    def _queue_places(self, genomes: Genomes) -> tuple[Genomes, Genomes]:
        modes, places = np.empty_like(genomes), np.zeros(genomes.shape, np.int16)
        for row, genome in enumerate(genomes):
            order, modes[row], routing = self._routings.split(genome)
            queues = routing.queues(order)
            places[row, queues] = np.arange(len(queues))
            if self._routings.has_choice:  # queues then begin at other places in each plan
                machine = routing.machine[queues]
                places[row, queues] -= np.searchsorted(machine, machine).astype(np.int16)
        return modes, places


class SplicedOrders(OperationOrders):
    """For plans whose jobs are spread over time, and whose genomes are in the order of starts."""

    def _child(self, mother: Genome, father: Genome, rng: Generator) -> Genome:
        """The mother's plan up to a moment, and the father's for the operations that are left."""
        operation, cut = self._routings.operation, rng.integers(self.length + 1)
        done = np.zeros(self.length, np.bool_)
        done[operation[mother[:cut]]] = True
        return np.concatenate([mother[:cut], father[~done[operation[father]]]])
