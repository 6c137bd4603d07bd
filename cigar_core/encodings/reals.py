"""Genomes of real numbers."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from cigar_core.encodings.shared import Size, check_size
from cigar_core.errors import SettingsError
from cigar_core.numerics.compiled import kernel
from cigar_core.numerics.problem import Floats, Genomes, Ints
from cigar_core.settings.arguments import checked_constructor

BLEND_MARGIN = 0.5
MUTATION_STEP = 0.1
"""The standard deviation of a mutation, as a share of the range."""


@checked_constructor
@dataclass(frozen=True)
class Reals:
    """Numbers from `low` to `high`: blend crossover, Gaussian mutation, Euclidean similarity."""

    length: Size
    low: float
    high: float

    def __post_init__(self) -> None:
        check_size("length", self.length)
        if not 0 < self.high - self.low < math.inf:
            raise SettingsError(
                f"low must be below high, and both finite; got {self.low} and {self.high}."
            )

    @property
    def width(self) -> float:
        return self.high - self.low

    def random(self, count: int, rng: Generator) -> Genomes:
        return rng.uniform(self.low, self.high, (count, self.length))

    def holds(self, genomes: Genomes) -> bool:
        return bool(((genomes >= self.low) & (genomes <= self.high)).all())

    def cross(self, genomes: Genomes, parents: Ints, rng: Generator) -> Genomes:
        draws = rng.random((len(parents), self.length))
        return _blend(genomes, parents, draws, float(self.low), float(self.high))

    def mutate(self, genomes: Genomes, rate: float, rng: Generator) -> None:
        genes = genomes.reshape(-1)
        hit = np.flatnonzero(rng.random(len(genes)) < rate)
        moved = genes[hit] + rng.normal(0, MUTATION_STEP * self.width, len(hit))
        genes[hit] = np.minimum(np.maximum(moved, self.low), self.high)

    def similarity(self, these: Genomes, those: Genomes) -> Floats:
        return _closeness(these, those, self.width * math.sqrt(self.length))


@kernel
def _blend(genomes: Genomes, parents: Ints, draws: Floats, low: float, high: float) -> Genomes:
    children = np.empty_like(draws)
    for child in range(len(parents)):
        for gene in range(genomes.shape[1]):
            mother, father = genomes[parents[child, 0], gene], genomes[parents[child, 1], gene]
            weight = draws[child, gene] * (1 + 2 * BLEND_MARGIN) - BLEND_MARGIN
            children[child, gene] = min(max(mother + weight * (father - mother), low), high)
    return children


@kernel
def _closeness(these: Genomes, those: Genomes, diagonal: float) -> Floats:
    similarity = np.empty((len(these), len(those)))
    for this in range(len(these)):
        for that in range(len(those)):
            square = 0.0
            for gene in range(these.shape[1]):
                square += (these[this, gene] - those[that, gene]) ** 2
            similarity[this, that] = 1 - math.sqrt(square) / diagonal
    return similarity
