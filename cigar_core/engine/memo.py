"""Recent scores, kept so that the compiled loop need not work out the same genome's again.

A score that is reused still counts against the budget. Genes are whole numbers of up to 16 bits.
"""

from typing import Any, NamedTuple

import numpy as np

from cigar_core.numerics.compiled import copy_genes, jitable_methods, kernel
from cigar_core.numerics.problem import Floats, Genomes, Ints

SLOT_BITS = 9


@jitable_methods
class Memo(NamedTuple):
    scorer: Any
    genomes: Genomes
    """By slot, the last genome that hashed to it."""
    numbers: Ints
    """By slot, the place of that genome's score in `values`, or -1. Then the count of scores."""
    values: Floats

    def evaluate(self, genomes: Genomes) -> Floats:
        first = self.numbers[-1]
        numbers, unknown = _look_up(genomes, self.genomes, self.numbers)
        for offset, value in enumerate(self.scorer.evaluate(unknown)):
            self.values[first + offset] = value
        values = np.empty(len(numbers))
        for row, number in enumerate(numbers):
            values[row] = self.values[number]
        return values


def with_memo(scorer: Any, budget: int, like: Genomes) -> Memo:
    slots = 1 << SLOT_BITS
    numbers = np.append(np.full(slots, -1), 0)
    return Memo(scorer, np.empty((slots, like.shape[1]), like.dtype), numbers, np.empty(budget))


@kernel
def _look_up(genomes: Genomes, recent: Genomes, numbers: Ints) -> tuple[Ints, Genomes]:
    """The number of each genome's score, and the genomes of the numbers that are new."""
    length, count = genomes.shape[1], 0
    found, unknown = np.empty(len(genomes), np.int64), np.empty_like(genomes)
    weights = np.empty(length, np.uint16)
    for gene in range(length):
        weights[gene] = (gene * gene + 1) * 0x9E3779B1 >> 16 | 1
    for row in range(len(genomes)):
        digest = np.uint16(0)
        for gene in range(length):
            digest = np.uint16(digest + weights[gene] * np.uint16(genomes[row, gene]))
        slot = np.uint64(digest >> (16 - SLOT_BITS))
        differences = np.uint16(numbers[slot] < 0)
        for gene in range(length):
            differences = np.uint16(differences | (genomes[row, gene] ^ recent[slot, gene]))
        if differences:
            copy_genes(recent, slot, genomes, row, 0, length)
            copy_genes(unknown, count, genomes, row, 0, length)
            numbers[slot] = numbers[-1] + count
            count += 1
        found[row] = numbers[slot]
    numbers[-1] += count
    return found, unknown[:count]
