"""Newcomers that are bred from cases, in a form that the compiled loop can call too."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from cigar_core.engine import Offer, Population
from cigar_core.engine.ledger import GENERATION, SCORED, Ledger
from cigar_core.numerics.compiled import copy_genes, either_way, kernel
from cigar_core.numerics.problem import Encoding, Genome, Genomes, Ints

LENDERS = 3
"""How many of the best cases may lend to a run that started without them."""


class Relatives(NamedTuple):
    """The cases that scored well on this problem, and when a run takes in their children."""

    cases: Genomes
    rows: Ints
    """Best first."""
    size: int
    pause: int
    """Generations between revivals."""
    late: float
    """Evaluations after which the best cases lend in every generation."""

    def offer(
        self, population: Population, encoding: Encoding, ledger: Ledger, rng: Generator
    ) -> Offer:
        """A population of equals is revived by newcomers even if they are worse.

        One that has grown up without memory takes only what it can use.
        """
        generation, fitness = ledger.counters[GENERATION], population.fitness
        reviving = fitness[0] == fitness[-1] and generation % self.pause == 0
        if generation == 0 or not (reviving or ledger.counters[SCORED] > self.late):
            return Offer(self.cases[:0], self.rows[:0], False)
        among = len(self.rows) if reviving else min(len(self.rows), LENDERS)
        rows = self.rows[rng.integers(0, among, self.size)]
        children = cross_with(population.genomes[0], self.cases, rows, encoding, rng)
        return Offer(children, rows, reviving)


@either_way
def cross_with(
    genome: Genome, mates: Genomes, rows: Ints, encoding: Encoding, rng: Generator
) -> Genomes:
    """One child of `genome` by each of the `rows` of `mates`."""
    genomes, parents = _couples(genome, mates, rows)
    return encoding.cross(genomes, parents, rng)


@kernel
def _couples(genome: Genome, mates: Genomes, rows: Ints) -> tuple[Genomes, Ints]:
    genomes = np.empty((len(rows) + 1, len(genome)), mates.dtype)
    parents = np.zeros((len(rows), 2), np.int64)
    for gene in range(len(genome)):
        genomes[0, gene] = genome[gene]
    for child, row in enumerate(rows):
        copy_genes(genomes, child + 1, mates, row, 0, len(genome))
        parents[child, 1] = child + 1
    return genomes, parents
