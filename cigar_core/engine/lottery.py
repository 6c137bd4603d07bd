"""The paper's probabilistic retrieval: a draw among the cases, weighted by similarity."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from cigar_core.engine.population import Population
from cigar_core.numerics.compiled import copy_genes, jitable, jitable_methods, kernel
from cigar_core.numerics.problem import Floats, Genomes, Ints

LOTTERY_ROUNDS = 200


@jitable_methods
class Lottery(NamedTuple):
    cases: Genomes
    size: int
    closest: bool
    """Whether cases like the best member are favoured, or those unlike the worst."""

    def choose(self, population: Population, encoding: Any, rng: Generator) -> Ints:
        """Each pick is proportional to weight, among the cases not yet picked.

        Drawing a case blindly and keeping it with probability equal to its weight gives that
        distribution without a scan. Cases of almost no weight may leave places unfilled.
        """
        chosen, filled = np.empty(self.size, np.int64), np.int64(0)
        if len(self.cases) <= self.size:
            for case in range(len(self.cases)):
                chosen[case] = case
            return chosen[: len(self.cases)]
        for _ in range(LOTTERY_ROUNDS):
            draws = rng.random((2, 3 * (self.size - filled) + 2))
            drawn = _draw(len(self.cases), draws)
            weight = weights(take_rows(self.cases, drawn), self.closest, population, encoding)
            filled = _keep(chosen, filled, drawn, weight, draws)
            if filled == self.size:
                break
        return chosen[:filled]


@jitable
def weights(cases: Genomes, closest: bool, population: Population, encoding: Any) -> Floats:
    """Similarity to the best member, or else distance from the worst."""
    member = 0 if closest else len(population.ids) - 1
    similarity: Floats = encoding.similarity(population.genomes[member : member + 1], cases)[0]
    return similarity if closest else 1 - similarity


@kernel
def take_rows(genomes: Genomes, rows: Ints) -> Genomes:
    taken = np.empty((len(rows), genomes.shape[1]), genomes.dtype)
    for index in range(len(rows)):
        copy_genes(taken, index, genomes, rows[index], 0, genomes.shape[1])
    return taken


@kernel
def _draw(cases: int, draws: Floats) -> Ints:
    drawn = np.empty(draws.shape[1], np.int64)
    for index in range(len(drawn)):
        drawn[index] = draws[0, index] * cases
    return drawn


@kernel
def _keep(chosen: Ints, filled: np.int64, drawn: Ints, weight: Floats, draws: Floats) -> np.int64:
    for index in range(len(drawn)):
        if filled < len(chosen) and draws[1, index] < weight[index]:
            fresh = True
            for place in range(filled):
                fresh &= chosen[place] != drawn[index]
            chosen[filled] = drawn[index]
            filled += fresh
    return filled
