"""Noticing that a function is noisy, and measuring its answer without bias."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from cigar_core.api.own.calls import Calls
from cigar_core.api.own.constraints import Constraints
from cigar_core.encodings import Parameters, Reals
from cigar_core.engine import Population
from cigar_core.numerics.problem import Genome, Genomes

RESERVED_SHARE = 0.1
MOST_RESERVED = 1000
FEW_VALUES, MOST_REPEATS = 3, 8
"""A function of so few values, as of wins and losses, often gives the same one again by chance."""
NUDGE = 1e-14


class Measurement(NamedTuple):
    genome: Genome
    value: float
    standard_error: float
    draws: int


class NoiseWatch:
    """Once a point has scored differently, the end of the budget is reserved for `measure`."""

    def __init__(self, calls: Calls, constraints: Constraints) -> None:
        self.noisy = False
        self.reserved = min(max(int(RESERVED_SHARE * calls.budget), 2), MOST_RESERVED)
        self._calls, self._constraints = calls, constraints
        self._repeats = Counter[bytes]()

    def look(self) -> None:
        """Score the best point again, or one that is all but the same, unless that was done."""
        if not self._repeats:
            self.look_again()

    def look_again(self) -> None:
        """As `look`, and further if the same score could have been chance."""
        calls, point = self._calls, self._calls.best_point
        if self.noisy or not (point and math.isfinite(calls.best_fitness)):
            return
        best, value = calls.genomes([point]), calls.sign * calls.best_fitness
        told = calls.history().values if len(calls) >= MOST_REPEATS else range(MOST_REPEATS)
        if len(np.unique(told)) <= FEW_VALUES:
            count = min(MOST_REPEATS, self.reserved // 2) - self._repeats[point]
        else:
            count = int(not self._repeats)
        if count > 0:
            self._repeats[point] += count
            twins = self._twins(best, count)
            self.noisy = self._differ(value, twins) and (
                np.array_equal(twins[:1], best) or self._differ(value, best)
            )

    def look_at_history(self) -> None:
        """For a resumed search, whose earlier calls may have shown noise already."""
        calls = self._calls
        for point, value in zip(calls.points(calls.history().genomes), calls.values, strict=False):
            if (first := calls.values[calls.number_of[point]]) != value:
                self.noisy |= not self._within_rounding(first, value)

    def measure(self, population: Population) -> Measurement | None:
        """Spend half of what is left on choosing among the leaders, and half on the chosen one.

        The draws that chose it are lucky ones, so they stay out of its mean.
        """
        calls, half = self._calls, self._calls.left // 2
        usable = population.genomes[population.fitness > -np.inf]
        distinct = np.sort(np.unique(usable, axis=0, return_index=True)[1])
        rows = distinct[: max(math.isqrt(half), 1)]
        row = rows[0]
        if len(rows) > 1:
            trials = calls.call(usable[rows].repeat(half // len(rows), axis=0))
            fitness = np.ma.masked_invalid(calls.sign * trials.reshape(len(rows), -1))
            row = rows[fitness.mean(axis=1).argmax()]
        draws = calls.call(usable[[row] * calls.left])
        if not len(draws := draws[np.isfinite(draws)]):
            return None
        error = float(draws.std(ddof=1)) / math.sqrt(len(draws)) if len(draws) > 1 else math.nan
        return Measurement(usable[row], float(draws.mean()), error, len(draws))

    def _twins(self, best: Genomes, count: int) -> Genomes:
        """Allowed points that differ from it only in the last digits, or else copies of it."""
        encoding = self._constraints.encoding
        if isinstance(encoding, Reals):
            steps = NUDGE * np.maximum(np.abs(best), encoding.width)
            steps *= encoding.is_real if isinstance(encoding, Parameters) else 1
            steps *= np.where(best < encoding.bounds.mean(axis=0), 1, -1)
            for direction in 1, -1:
                twins: Genomes = best + direction * steps * np.arange(1, count + 1)[:, None]
                if encoding.holds(twins) and self._constraints.allow(twins).all():
                    return twins
        return best.repeat(count, axis=0)

    def _differ(self, value: float, genomes: Genomes) -> bool:
        return not all(self._within_rounding(value, other) for other in self._calls.call(genomes))

    def _within_rounding(self, one: float, other: float) -> bool:
        """As when a sum is taken in another order, in double or in single precision."""
        if not math.isfinite(one - other):
            return True
        with np.errstate(over="ignore"):
            single = all(float(np.float32(value)) == value for value in (one, other))
        tolerance = 1e-6 if single and (one % 1 or other % 1) else 1e-9
        first = np.abs(self._calls.values[:MOST_REPEATS])
        scale = float(first.min(where=first > 0, initial=1))
        return math.isclose(one, other, rel_tol=tolerance, abs_tol=tolerance * scale)
