"""A method's search on a user's function, which is called once for each point."""

from itertools import compress

import numpy as np
from numpy.random import Generator

from cigar_core.api.own.calls import Calls
from cigar_core.api.own.constraints import Constraints
from cigar_core.api.own.noise import NoiseDetector
from cigar_core.encodings import Parameters, Reals
from cigar_core.engine import Rules, Run, Search
from cigar_core.engine.search import NO_IDS
from cigar_core.library.own_problems import History
from cigar_core.numerics.problem import Floats, Genomes

EXHAUSTED = 1000
"""After this many known points in a row, the search has nothing new to offer."""
TRIES_PER_EXTRA = 20


class CalledProblem:
    """A user's function as a problem. Unless it is noisy, a known point is not called again.

    A resumed search begins anew with its old seed, and so comes to its old calls again.
    """

    def __init__(self, calls: Calls, constraints: Constraints, target: float | None) -> None:
        self.encoding, self.maximise = constraints.encoding, calls.sign > 0
        self.calls, self.constraints, self.target = calls, constraints, target
        self.noise = NoiseDetector(calls, constraints)
        self.unseen: dict[int, bytes] = {}
        """Calls that the search has not asked for: extra ones, and those from before a resume."""
        self._to_replay: dict[bytes, list[int]] = {}
        self._replay_left = self._known_in_a_row = 0

    def restore(self, history: History) -> None:
        calls, allowed = self.calls, self.constraints.allow(history.genomes).tolist()
        calls.restore(history, allowed)
        self.unseen = dict(compress(enumerate(calls.points(history.genomes)), allowed))
        for number, point in reversed(self.unseen.items()):
            self._to_replay.setdefault(point, []).append(number)
        self._replay_left = len(self.unseen)
        self.noise.check_history()
        self.notice_target()

    def end_replay(self) -> None:
        self._to_replay, self._replay_left = {}, 0

    @property
    def calls_left(self) -> int:
        """The calls left to the search, without those reserved for measuring a noisy answer."""
        if self._known_in_a_row >= EXHAUSTED:
            return 0
        fresh = max(self.calls.left - self.noise.noisy * self.noise.reserved, 0)
        return fresh + self._replay_left

    @property
    def reached_target(self) -> bool:
        """Whether the best value reaches the target; never for a noisy function."""
        if self.target is None or self.noise.noisy:
            return False
        return self.calls.best_fitness >= self.calls.sign * self.target

    def notice_target(self) -> None:
        """At the target, end the search or, if noise is not ruled out, skip to that check."""
        if self.reached_target:
            if self.noise.has_checked:
                self.calls.halted = True
            elif not self.noise.is_checking:
                self.calls.withdraw_untaken()

    def evaluate(self, genomes: Genomes) -> Floats:
        calls, points = self.calls, self.calls.points(genomes)
        if not (self._replay_left or calls.number_of.keys().isdisjoint(points)):
            self.noise.check_once()
        numbers: list[int] = []
        for point, is_allowed in zip(points, self.constraints.allow(genomes).tolist(), strict=True):
            if calls.left == self.noise.reserved and not self._to_replay.get(point):
                calls.wait(numbers)
                numbers = [number if number < len(calls) else -1 for number in numbers]
                self.noise.check()
            numbers.append(self._number(point) if is_allowed else -1)
        values = calls.wait(numbers)
        if self.target is not None:
            self.noise.check_once()
            self.notice_target()
        return values

    def _number(self, point: bytes) -> int:
        if earlier := self._to_replay.get(point):
            self._replay_left -= 1
            del self.unseen[earlier[-1]]
            return earlier.pop()
        if not self.noise.noisy and point in self.calls.number_of:
            self._known_in_a_row += 1
            return self.calls.number_of[point]
        self._known_in_a_row = 0
        if self._replay_left:
            self.end_replay()
        return self.calls.request(point) if self.calls_left else -1


class OwnSearch(Search):
    """A search whose budget is counted in calls, and which admits points it did not ask for."""

    def __init__(
        self, problem: CalledProblem, rules: Rules, tries: int, rng: Generator, keep_recent: int
    ) -> None:
        """`tries` limits the points that it may score, known ones included."""
        named = isinstance(problem.encoding, Parameters)
        super().__init__(problem, rules, rng, keep_history=named, keep_recent=keep_recent)
        self.own, self._calls, self._tries = problem, problem.calls, tries
        self._extra_rng = rng.spawn(1)[0]
        self._expected = self._calls.like

    @property
    def remaining(self) -> int:
        return max(min(self._tries - self.scored, self.own.calls_left), 0)

    def allowed(self, genomes: Genomes) -> Genomes:
        allowed: Genomes = genomes[self.own.constraints.allow(genomes)]
        return allowed

    def expect(self, genomes: Genomes) -> None:
        self._expected = genomes

    def catch_up(self) -> None:
        """Admit the points that the search did not ask for, as children of its best."""
        calls, unseen, ledger = self._calls, self.own.unseen, self._ledger_for(1)
        self.own.end_replay()
        told = [n for n in unseen if n not in calls.untold and n < len(calls)]
        if told := told[: len(ledger.fitness) - ledger.scored]:
            genomes, best = calls.genomes(list(map(unseen.pop, told))), self.population.ids[:1]
            if self.keep_history:
                self.scored_genomes.append(genomes)
            parents = np.zeros((len(told) * len(best), 2), np.int64)
            self.admit(ledger.enter(genomes, calls.wait(told), parents, best, NO_IDS))

    def finish(self) -> Run:
        self._calls.wait(list(self.own.unseen))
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
                        self.own.unseen[calls.request(point)] = point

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
