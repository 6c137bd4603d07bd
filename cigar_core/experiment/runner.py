"""The unit of work: a pure function of the settings, the method and the repeat."""

import time

import numpy as np

from cigar_core.domains import AnyDomain, DomainProblem
from cigar_core.engine import Run, Search
from cigar_core.experiment.methods import MethodClass, Stop, method_class, search_with
from cigar_core.experiment.stream import Stream, bare
from cigar_core.experiment.unit import Unit
from cigar_core.settings.search import Settings


class UnitRunner:
    """Solves a unit's problems. It can be paused between them and sent to another process."""

    def __init__(
        self,
        domain: AnyDomain,
        settings: Settings,
        method: str | MethodClass,
        repeat: int,
        inherited: Unit | None = None,
    ) -> None:
        self._domain, self.settings, self.repeat = domain, settings, repeat
        self.unit = inherited or Unit()
        self.remaining = settings.problems
        kind = method_class(method) if isinstance(method, str) else method
        self._method = kind(settings, self.unit.case_base)
        self._stream = Stream(domain, settings, repeat)
        self._stream.pass_over(self.unit.problems, self.unit.families)

    def advance(self, seconds: float = np.inf, stop: Stop | None = None) -> "UnitRunner":
        """Solve problems for about `seconds`. After `stop` has fired, the runner is of no use."""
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
        place = (self.repeat, len(self.unit))
        improve = self._domain.local_search(problem, self.settings)
        return search_with(
            self._method, problem, place, improve=improve, keep_history=keep_history, stop=stop
        )
