"""Operators and checks that several encodings have in common."""

from typing import Annotated

import numpy as np
from numpy.random import Generator

from cigar_core.errors import SettingsError
from cigar_core.numerics.bits import count_ones
from cigar_core.numerics.compiled import copy_genes, jitable, kernel
from cigar_core.numerics.problem import Floats, Genomes, Ints

MAX_LENGTH = 30_000
_SIZES = f"a whole number from 1 to {MAX_LENGTH:,}"
Size = Annotated[int, _SIZES]


def check_size(name: str, size: int) -> None:
    if not 1 <= size <= MAX_LENGTH:
        raise SettingsError(f"{name} must be {_SIZES}; got {size}.")


@kernel
def lcs_similarity(these: Genomes, those: Genomes) -> Floats:
    """The longest common subsequence as a share of the genome's length.

    This is Hyyrö's bit-parallel method, with 64 genes of one of `these` to a word. All of `those`
    take each step together, since a step waits for the one before.
    """
    count, length = those.shape
    by_gene, symbols = np.empty((length, count), np.uint16), np.int64(0)
    for that in range(count):
        for gene in range(length):
            by_gene[gene, that] = those[that, gene]
            symbols = max(symbols, np.int64(those[that, gene]) + 1)
    places, rows = np.empty(symbols, np.uint64), np.empty(count, np.uint64)
    similarity, carries = np.zeros((len(these), count)), np.empty((length, count), np.uint16)
    for this in range(len(these)):
        carries.fill(0)
        for start in range(0, length, 64):
            places.fill(0)
            rows.fill(~np.uint64(0))
            for gene in range(start, min(start + 64, length)):
                symbol = np.uint16(these[this, gene])
                if symbol < symbols:
                    places[symbol] |= np.uint64(1) << np.uint64(gene - start)
            for gene in range(length):
                for that in range(count):
                    row = rows[that]
                    matches = row & places[by_gene[gene, that]]
                    total, rest = row + matches + carries[gene, that], row - matches
                    carries[gene, that] = (matches | (rest & ~total)) >> np.uint64(63)
                    rows[that] = total | rest
            for that in range(count):
                similarity[this, that] += count_ones(~rows[that])
        for that in range(count):
            similarity[this, that] /= length
    return similarity


@jitable
def cross_at_two_points(genomes: Genomes, parents: Ints, rng: Generator) -> Genomes:
    return _two_point(genomes, parents, rng.random(((len(parents) + 1) // 2, 2)))


@kernel
def _two_point(genomes: Genomes, parents: Ints, draws: Floats) -> Genomes:
    """Each child is its first parent with one stretch of the second; two draws per pair."""
    length = genomes.shape[1]
    children = np.empty((len(parents), length), genomes.dtype)
    for child in range(len(parents)):
        one = int(draws[child >> 1, 0] * (length + 1))
        other = int(draws[child >> 1, 1] * (length + 1))
        copy_genes(children, child, genomes, parents[child, 0], 0, length)
        copy_genes(children, child, genomes, parents[child, 1], min(one, other), max(one, other))
    return children


@kernel
def swap(genomes: Genomes, rate: float, draws: Floats) -> None:
    """Exchange two genes in a share `rate` of the genomes; three draws per genome."""
    length = genomes.shape[1]
    for row in range(len(genomes)):
        if draws[row, 0] < rate:
            one, other = int(draws[row, 1] * length), int(draws[row, 2] * length)
            genomes[row, one], genomes[row, other] = genomes[row, other], genomes[row, one]
