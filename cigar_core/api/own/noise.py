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
TWIN_GAP = 1e-14


class Measurement(NamedTuple):
    genome: Genome
    value: float
    standard_error: float
    draws: int


class NoiseDetector:
    """Detects noise by scoring a point again, and then reserves the last calls for `measure`.

    A twin is a point that differs from another only in its last digits.
    """

    def __init__(self, calls: Calls, constraints: Constraints) -> None:
        self.noisy = self.has_checked = False
        self.reserved = min(max(int(RESERVED_SHARE * calls.budget), 2), MOST_RESERVED)
        self._calls, self._constraints = calls, constraints
        self._repeats = Counter[bytes]()
        self._twin_differed = False

    @property
    def is_checking(self) -> bool:
        return bool(self._repeats) and not self.has_checked

    def check_once(self) -> None:
        if not self._repeats:
            self.check()

    def check(self) -> None:
        """Score the best point, or its twin, again; more than once if agreement may be chance."""
        calls, point = self._calls, self._calls.best_point
        if self.noisy or not point:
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
            # A function without noise may jump between a point and its twin.
            self.noisy = self._differ(value, twins) and (
                np.array_equal(twins[:1], best) or self._differ(value, best)
            )
            self.has_checked = True

    def check_history(self) -> None:
        """Look for noise among the repeats and twins that a resumed search has scored."""
        calls, encoding = self._calls, self._constraints.encoding
        genomes, values = calls.history()
        rounded = genomes
        if isinstance(encoding, Reals):
            rounded = (genomes / np.abs([*encoding.bounds, encoding.width]).max(axis=0)).round(12)
        first_twin: dict[bytes, int] = {}
        for row, (point, near) in enumerate(
            zip(*map(calls.points, (genomes, rounded)), strict=True)
        ):
            if (first := calls.number_of[point]) != row:
                self.noisy |= not self._within_rounding(values[first], values[row])
            elif (first := first_twin.setdefault(near, row)) == row:
                continue
            elif not self._within_rounding(values[first], values[row]):
                self._twin_differed = True
                continue
            self._repeats[calls.best_point] += 1
            self.has_checked = True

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
        """Allowed twins of `best`, or else copies of it."""
        encoding = self._constraints.encoding
        if isinstance(encoding, Reals) and not self._twin_differed:
            steps = TWIN_GAP * np.maximum(np.abs(best), encoding.width)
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
        """Whether two values differ only by rounding, in double or in single precision."""
        if not math.isfinite(one - other):
            return True
        with np.errstate(over="ignore"):
            single = all(float(np.float32(value)) == value for value in (one, other))
        tolerance = 1e-6 if single and (one % 1 or other % 1) else 1e-9
        first = np.abs(self._calls.values[:MOST_REPEATS])
        scale = float(first.min(where=first > 0, initial=1))
        return math.isclose(one, other, rel_tol=tolerance, abs_tol=tolerance * scale)
