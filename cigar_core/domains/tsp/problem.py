"""The experiments' travelling salesman problem: cities on a square map."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cigar_core.encodings import Tour
from cigar_core.encodings.permutations import TourOperators
from cigar_core.numerics.compiled import jitable_methods, kernel
from cigar_core.numerics.problem import CompiledProblem, Floats, Genomes, Ints

MAP_SIZE = 1000.0


@jitable_methods
class Scorer(NamedTuple):
    legs: Ints
    """Whole billionths add up exactly, so that a tour measures the same from any start."""

    def evaluate(self, genomes: Genomes) -> Floats:
        return _lengths(genomes, self.legs)


@dataclass(frozen=True, eq=False)
class Cities(CompiledProblem):
    points: Floats
    maximise = False

    @property
    def encoding(self) -> Tour:
        return Tour(self.distances)

    @property
    def signature(self) -> Floats:
        return self.points.ravel()

    @cached_property
    def distances(self) -> Floats:
        x, y = self.points.T
        distances: Floats = np.hypot(x[:, None] - x, y[:, None] - y)
        return distances

    @property
    def operators(self) -> TourOperators:
        return TourOperators(self.distances)

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer((self.distances * 1e9 + 0.5).astype(np.int64))


@kernel
def _lengths(tours: Genomes, legs: Ints) -> Floats:
    lengths = np.empty(len(tours))
    for row in range(len(tours)):
        total, previous = 0, np.uint16(tours[row, -1])
        for place in range(tours.shape[1]):
            city = np.uint16(tours[row, place])
            total += legs[previous, city]
            previous = city
        lengths[row] = total / 1e9
    return lengths
