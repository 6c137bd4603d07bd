"""The experiments' travelling salesman problem: cities on a square map."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cigar_core.encodings import Tour
from cigar_core.numerics.compiled import kernel
from cigar_core.numerics.problem import Floats, Genomes

MAP_SIZE = 1000.0


@dataclass(frozen=True, eq=False)
class Cities:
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

    def evaluate(self, genomes: Genomes) -> Floats:
        return _lengths(genomes, self.distances)


@kernel
def _lengths(tours: Genomes, distances: Floats) -> Floats:
    lengths = np.empty(len(tours))
    for row in range(len(tours)):
        # Whole billionths add up exactly, so that a tour measures the same from any start.
        total, previous = 0, np.uint16(tours[row, -1])
        for place in range(tours.shape[1]):
            city = np.uint16(tours[row, place])
            total += int(distances[previous, city] * 1e9 + 0.5)
            previous = city
        lengths[row] = total / 1e9
    return lengths
