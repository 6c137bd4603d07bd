"""One search's dealings with its memory. A store that fails costs a warning, not the result."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from warnings import warn

from cigar_core.encodings.spaces import Space
from cigar_core.engine import Run
from cigar_core.errors import NotFoundError, SettingsError, StoreError
from cigar_core.library.case_bases import Loaded, NamedCaseBase
from cigar_core.library.journal import Journal
from cigar_core.library.own_problems import About, History
from cigar_core.memory.adaptive.experience import Experience
from cigar_core.memory.cases import CaseBase
from cigar_core.numerics.problem import Encoding, Floats, Genomes
from cigar_core.store import operator_workspace


class Keeper:
    """Without a name, it holds an empty memory and keeps nothing."""

    def __init__(self, name: str | None, encoding: Encoding, maximise: bool, seed: int) -> None:
        self.about = About(space=Space.of(encoding, maximise), seed=seed)
        self.loaded = Loaded(self.about.space)
        self._encoding = encoding
        self._named: NamedCaseBase | None = None
        self._journal: Journal | None = None
        self._number: int | None = None
        """Of the problem, once it is stored."""
        if name:
            with _warning("The memory was not used, and the result is not remembered."):
                named = NamedCaseBase(operator_workspace(), name)
                self._named, self.loaded = named, named.load(encoding, maximise)

    def experience(self, capacity: int) -> Experience:
        case_base = self.loaded.case_base
        return (_kept_experience if self._named else Experience)(case_base, capacity)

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
        return list(dict.fromkeys(self.loaded.problems[source].number for source in sources))

    def store(self, about: About, run: Run, signature: Floats, history: History) -> None:
        """A search that was stopped keeps its journal, and is replaced if it is resumed."""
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
        """So that the search meets the memory as it did the first time."""
        problems = self.loaded.problems
        if numbers := [problem.number for problem in problems if problem.about.id == self.about.id]:
            self._number, self.loaded = numbers[0], Loaded(self.about.space)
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
def _kept_experience(case_base: CaseBase, capacity: int) -> Experience:
    """Kept between searches, which would otherwise each read every earlier run again."""
    return Experience(case_base, capacity)
