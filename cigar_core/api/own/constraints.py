"""Cheap conditions on a point, and moving a point that breaks them to one that does not."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from cigar_core import encodings
from cigar_core.api.own.points import as_given, shown
from cigar_core.engine import Search
from cigar_core.errors import FitnessError, SettingsError
from cigar_core.experiment.methods import make_rules
from cigar_core.memory.adaptive.method import NoMemory
from cigar_core.memory.cases import CaseBase
from cigar_core.numerics.problem import Encoding, Floats, Genomes
from cigar_core.settings.search import SearchSettings

FEWEST_TRIES, MOST_TRIES = 300, 20_000
"""Limits on the search for a point well inside the allowed region."""
HALVINGS = 32


class Constraints:
    """A search's constraints. A point is allowed where every function gives 0 or less."""

    def __init__(self, functions: Sequence[Callable[[Any], Any]], encoding: Encoding) -> None:
        self.functions, self.encoding = functions, encoding
        self.interior = self._find_interior() if functions else np.empty(0)
        """An allowed genome, towards which others are moved."""

    def allow(self, genomes: Genomes) -> NDArray[np.bool_]:
        return self.violation(genomes) <= 0 if self.functions else np.ones(len(genomes), np.bool_)

    def violation(self, genomes: Genomes) -> Floats:
        """The largest of the functions' values at each genome."""
        points = as_given(self.encoding, genomes)
        values = [[_value(function, point) for function in self.functions] for point in points]
        largest: Floats = np.reshape(values, (len(points), len(self.functions))).max(axis=1)
        return largest

    def repair(self, genomes: Genomes, rng: Generator) -> None:
        """Move each forbidden genome towards the interior point, no further than it must."""
        if not len(rows := np.flatnonzero(~self.allow(genomes))):
            return
        forbidden, thresholds = genomes[rows], rng.random((len(rows), self.encoding.length))
        genomes[rows] = self.interior
        low, high = np.zeros((len(rows), 1)), np.ones((len(rows), 1))
        real = isinstance(self.encoding, encodings.Reals)
        for _ in range(HALVINGS if real else self.encoding.length.bit_length() + 1):
            share = (low + high) / 2
            moved = self._moved(forbidden, share, thresholds)
            allowed = self.allow(moved)
            genomes[rows[allowed]] = moved[allowed]
            high[allowed], low[~allowed] = share[allowed], share[~allowed]

    def _moved(self, genomes: Genomes, share: Floats, thresholds: Floats) -> Genomes:
        """Genomes moved a share of the way. Discrete genes switch once it passes a threshold."""
        encoding, copied = self.encoding, np.where(thresholds < share, self.interior, genomes)
        if isinstance(encoding, encodings.Reals):
            blend = (genomes + share * (self.interior - genomes)).clip(*encoding.bounds)
            if isinstance(encoding, encodings.Parameters):
                return encoding.snap(np.where(encoding.is_choice, copied, blend))
            return np.asarray(blend)
        if isinstance(encoding, encodings.Permutation | encodings.Tour):
            places = (1 - share) * genomes.argsort(axis=1) + share * self.interior.argsort()
            return np.asarray(places.argsort(axis=1), genomes.dtype)
        if isinstance(encoding, encodings.Bits | encodings.Sequence):
            return copied
        return genomes  # nothing says that a mix of two genomes of another kind is one

    def _find_interior(self) -> Genomes:
        settings = SearchSettings(evaluations=MOST_TRIES, mutation=1 / self.encoding.length)
        problem = _LeastViolation(self)

        def found() -> bool:
            return search.ledger.scored >= FEWEST_TRIES and search.population.fitness[0] >= 0

        search = Search(problem, make_rules(settings), np.random.default_rng(0), stop=found)
        run = NoMemory(settings, CaseBase()).solve(search)
        interior = problem.snapped(run.genomes[-1:])
        if not run.best <= 0:
            raise SettingsError(
                f"No allowed point was found in {run.evaluations:,} tries: a constraint must give "
                f"0 or less there. The nearest, {shown(as_given(self.encoding, interior)[0])}, "
                f"gives {run.best:g}."
            )
        return np.asarray(interior[0])


class _LeastViolation:
    """The problem of breaking the constraints least."""

    maximise = False

    def __init__(self, constraints: Constraints) -> None:
        self._constraints, encoding = constraints, constraints.encoding
        self._named = encoding if isinstance(encoding, encodings.Parameters) else None
        # The search for named parameters thinks long about each call, and these are cheap.
        self.encoding = encodings.Reals(encoding.length, 0, 1) if self._named else encoding

    def evaluate(self, genomes: Genomes) -> Floats:
        return self._constraints.violation(genomes)

    def snapped(self, genomes: Genomes) -> Genomes:
        return self._named.snap(genomes) if self._named else genomes


def _value(constraint: Callable[[Any], Any], point: Any) -> float:
    try:
        if isinstance(value := constraint(point.copy()), float):
            return value
        if (values := np.asarray(value)).dtype != np.bool_:
            return float(values.max())
    except Exception as error:
        raise FitnessError(f"A constraint failed with {error!r} on {shown(point)}.") from error
    raise FitnessError(
        "A constraint must give a number, 0 or less where the point is allowed, and not True or "
        "False. For x <= 5, give x - 5."
    )
