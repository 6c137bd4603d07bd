"""Noticing that a fitness function is noisy, and measuring its answer without bias."""

import math
from typing import NamedTuple

import numpy as np

from cigar_core.domains import DomainProblem
from cigar_core.engine import Population
from cigar_core.engine.evaluation import checked_values
from cigar_core.numerics.problem import Floats, Genome, Genomes

RESERVED_SHARE = 0.1
MOST_RESERVED = 1000
CONVINCING_REPEATS = 10
"""Genomes that scored the same again. With fewer, one evaluation is spent on looking for noise."""
MOST_REMEMBERED = 100_000


class Measurement(NamedTuple):
    genome: Genome
    id: int
    value: float
    standard_error: float
    draws: int


class NoiseWatch:
    """A problem whose scores are compared whenever the search meets a genome again.

    Once they differ, the end of the budget is reserved for `measure`. Genomes that the search
    offers beyond its share are not scored, and rank worst.
    """

    def __init__(self, problem: DomainProblem, budget: int) -> None:
        self.encoding, self.maximise = problem.encoding, problem.maximise
        self.signature = problem.signature
        self.noisy = False
        self.calls = self.unusable = 0
        self._problem, self._budget = problem, budget
        self._sign = 1 if problem.maximise else -1
        self._search_ends = budget - min(max(int(RESERVED_SHARE * budget), 2), MOST_RESERVED)
        self._scores: dict[int, float] = {}
        self._repeats, self._scale = 0, 0.0
        self._probe: Genomes | None = None

    def search_is_over(self) -> bool:
        return self.calls >= (self._search_ends if self.noisy else self._budget)

    def evaluate(self, genomes: Genomes) -> Floats:
        room = self._search_ends - self.calls
        doubtful = self._repeats < CONVINCING_REPEATS
        if not 0 < room <= len(genomes) or not (self.noisy or doubtful):
            return self._score(genomes)
        head = self._score(genomes[:room])
        if not self.noisy and self._probe is not None:
            self._score(self._probe)
        return np.concatenate([head, self._score(genomes[room:])])

    def measure(self, population: Population) -> Measurement | None:
        """Spend half of what is left on choosing among the leaders, and half on the chosen one.

        The draws that chose it are lucky ones, so they stay out of its mean.
        """
        half = (self._budget - self.calls) // 2
        usable = population.genomes[population.fitness > -np.inf]
        distinct = np.sort(np.unique(usable, axis=0, return_index=True)[1])
        rows = distinct[: max(math.isqrt(half), 1)]
        row = rows[0]
        if len(rows) > 1:
            trials = self._draw(usable[rows].repeat(half // len(rows), axis=0))
            fitness = np.ma.masked_invalid(self._sign * trials.reshape(len(rows), -1))
            row = rows[fitness.mean(axis=1).argmax()]
        draws = self._draw(usable[[row] * (self._budget - self.calls)])
        if not len(draws := draws[np.isfinite(draws)]):
            return None
        error = float(draws.std(ddof=1)) / math.sqrt(len(draws)) if len(draws) > 1 else math.nan
        mean = float(draws.mean())
        return Measurement(usable[row], int(population.ids[row]), mean, error, len(draws))

    def _score(self, genomes: Genomes) -> Floats:
        room = max((self._search_ends if self.noisy else self._budget) - self.calls, 0)
        values = self._draw(genomes[:room])
        if not self.noisy and (finite := np.isfinite(values)).any():
            self._compare(genomes[:room][finite], values[finite])
        if room < len(genomes):
            return np.pad(values, (0, len(genomes) - room), constant_values=np.nan)
        return values

    def _draw(self, genomes: Genomes) -> Floats:
        values = checked_values(self._problem, genomes) if len(genomes) else np.empty(0)
        self.calls += len(values)
        self.unusable += len(values) - int(np.count_nonzero(self._sign * values > -np.inf))
        return values

    def _compare(self, genomes: Genomes, values: Floats) -> None:
        if self._probe is None:
            self._scale = float(np.abs(values).min(where=values != 0, initial=1))
        if len(self._scores) > MOST_REMEMBERED:
            self._scores.clear()
        self._probe = genomes[:1]
        keys = map(hash, genomes.view(f"V{genomes[0].nbytes}").ravel().tolist())
        known, scores = len(self._scores), values.tolist()
        earlier = list(map(self._scores.setdefault, keys, scores))
        self._repeats += known + len(scores) - len(self._scores)
        if earlier != scores:
            self.noisy = not all(map(self._within_rounding, earlier, scores))

    def _within_rounding(self, one: float, other: float) -> bool:
        """As when a sum is taken in another order, in double or in single precision."""
        with np.errstate(over="ignore"):
            single = all(float(np.float32(value)) == value for value in (one, other))
        tolerance = 1e-6 if single and (one % 1 or other % 1) else 1e-9
        return math.isclose(one, other, rel_tol=tolerance, abs_tol=tolerance * self._scale)
