"""One search's dealings with its memory. A store that fails costs a warning, not the result."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from warnings import warn

from cigar_core.encodings.spaces import Space
from cigar_core.engine import Run
from cigar_core.errors import NotFoundError, StoreError
from cigar_core.library.case_bases import Loaded, NamedCaseBase
from cigar_core.library.journal import Journal
from cigar_core.library.own_problems import About, History
from cigar_core.memory.adaptive.experience import Experience
from cigar_core.memory.cases import CaseBase
from cigar_core.numerics.problem import Encoding, Floats, Genomes
from cigar_core.store import operator_workspace


class Keeper:
    """Without a name, it holds an empty memory and keeps nothing."""

    def __init__(self, name: str | None, encoding: Encoding, maximise: bool) -> None:
        self.about = About(space=Space.of(encoding, maximise))
        self.loaded = Loaded(self.about.space)
        self._named: NamedCaseBase | None = None
        self._journal: Journal | None = None
        if name:
            with _warning("The memory was not used, and the result is not remembered."):
                named = NamedCaseBase(operator_workspace(), name)
                self._named, self.loaded = named, named.load(encoding, maximise)
        self._problems = list(self.loaded.problems)

    @property
    def remembered(self) -> int:
        return sum(problem.about.id != self.about.id for problem in self._problems)

    def experience(self, capacity: int) -> Experience:
        case_base = self.loaded.case_base
        return (_kept_experience if self._named else Experience)(case_base, capacity)

    def begin(self, like: Genomes, resume: bool) -> History | None:
        """Open the journal. Returns the calls of the search that is resumed, if there is one."""
        if self._named:
            with _warning("The evaluations are not saved as they come."):
                if resume and (found := self._named.resume(self.about.space)):
                    self._journal, self.about, history = found
                    return history
                self._journal = self._named.begin(self.about, like, self.loaded)
        return None

    def note(self, point: bytes, value: float) -> None:
        if self._journal:
            try:
                self._journal.add(point, value)
            except OSError as error:
                warn_caller(f"The evaluations are no longer saved as they come. {error}")
                self.close()

    def helpers(self, run: Run) -> list[int]:
        """The problems whose cases are ancestors of the run's answer, the closest first."""
        kin = run.injections[(run.injections["case"] >= 0) & (run.injections["share"] > 0)]
        sources = self.loaded.case_base.sources(kin["case"][(-kin["share"]).argsort()])
        numbers: dict[int, None] = {}
        for problem in (self.loaded.problems[source] for source in sources):
            itself = problem.about.id == self.about.id
            numbers |= dict.fromkeys(problem.about.helped_by if itself else [problem.number])
        return list(numbers)

    def store(self, about: About, run: Run, signature: Floats, history: History) -> None:
        """A search that was stopped keeps its journal, and is replaced if it is resumed."""
        if self._named:
            earlier = {problem.about.id: problem.number for problem in self._problems}
            with _warning("The result was not remembered."):
                self._named.add(about, run, signature, history, earlier.get(about.id))
                if self._journal and about.ended != "stopped":
                    self._journal.remove()

    def close(self) -> None:
        if self._journal:
            self._journal.close()
        self._journal = None


def warn_caller(message: str) -> None:
    """Warn at the user's own line, however deep in the package this is called."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith(("cigar_core.", "contextlib")):
        frame, level = frame.f_back, level + 1
    warn(message, stacklevel=level)


@contextmanager
def _warning(consequence: str) -> Iterator[None]:
    try:
        yield
    except (StoreError, NotFoundError, OSError) as error:
        warn_caller(f"{consequence} {error}")


@lru_cache(maxsize=16)
def _kept_experience(case_base: CaseBase, capacity: int) -> Experience:
    """Kept between searches, which would otherwise each read every earlier run again."""
    return Experience(case_base, capacity)
