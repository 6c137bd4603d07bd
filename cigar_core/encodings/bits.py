"""Genomes of bits."""

import math
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from cigar_core.encodings.shared import Size, check_size, cross_at_two_points
from cigar_core.numerics.compiled import jitable_methods, kernel
from cigar_core.numerics.problem import Floats, Genomes, Ints
from cigar_core.settings.arguments import checked_constructor


@jitable_methods
class BitOperators(NamedTuple):
    """The operators of `Bits` in the form that the compiled loop calls."""

    length: int

    def cross(self, genomes: Genomes, parents: Ints, rng: Generator) -> Genomes:
        return cross_at_two_points(genomes, parents, rng)

    def mutate(self, genomes: Genomes, rate: float, rng: Generator) -> None:
        # A Poisson number of uniform draws hits each bit, independently, with probability
        # `rate`. That takes about one draw per flip instead of one per bit.
        hits_per_bit = -math.log1p(-min(rate, 1 - 1e-12))
        _flip_those_hit(genomes, rng.random(rng.poisson(hits_per_bit * genomes.size)))

    def similarity(self, these: Genomes, those: Genomes) -> Floats:
        return _agreement(these, those)


@checked_constructor
@dataclass(frozen=True)
class Bits:
    """Strings of 0 and 1: two-point or uniform crossover, mutation per bit, Hamming similarity."""

    length: Size
    uniform: bool = False

    def __post_init__(self) -> None:
        check_size("length", self.length)

    def random(self, count: int, rng: Generator) -> Genomes:
        size = count * self.length
        noise = rng.bit_generator.random_raw(size // 64 + 1).view(np.uint8)
        return np.unpackbits(noise, count=size).reshape(count, self.length)

    def holds(self, genomes: Genomes) -> bool:
        return bool(np.isin(genomes, (0, 1)).all())

    def cross(self, genomes: Genomes, parents: Ints, rng: Generator) -> Genomes:
        if not self.uniform:
            return cross_at_two_points(genomes, parents, rng)
        mask = self.random((len(parents) + 1) // 2, rng).repeat(2, axis=0)[: len(parents)]
        return np.where(mask, genomes[parents[:, 1]], genomes[parents[:, 0]])

    def mutate(self, genomes: Genomes, rate: float, rng: Generator) -> None:
        BitOperators(self.length).mutate(genomes, rate, rng)

    def similarity(self, these: Genomes, those: Genomes) -> Floats:
        return _agreement(these, those)


@cache
def bits_of_length(length: int) -> Bits:
    """For problems that are solved so fast that checking the length again would show."""
    return Bits(length)


@kernel
def _flip_those_hit(genomes: Genomes, draws: Floats) -> None:
    bits = genomes.reshape(genomes.size)
    for draw in draws:
        bits[np.uint64(draw * len(bits))] |= 2
    for position in range(len(bits)):
        bits[position] = (bits[position] ^ (bits[position] >> 1)) & 1


@kernel
def _agreement(these: Genomes, those: Genomes) -> Floats:
    length = these.shape[1]
    similarity = np.empty((len(these), len(those)))
    for this in range(len(these)):
        for that in range(len(those)):
            differing = np.uint16(0)
            for gene in range(length):
                differing = np.uint16(differing + (these[this, gene] ^ those[that, gene]))
            similarity[this, that] = 1 - differing / length
    return similarity
