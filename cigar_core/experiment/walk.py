"""The unit of work: a pure function of the settings, the method and the repeat."""

import time
from collections.abc import Callable

import numpy as np

from cigar_core.domains import AnyDomain, DomainProblem
from cigar_core.engine import Run, Search, evolve
from cigar_core.experiment.methods import make_method, make_rules
from cigar_core.experiment.stream import Purpose, Stream, bare, random_stream
from cigar_core.experiment.unit import Unit
from cigar_core.settings import Settings

Stop = Callable[[], bool]


class Walk:
    """A unit in the making. It can be paused between problems and sent to another process."""

    def __init__(
        self,
        domain: AnyDomain,
        settings: Settings,
        method: str,
        repeat: int,
        inherited: Unit | None = None,
    ) -> None:
        self.settings, self.repeat = settings, repeat
        self.unit = inherited or Unit()
        self.remaining = settings.problems
        self._method = make_method(method, settings, self.unit.case_base)
        self._rules = make_rules(settings)
        self._stream = Stream(domain, settings, repeat)
        for _ in range(len(self.unit)):
            self._stream.next()

    def advance(self, seconds: float = np.inf, stop: Stop | None = None) -> "Walk":
        """Solve problems for about `seconds`. After `stop` has fired, the walk is of no use."""
        deadline = time.monotonic() + seconds
        while self.remaining and not (stop and stop()):
            problem, family = self._stream.next()
            self.unit.add(bare(problem), family, self.solve(problem, stop=stop)[0])
            self.remaining -= 1
            if time.monotonic() > deadline:
                break
        return self

    def solve(
        self, problem: DomainProblem, *, keep_history: bool = False, stop: Stop | None = None
    ) -> tuple[Run, Search]:
        """Search `problem` as the unit's next, without remembering it."""
        seed, place = self.settings.seed, (self.repeat, len(self.unit))
        self._method.begin(problem.signature, random_stream(seed, Purpose.RETRIEVAL, *place))
        search = Search(
            problem,
            self._rules,
            random_stream(seed, Purpose.SEARCH, *place),
            keep_history=keep_history or self._method.needs_history,
        )
        return evolve(search, self._method, stop), search
