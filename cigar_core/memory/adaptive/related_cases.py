"""The injections of the method `adaptive` during a run: crosses of its best with stored cases."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from cigar_core.engine import Newcomers, Population
from cigar_core.engine.ledger import GENERATION, SCORED, Ledger
from cigar_core.numerics.compiled import copy_genes, jitable, jitable_methods, kernel
from cigar_core.numerics.problem import Encoding, Genome, Genomes, Ints

LATE_CASES = 3
"""How many of the best cases are crossed into a run that started without them."""


@jitable_methods
class RelatedCases(NamedTuple):
    """The cases that scored well on this problem, and when a run takes in their children."""

    cases: Genomes
    rows: Ints
    """Best first."""
    size: int
    pause: int
    """Generations between injections into a converged population."""
    late: float
    """Evaluations after which the best cases are crossed in at every generation."""

    def newcomers(
        self, population: Population, encoding: Encoding, ledger: Ledger, rng: Generator
    ) -> Newcomers:
        """Children that replace the worst of a converged population, and otherwise compete."""
        generation, fitness = ledger.counters[GENERATION], population.fitness
        converged = fitness[0] == fitness[-1] and generation % self.pause == 0
        if generation == 0 or not (converged or ledger.counters[SCORED] > self.late):
            return Newcomers(self.cases[:0], self.rows[:0], False)
        among = len(self.rows) if converged else min(len(self.rows), LATE_CASES)
        rows = self.rows[rng.integers(0, among, self.size)]
        children = cross_with(population.genomes[0], self.cases, rows, encoding, rng)
        return Newcomers(children, rows, converged)


@jitable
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
