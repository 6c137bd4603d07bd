"""Choosing distinct cases by their similarity to members of the population."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from cigar_core.engine import Newcomers, Population
from cigar_core.engine.ledger import Ledger
from cigar_core.numerics.compiled import copy_genes, jitable, jitable_methods, kernel
from cigar_core.numerics.problem import Encoding, Floats, Genomes, Ints

LOTTERY_ROUNDS = 200
SCAN_BLOCK = 2048
"""Cases compared at a time, so that a scan works in the processor's cache at any size."""


@jitable_methods
class Lottery(NamedTuple):
    """The paper's two probabilistic strategies."""

    cases: Genomes
    size: int
    closest: bool

    def choose(self, population: Population, encoding: Encoding, rng: Generator) -> Ints:
        """Each pick is proportional to weight, among the cases not yet picked.

        Drawing a case blindly and keeping it with probability equal to its weight gives that
        distribution without a scan. Cases of almost no weight may leave places unfilled.
        """
        if len(self.cases) <= self.size:
            return np.arange(len(self.cases))
        chosen, filled = np.empty(self.size, np.int64), 0
        for _ in range(LOTTERY_ROUNDS):
            draws = rng.random((2, 3 * (self.size - filled) + 2))
            drawn, genomes = _draw(self.cases, draws)
            weights = _weights(genomes, self.closest, population, encoding)
            filled = _keep(chosen, filled, drawn, weights, draws)
            if filled == self.size:
                break
        return chosen[:filled]

    def newcomers(
        self, population: Population, encoding: Encoding, ledger: Ledger, rng: Generator
    ) -> Newcomers:
        rows = self.choose(population, encoding, rng)
        return Newcomers(self.cases[rows], rows, True)


class Ranking(NamedTuple):
    """The paper's two deterministic strategies."""

    cases: Genomes
    size: int
    closest: bool

    def choose(self, population: Population, encoding: Encoding, rng: Generator) -> Ints:
        """The cases of greatest weight; the newer case wins a tie."""
        cases, size, closest = self
        if len(cases) <= size:
            return np.arange(len(cases))
        blocks = (cases[start : start + SCAN_BLOCK] for start in range(0, len(cases), SCAN_BLOCK))
        scores = np.concatenate(
            [_weights(block, closest, population, encoding) for block in blocks]
        )
        contenders = np.flatnonzero(scores >= np.partition(scores, -size)[-size])
        return contenders[np.argsort(scores[contenders], kind="stable")[::-1][:size]]


def retrieval(strategy: str, cases: Genomes, size: int) -> Lottery | Ranking:
    """The strategy of that name, set to choose up to `size` rows of `cases`."""
    kind = Lottery if strategy.startswith("probably") else Ranking
    return kind(cases, size, strategy.endswith("closest"))


@jitable
def _weights(genomes: Genomes, closest: bool, population: Population, encoding: Encoding) -> Floats:
    """Similarity to the best member, or else distance from the worst."""
    member = population.genomes[:1] if closest else population.genomes[-1:]
    similarity: Floats = encoding.similarity(member, genomes)[0]
    return similarity if closest else 1 - similarity


@kernel
def _draw(cases: Genomes, draws: Floats) -> tuple[Ints, Genomes]:
    drawn = np.empty(draws.shape[1], np.int64)
    genomes = np.empty((len(drawn), cases.shape[1]), cases.dtype)
    for index in range(len(drawn)):
        row = drawn[index] = int(draws[0, index] * len(cases))
        copy_genes(genomes, index, cases, row, 0, cases.shape[1])
    return drawn, genomes


@kernel
def _keep(chosen: Ints, filled: int, drawn: Ints, weights: Floats, draws: Floats) -> int:
    for index in range(len(drawn)):
        if filled < len(chosen) and draws[1, index] < weights[index]:
            fresh = True
            for place in range(filled):
                fresh &= chosen[place] != drawn[index]
            chosen[filled] = drawn[index]
            filled += int(fresh)
    return filled
