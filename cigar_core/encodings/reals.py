"""Genomes of real numbers."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, NamedTuple

import numpy as np
from numpy.random import Generator

from cigar_core.encodings.shared import Size, check_size
from cigar_core.errors import SettingsError
from cigar_core.numerics.compiled import jitable_methods, kernel
from cigar_core.numerics.problem import Floats, Genomes, Ints
from cigar_core.settings.arguments import checked_constructor

Bound = Annotated[float | Floats, "a number, or a list with one for each gene"]
BLEND_MARGIN = 0.5
MUTATION_STEP = 0.1
"""The standard deviation of a mutation, as a share of the range."""


@jitable_methods
class RealOperators(NamedTuple):
    """The operators of `Reals` in the form that the compiled loop calls."""

    bounds: Floats

    def cross(self, genomes: Genomes, parents: Ints, rng: Generator) -> Genomes:
        return _blend(genomes, parents, rng.random((len(parents), genomes.shape[1])), self.bounds)

    def mutate(self, genomes: Genomes, rate: float, rng: Generator) -> None:
        hit = _below(rng.random(genomes.size), rate)
        _move(genomes, hit, rng.standard_normal(len(hit)), self.bounds)

    def similarity(self, these: Genomes, those: Genomes) -> Floats:
        return _closeness(these, those, self.bounds)


@checked_constructor
@dataclass(frozen=True)
class Reals:
    """Numbers from `low` to `high`: blend crossover, Gaussian mutation, Euclidean similarity."""

    length: Size
    low: Bound
    high: Bound

    def __post_init__(self) -> None:
        check_size("length", self.length)
        for name in "low", "high":
            if shape := np.shape(bound := getattr(self, name)):
                if shape != (self.length,):
                    raise SettingsError(
                        f"{name} needs one number, or one for each of the {self.length} genes; "
                        f"got {np.size(bound)}."
                    )
                object.__setattr__(self, name, tuple(bound.tolist()))
            elif isinstance(bound, np.ndarray):
                object.__setattr__(self, name, bound.item())
        with np.errstate(all="ignore"):
            if not ((self.width > 0) & (self.width < math.inf)).all():
                raise SettingsError(
                    f"low must be below high, and both finite; got {self.low} and {self.high}."
                )

    @cached_property
    def bounds(self) -> Floats:
        """Two rows: each gene's `low` and `high`."""
        return np.array([np.broadcast_to(end, self.length) for end in (self.low, self.high)], float)

    @cached_property
    def width(self) -> Floats:
        """Of each gene's range."""
        width: Floats = self.bounds[1] - self.bounds[0]
        return width

    def random(self, count: int, rng: Generator) -> Genomes:
        return np.asarray(self.bounds[0] + self.width * rng.random((count, self.length)))

    def holds(self, genomes: Genomes) -> bool:
        return bool(((genomes >= self.bounds[0]) & (genomes <= self.bounds[1])).all())

    def cross(self, genomes: Genomes, parents: Ints, rng: Generator) -> Genomes:
        return RealOperators(self.bounds).cross(genomes, parents, rng)

    def mutate(self, genomes: Genomes, rate: float, rng: Generator) -> None:
        RealOperators(self.bounds).mutate(genomes, rate, rng)

    def similarity(self, these: Genomes, those: Genomes) -> Floats:
        return RealOperators(self.bounds).similarity(these, those)


@kernel
def _blend(genomes: Genomes, parents: Ints, draws: Floats, bounds: Floats) -> Genomes:
    children = np.empty_like(draws)
    for child in range(len(parents)):
        for gene in range(genomes.shape[1]):
            mother, father = genomes[parents[child, 0], gene], genomes[parents[child, 1], gene]
            weight = draws[child, gene] * (1 + 2 * BLEND_MARGIN) - BLEND_MARGIN
            blend = mother + weight * (father - mother)
            children[child, gene] = min(max(blend, bounds[0, gene]), bounds[1, gene])
    return children


@kernel
def _below(draws: Floats, rate: float) -> Ints:
    places, count = np.empty(len(draws), np.int64), 0
    for place in range(len(draws)):
        places[count] = place
        count += draws[place] < rate
    return places[:count]


@kernel
def _move(genomes: Genomes, hit: Ints, draws: Floats, bounds: Floats) -> None:
    for k, place in enumerate(hit):
        row, gene = divmod(place, genomes.shape[1])
        low, high = bounds[0, gene], bounds[1, gene]
        moved = genomes[row, gene] + MUTATION_STEP * (high - low) * draws[k]
        genomes[row, gene] = min(max(moved, low), high)


@kernel
def _closeness(these: Genomes, those: Genomes, bounds: Floats) -> Floats:
    stretch, widest = np.empty(bounds.shape[1]), 0.0
    for gene in range(len(stretch)):
        widest = max(widest, bounds[1, gene] - bounds[0, gene])
    for gene in range(len(stretch)):
        stretch[gene] = widest / (bounds[1, gene] - bounds[0, gene])
    diagonal = widest * math.sqrt(len(stretch))
    similarity = np.empty((len(these), len(those)))
    for this in range(len(these)):
        for that in range(len(those)):
            square = 0.0
            for gene in range(these.shape[1]):
                square += ((these[this, gene] - those[that, gene]) * stretch[gene]) ** 2
            similarity[this, that] = 1 - math.sqrt(square) / diagonal
    return similarity
