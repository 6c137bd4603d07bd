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

    This is Hyyrö's bit-parallel method, with 64 genes to a word. The compiled loop could not call
    a library's.
    """
    length, words = these.shape[1], (these.shape[1] + 63) // 64
    places = np.zeros((max(_symbols(these), _symbols(those)), words), np.uint64)
    similarity, row = np.empty((len(these), len(those))), np.empty(words, np.uint64)
    for this in range(len(these)):
        for gene in range(length):
            places[np.uint16(these[this, gene]), gene >> 6] |= np.uint64(1) << np.uint64(gene & 63)
        for that in range(len(those)):
            row.fill(~np.uint64(0))
            for gene in range(length):
                symbol, carry = np.uint16(those[that, gene]), np.uint64(0)
                for word in range(words):
                    matches = row[word] & places[symbol, word]
                    total, rest = row[word] + matches + carry, row[word] - matches
                    carry = (matches | (rest & ~total)) >> np.uint64(63)
                    row[word] = total | rest
            common = 0
            for word in range(words):
                common += count_ones(~row[word])
            similarity[this, that] = common / length
        for gene in range(length):
            places[np.uint16(these[this, gene]), gene >> 6] = 0
    return similarity


@kernel
def _symbols(genomes: Genomes) -> int:
    largest = np.uint16(0)
    for row in range(len(genomes)):
        for gene in range(genomes.shape[1]):
            largest = max(largest, np.uint16(genomes[row, gene]))
    return int(largest) + 1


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
