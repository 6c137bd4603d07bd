"""The solver's encoding, with its crossover and its survival."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from cigar_core.domains.tsp.search.construction import nearest_neighbour, tour_lengths
from cigar_core.domains.tsp.search.crossover import assemble, link_tours, shared_legs
from cigar_core.domains.tsp.search.network import ROUNDING, Network
from cigar_core.encodings.permutations import Permutation
from cigar_core.engine.population import Population, best_of
from cigar_core.numerics.problem import Floats, Genome, Genomes, Ints

OTHER_MATES = 2
TAKEOVER = 0.2
"""A population has converged when more than this share of it ties with the best,"""
STALLED = 0.15
"""or when less than this share of the children is shorter than their mothers."""
PROMISING_CHILDREN = 10


@dataclass(eq=False)
class EdgeAssembly:
    """The encoding of tours, with edge assembly crossover and similarity by shared legs."""

    network: Network
    threads: int
    _bred: Genomes | None = None

    @property
    def length(self) -> int:
        return len(self.network.distances)

    def random(self, count: int, rng: Generator) -> Genomes:
        """Randomised nearest-neighbour tours, which local search finishes sooner than shuffles."""
        inbound, sources = self.network.inbound, self.network.sources
        tours = np.empty((count, self.length), np.int16)
        for tour, last in zip(tours, rng.integers(self.length, size=count), strict=True):
            tour[::-1] = nearest_neighbour(inbound, last, sources, rng.random(self.length))
        return tours

    def cross(self, genomes: Genomes, parents: Ints, rng: Generator) -> Genomes:
        """The `children` of the parents, or new random tours once the population has converged."""
        lengths = tour_lengths(genomes, self.network.distances)
        if np.count_nonzero(lengths == lengths.min()) <= max(TAKEOVER * len(lengths), 2):
            children = self.children(genomes, parents, rng)
            shorter = tour_lengths(children, self.network.distances) < lengths[parents[:, 0]]
            if shorter.mean() >= STALLED:
                self._bred = children
                return children
        return self.random(len(parents), rng)

    def children(self, genomes: Genomes, parents: Ints, rng: Generator) -> Genomes:
        """Each mother, shortened by edge assembly with the father and then with a few others."""
        if self.length <= 3:
            return genomes[parents[:, 0]]
        network, links, mothers = self.network, link_tours(genomes), parents[:, :1]
        others = rng.integers(len(genomes), size=(len(parents), OTHER_MATES))
        families = np.hstack([parents, np.where(mothers == parents[:, 1:], mothers, others)])
        starts = rng.integers(self.length, size=families.shape)
        coins = rng.integers(2, size=2 * self.length)

        def breed(rows: Ints) -> Genomes:
            return assemble(
                links, families[rows], starts[rows], coins,
                network.distances, network.sources, network.one_way,
            )  # fmt: skip

        with ThreadPoolExecutor(self.threads) as pool:
            batches = np.array_split(np.arange(len(parents)), self.threads)
            return np.vstack(list(pool.map(breed, batches)))

    def promising(self, tours: Genomes) -> list[Genome]:
        """The tours that get local search: all random ones, but only the shortest children."""
        if tours is not self._bred:
            return list(tours)
        lengths = tour_lengths(tours, self.network.distances)
        return [tours[row] for row in np.argsort(lengths, kind="stable")[:PROMISING_CHILDREN]]

    def mutate(self, genomes: Genomes, rate: float, rng: Generator) -> None:
        Permutation(self.length).mutate(genomes, rate, rng)

    def similarity(self, these: Genomes, those: Genomes) -> Floats:
        return shared_legs(link_tours(these), link_tours(those), self.network.one_way)

    def survive(self, parents: Population, children: Population, progress: float) -> Population:
        """The survivors. To keep them diverse, a child competes with the most similar member only.

        Only random tours can be longer than every parent. They replace all but the best.
        """
        size = len(parents.ids)
        if children.fitness.min() < parents.fitness[-1] * (1 + ROUNDING):
            return best_of(parents.take(slice(max(size - len(children.ids), 1))), children, size)
        rivals = self.similarity(children.genomes, parents.genomes).argmax(axis=1)
        everyone = Population._make(map(np.concatenate, zip(parents, children, strict=True)))
        members = np.arange(size)
        for child, rival in enumerate(rivals, size):
            if everyone.fitness[child] >= everyone.fitness[members[rival]]:
                members[rival] = child
        return everyone.take(members[np.argsort(-everyone.fitness[members], kind="stable")])
