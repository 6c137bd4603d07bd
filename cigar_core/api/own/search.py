"""A method's search on a user's function, which is called once for each point."""

import numpy as np
from numpy.random import Generator

from cigar_core.api.own.calls import Calls
from cigar_core.api.own.constraints import Constraints
from cigar_core.api.own.noise import NoiseWatch
from cigar_core.encodings import Parameters, Reals
from cigar_core.engine import Rules, Run, Search
from cigar_core.engine.search import NO_IDS
from cigar_core.numerics.problem import Floats, Genomes

EXHAUSTED = 1000
"""After this many known points in a row, the search has nothing new to offer."""
TRIES_PER_EXTRA = 20


class OwnProblem:
    """Scores a known point from its earlier call, unless the function is noisy."""

    def __init__(self, calls: Calls, constraints: Constraints, has_target: bool) -> None:
        self.encoding, self.maximise = constraints.encoding, calls.sign > 0
        self.calls, self.constraints = calls, constraints
        self.noise = NoiseWatch(calls, constraints)
        self._has_target = has_target
        self._known_in_a_row = 0

    @property
    def calls_left(self) -> int:
        """For the search, so without those that are kept for measuring a noisy answer."""
        if self._known_in_a_row >= EXHAUSTED:
            return 0
        return max(self.calls.left - self.noise.noisy * self.noise.reserved, 0)

    def evaluate(self, genomes: Genomes) -> Floats:
        points = self.calls.points(genomes)
        if self._has_target or not self.calls.number_of.keys().isdisjoint(points):
            self.noise.look()
        allowed = self.constraints.allow(genomes).tolist()
        numbers: list[int] = []
        for point, is_allowed in zip(points, allowed, strict=True):
            if self.calls.left == self.noise.reserved and not self.noise.noisy:
                self.calls.wait(numbers)
                self.noise.look_again()
            numbers.append(self._number(point) if is_allowed else -1)
        return self.calls.wait(numbers)

    def _number(self, point: bytes) -> int:
        if not self.noise.noisy and point in self.calls.number_of:
            self._known_in_a_row += 1
            return self.calls.number_of[point]
        self._known_in_a_row = 0
        return self.calls.request(point) if self.calls_left else -1


class OwnSearch(Search):
    """A search whose budget is counted in calls, and which takes in points that it did not ask for.

    Those are the calls from before it was resumed, and extra ones that keep all workers busy.
    """

    def __init__(
        self, problem: OwnProblem, rules: Rules, tries: int, rng: Generator, keep_recent: int
    ) -> None:
        """`tries` limits the points that it may score, known ones included."""
        named = isinstance(problem.encoding, Parameters)
        super().__init__(problem, rules, rng, keep_history=named, keep_recent=keep_recent)
        self.own, self._calls, self._tries = problem, problem.calls, tries
        self._extra_rng = rng.spawn(1)[0]
        self._extras: dict[int, bytes] = {}
        self._expected = self._calls.like
        self._opened = False

    @property
    def remaining(self) -> int:
        tries = self._tries - (self.ledger.scored if self._opened else 0)
        return max(min(tries, self.own.calls_left), 0)

    @remaining.setter
    def remaining(self, _: int) -> None:
        """It follows from the calls."""

    def open(self, like: Genomes) -> None:
        super().open(like)
        self._opened, (genomes, values) = True, self._calls.history()
        self._enter(genomes, values[: len(genomes)])

    def allowed(self, genomes: Genomes) -> Genomes:
        allowed: Genomes = genomes[self.own.constraints.allow(genomes)]
        return allowed

    def expect(self, genomes: Genomes) -> None:
        self._expected = genomes

    def catch_up(self) -> None:
        told = [number for number in self._extras if number not in self._calls.untold]
        genomes = self._calls.genomes([self._extras.pop(number) for number in told])
        self._enter(genomes, self._calls.wait(told))

    def finish(self) -> Run:
        self._calls.wait(list(self._extras))
        self.catch_up()
        return super().finish()

    def request_extras(self, count: int) -> None:
        """New points for idle workers: those that the method expects, or else near the best."""
        calls, expected, self._expected = self._calls, self._expected, self._calls.like
        # The call at the start of the reserve is the last chance to notice noise.
        room = calls.left - self.own.noise.reserved
        wanted = len(calls) + min(count, room if room >= 0 else self.own.calls_left)
        for attempt in range(TRIES_PER_EXTRA):
            if len(calls) < wanted and len(
                genomes := self._near_best(count) if attempt else expected
            ):
                self.own.constraints.repair(genomes, self._extra_rng)
                for point in calls.points(genomes):
                    if len(calls) < wanted and point not in calls.number_of:
                        self._extras[calls.request(point)] = point

    def _near_best(self, count: int) -> Genomes:
        rng, encoding, best = self._extra_rng, self.encoding, self._calls.best_point
        if not best:
            return encoding.random(count, rng)
        parents = self._calls.genomes([best] * count)
        children = parents.copy()
        encoding.mutate(children, self.rules.mutation or 0.5, rng)
        if isinstance(encoding, Reals):
            shares = 0.01 ** rng.random((count, 1))
            shortened = (parents + shares * (children - parents)).clip(*encoding.bounds)
            return np.where(getattr(encoding, "is_real", True), shortened, children)
        return children

    def _enter(self, genomes: Genomes, values: Floats) -> None:
        """As children of the best, if there is one yet."""
        ledger, best = self._ledger_for(1), self.population.ids[:1]
        if count := min(len(genomes), len(ledger.fitness) - ledger.scored):
            if self.keep_history or self._keep_recent:
                self.scored_genomes.append(genomes[:count])
            parents = np.zeros((count * len(best), 2), np.int64)
            self.admit(ledger.enter(genomes[:count], values[:count], parents, best, NO_IDS))
