"""De Jong's five test functions and Rastrigin's, each with its lowest point moved to `optimum`."""

import math
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from cigar_core.encodings import Reals
from cigar_core.encodings.reals import RealOperators
from cigar_core.numerics.compiled import inner_kernel, jitable_methods, kernel
from cigar_core.numerics.problem import CompiledProblem, Floats, Genomes

RASTRIGIN, SPHERE, ROSENBROCK, STEP, QUARTIC, FOXHOLES = range(6)


@kernel
def _heights(function: int, points: Floats, optimum: Floats) -> Floats:
    """A sum with a term for each coordinate, or for each pair of neighbouring ones."""
    heights = np.zeros(len(points))
    paired = function in (ROSENBROCK, FOXHOLES)
    terms = points.shape[1] - paired
    for row in range(len(points)):
        for axis in range(terms):
            x, y = (
                points[row, axis] - optimum[axis],
                points[row, axis + paired] - optimum[axis + paired],
            )
            heights[row] += _term(function, x, y, axis, terms)
    return heights


@inner_kernel
def _term(function: int, x: float, y: float, axis: int, terms: int) -> float:
    if function == RASTRIGIN:
        return x**2 + 10 * (1 - math.cos(2 * math.pi * x))
    if function == SPHERE:
        return x**2
    if function == ROSENBROCK:
        return 100 * (y + 1 - (x + 1) ** 2) ** 2 + (1 - (x + 1)) ** 2
    if function == STEP:  # it rises on both sides, since De Jong's has its foot in a corner
        return float(np.floor(abs(x) + 0.5))
    if function == QUARTIC:  # without De Jong's noise, so that a solution has one value
        return (axis + 1) * x**4
    depth = 0.002  # Shekel's 25 holes, averaged over the pairs
    for hole in range(25):
        depth += 1 / (hole + 1 + (x - 16 * (hole % 5)) ** 6 + (y - 16 * (hole // 5)) ** 6)
    return 1 / depth / terms


@jitable_methods
class Scorer(NamedTuple):
    function: int
    optimum: Floats

    def evaluate(self, genomes: Genomes) -> Floats:
        return _heights(self.function, genomes, self.optimum)


class Function(NamedTuple):
    label: str
    reach: float
    """Coordinates run from -reach to reach."""
    number: int

    def height(self, points: Floats) -> Floats:
        """Of points measured from the optimum."""
        return _heights(self.number, points, np.zeros(points.shape[1]))


FUNCTIONS = {
    "rastrigin": Function("Rastrigin: a bowl full of dents", 5.12, RASTRIGIN),
    "sphere": Function("Sphere: a smooth bowl", 5.12, SPHERE),
    "rosenbrock": Function("Rosenbrock: a curved valley", 2.048, ROSENBROCK),
    "step": Function("Step: flat terraces", 5.12, STEP),
    "quartic": Function("Quartic: a flat-bottomed bowl", 1.28, QUARTIC),
    "foxholes": Function("Foxholes: a plain with deep holes", 65.536, FOXHOLES),
}


@cache
def _box(dimensions: int, reach: float) -> Reals:
    return Reals(dimensions, -reach, reach)


@dataclass(frozen=True, eq=False)
class Landscape(CompiledProblem):
    function: str
    optimum: Floats
    maximise = False

    @property
    def encoding(self) -> Reals:
        return _box(len(self.optimum), FUNCTIONS[self.function].reach)

    @property
    def signature(self) -> Floats:
        return self.optimum

    @property
    def operators(self) -> RealOperators:
        return RealOperators(self.encoding.bounds)

    @property
    def scorer(self) -> Scorer:
        return Scorer(FUNCTIONS[self.function].number, self.optimum)
