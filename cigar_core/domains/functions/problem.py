"""De Jong's five test functions and Rastrigin's, each with its lowest point moved to `optimum`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cigar_core.encodings import Reals
from cigar_core.numerics.compiled import kernel
from cigar_core.numerics.problem import Floats, Genomes


@kernel
def _row_sums(terms: Floats) -> Floats:
    sums = np.zeros(len(terms))
    for row in range(len(terms)):
        for term in terms[row]:
            sums[row] += term
    return sums


@kernel
def sphere(points: Floats) -> Floats:
    return _row_sums(points**2)


@kernel
def rosenbrock(points: Floats) -> Floats:
    x, following = points[:, :-1] + 1, points[:, 1:] + 1
    return _row_sums(100 * (following - x**2) ** 2 + (1 - x) ** 2)


@kernel
def step(points: Floats) -> Floats:
    """Stairs that rise on both sides, since De Jong's have their foot in a corner of the box."""
    return _row_sums(np.floor(np.abs(points) + 0.5))


@kernel
def quartic(points: Floats) -> Floats:
    """Without De Jong's noise, so that a solution has one value."""
    return _row_sums(np.arange(1, points.shape[1] + 1) * points**4)


@kernel
def foxholes(points: Floats) -> Floats:
    """Shekel's 25 holes, averaged over each pair of neighbouring coordinates."""
    values = np.zeros(len(points))
    pairs = points.shape[1] - 1
    for row in range(len(points)):
        for pair in range(pairs):
            depth = 0.002
            for hole in range(25):
                across = points[row, pair] - 16 * (hole % 5)
                along = points[row, pair + 1] - 16 * (hole // 5)
                depth += 1 / (hole + 1 + across**6 + along**6)
            values[row] += 1 / depth / pairs
    return values


@kernel
def rastrigin(points: Floats) -> Floats:
    return _row_sums(points**2 + 10 * (1 - np.cos(2 * np.pi * points)))


class Function(NamedTuple):
    label: str
    reach: float
    """Coordinates run from -reach to reach."""
    height: Callable[[Floats], Floats]
    """Of points measured from the optimum."""


FUNCTIONS = {
    "rastrigin": Function("Rastrigin: a bowl full of dents", 5.12, rastrigin),
    "sphere": Function("Sphere: a smooth bowl", 5.12, sphere),
    "rosenbrock": Function("Rosenbrock: a curved valley", 2.048, rosenbrock),
    "step": Function("Step: flat terraces", 5.12, step),
    "quartic": Function("Quartic: a flat-bottomed bowl", 1.28, quartic),
    "foxholes": Function("Foxholes: a plain with deep holes", 65.536, foxholes),
}


@dataclass(frozen=True, eq=False)
class Landscape:
    function: str
    optimum: Floats
    maximise = False

    @property
    def encoding(self) -> Reals:
        reach = FUNCTIONS[self.function].reach
        return Reals(len(self.optimum), -reach, reach)

    @property
    def signature(self) -> Floats:
        return self.optimum

    def evaluate(self, genomes: Genomes) -> Floats:
        return FUNCTIONS[self.function].height(genomes - self.optimum)
