"""Genomes of whole numbers that may repeat."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from cigar_core.encodings.shared import Size, check_size, cross_at_two_points, lcs_similarity, swap
from cigar_core.numerics.compiled import jitable_methods
from cigar_core.numerics.problem import Floats, Genomes, Ints
from cigar_core.settings.arguments import checked_constructor


@jitable_methods
class SequenceOperators(NamedTuple):
    """The operators of `Sequence` in the form that the compiled loop calls."""

    length: int

    def cross(self, genomes: Genomes, parents: Ints, rng: Generator) -> Genomes:
        return cross_at_two_points(genomes, parents, rng)

    def mutate(self, genomes: Genomes, rate: float, rng: Generator) -> None:
        swap(genomes, rate, rng.random((len(genomes), 3)))

    def similarity(self, these: Genomes, those: Genomes) -> Floats:
        return lcs_similarity(these, those)


@checked_constructor
@dataclass(frozen=True)
class Sequence:
    """Whole numbers below `symbols`, free to repeat: two-point crossover, swaps, LCS similarity."""

    length: Size
    symbols: Size
    resets: bool = True
    """Whether mutation also draws a gene afresh, without which a lost symbol never returns."""

    def __post_init__(self) -> None:
        check_size("length", self.length)
        check_size("symbols", self.symbols)

    def random(self, count: int, rng: Generator) -> Genomes:
        return rng.integers(self.symbols, size=(count, self.length), dtype=np.int16)

    def holds(self, genomes: Genomes) -> bool:
        return bool(((genomes >= 0) & (genomes < self.symbols)).all())

    def cross(self, genomes: Genomes, parents: Ints, rng: Generator) -> Genomes:
        return cross_at_two_points(genomes, parents, rng)

    def mutate(self, genomes: Genomes, rate: float, rng: Generator) -> None:
        SequenceOperators(self.length).mutate(genomes, rate, rng)
        if self.resets:
            rows = np.flatnonzero(rng.random(len(genomes)) < rate)
            places, symbols = rng.integers((self.length, self.symbols), size=(len(rows), 2)).T
            genomes[rows, places] = symbols

    def similarity(self, these: Genomes, those: Genomes) -> Floats:
        return lcs_similarity(these, those)
