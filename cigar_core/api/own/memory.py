"""Loading and saving one search's memory. A failure of the store is only a warning."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from warnings import warn

from cigar_core.encodings.spaces import Space
from cigar_core.engine import Run
from cigar_core.errors import NotFoundError, SettingsError, StoreError
from cigar_core.library.case_bases import LoadedMemory, NamedCaseBase
from cigar_core.library.journal import Journal
from cigar_core.library.own_problems import History, SearchInfo, ancestor_runs
from cigar_core.memory.adaptive.experience import Experience
from cigar_core.memory.cases import CaseBase
from cigar_core.numerics.problem import Encoding, Floats, Genomes
from cigar_core.store import operator_workspace


class SearchMemory:
    """A search's named memory and journal. Without a name it is empty, and stores nothing."""

    def __init__(self, name: str | None, encoding: Encoding, maximise: bool, seed: int) -> None:
        self.about = SearchInfo(space=Space.of(encoding, maximise), seed=seed)
        self.loaded = LoadedMemory(self.about.space)
        self._encoding = encoding
        self._named: NamedCaseBase | None = None
        self._journal: Journal | None = None
        self._number: int | None = None
        """The problem's number in the memory, once it is stored."""
        if name:
            with _warning("The memory was not used, and the result is not remembered."):
                named = NamedCaseBase(operator_workspace(), name)
                self._named, self.loaded = named, named.load(encoding, maximise)

    def experience(self, capacity: int) -> Experience:
        case_base = self.loaded.case_base
        return (_cached_experience if self._named else Experience)(case_base, capacity)

    def begin(self, like: Genomes, resume: bool) -> History | None:
        """Open the journal. Returns the calls of the search that is resumed, if there is one."""
        if self._named:
            with _warning("The evaluations are not saved as they come."):
                if resume and (found := self._named.resume(self.about.space)):
                    self._journal, self.about, history = found
                    self._leave_out_own_problem()
                    return history
                self._journal = self._named.begin(self.about, like, self.loaded)
        return None

    def log(self, point: bytes, value: float) -> None:
        if self._journal:
            try:
                self._journal.add(point, value)
            except OSError as error:
                warn_caller(f"The evaluations are no longer saved as they come. {error}")
                self.close()

    def helped_by(self, run: Run) -> list[int]:
        """The problems whose cases are ancestors of the run's answer, the closest first."""
        sources = ancestor_runs(run, self.loaded.case_base.starts)
        return [self.loaded.problems[source].number for source in sources]

    def store(self, about: SearchInfo, run: Run, signature: Floats, history: History) -> None:
        """Store the result. A stopped search keeps its journal, so that it can be resumed."""
        if self._named:
            with _warning("The result was not remembered.", SettingsError):
                if self._journal and not self._journal.exists():  # the memory has been deleted
                    about, self._number = about.model_copy(update={"helped_by": ()}), None
                self._number = self._named.add(about, run, signature, history, self._number)
                if self._journal and about.ended != "stopped":
                    journal, self._journal = self._journal, None
                    journal.remove()

    def close(self) -> None:
        if self._journal:
            self._journal.close()
        self._journal = None

    def _leave_out_own_problem(self) -> None:
        """Hide a resumed search's earlier result, so that it sees the memory as it first did."""
        problems = self.loaded.problems
        if numbers := [problem.number for problem in problems if problem.about.id == self.about.id]:
            self._number, self.loaded = numbers[0], LoadedMemory(self.about.space)
            for problem in problems:
                if problem.number != self._number:
                    self.loaded.add(problem, self._encoding)


def warn_caller(message: str) -> None:
    """Warn at the user's own line, however deep in the package this is called."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith(("cigar_core.", "contextlib")):
        frame, level = frame.f_back, level + 1
    warn(message, stacklevel=level)


@contextmanager
def _warning(consequence: str, also: type[Exception] = StoreError) -> Iterator[None]:
    try:
        yield
    except (StoreError, NotFoundError, OSError, also) as error:
        warn_caller(f"{consequence} {error}")


@lru_cache(maxsize=16)
def _cached_experience(case_base: CaseBase, capacity: int) -> Experience:
    """An `Experience` cached between searches, so that each earlier run is read once."""
    return Experience(case_base, capacity)
