"""Methods with a search loop of their own, such as another library's optimiser."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cigar_core.encodings import Reals
from cigar_core.engine import Run, Search
from cigar_core.engine.search import NO_IDS, SearchOverError
from cigar_core.errors import CigarError
from cigar_core.memory.cases import CaseBase
from cigar_core.memory.method import Method
from cigar_core.numerics.problem import Genomes
from cigar_core.settings.search import SearchSettings


class CustomSearch(Method, ABC):
    """A method that is handed a function to minimise, which keeps the budget and the ledger."""

    works_on: type | tuple[type, ...] = object
    """The encodings that it can search."""

    @abstractmethod
    def minimise(self, loss: Callable[[ArrayLike], Any], encoding: Any) -> None:
        """Search by calling `loss`, which raises when the budget is spent.

        If this returns sooner, it is called again.
        """

    @property
    def answers(self) -> Genomes:
        """The best genome of each earlier problem, oldest first."""
        return self.case_base.genomes[self.case_base.finals]

    def solve(self, search: Search) -> Run:
        title = self.title or type(self).__name__
        if not isinstance(search.encoding, self.works_on):
            raise CigarError(f"{title} cannot search genomes of {type(search.encoding).__name__}.")
        loss = _Loss(search, self.case_base if self.remembers else CaseBase(), title)
        with suppress(SearchOverError):
            while not search.over:
                remaining = search.remaining
                self.minimise(loss, search.encoding)
                if search.remaining == remaining:
                    raise CigarError(f"{title} returned without scoring a genome.")
        return search.finish()


class _Loss:
    """Scores a genome, or a matrix of them. Lower is better, and an unusable score is infinite.

    An earlier problem's answer enters the ledger as an injection. Other genomes enter it as a
    generation of children of the best so far.
    """

    def __init__(self, search: Search, case_base: CaseBase, title: str) -> None:
        self._search, self._title = search, title
        self._like = search.encoding.random(1, search.rng)
        self._unused = {case_base.genomes[case].tobytes(): case for case in case_base.finals}
        search.open(self._like)

    def __call__(self, genomes: ArrayLike) -> Any:
        search, rows = self._search, self._checked(genomes)
        cases = np.array([self._unused.pop(row.tobytes(), -1) for row in rows])
        stored, losses = cases >= 0, np.empty(len(rows))
        if stored.any():
            losses[stored] = -search.try_newcomers(rows[stored], cases[stored]).fitness
        if not stored.all():
            if search.ledger.scored:
                scored = search.try_children(rows[~stored], search.ledger.best_id)
            else:
                scored = search.try_newcomers(rows, NO_IDS)
            losses[~stored] = -scored.fitness
        return losses if np.ndim(genomes) == 2 else float(losses[0])

    def _checked(self, genomes: ArrayLike) -> Genomes:
        encoding, given = self._search.encoding, np.atleast_2d(np.asarray(genomes, np.float64))
        if not len(given) or given.shape[1:] != (encoding.length,):
            raise CigarError(
                f"{self._title} must score a genome of {encoding.length} genes, or a matrix with "
                f"one in each row; got the shape {np.shape(genomes)}."
            )
        if isinstance(encoding, Reals):
            given = np.clip(given, encoding.low, encoding.high)
        with np.errstate(invalid="ignore"):
            rows: Genomes = np.array(given, self._like.dtype, order="C")
        # Compiled problems do not check their bounds.
        if not ((rows == given).all() and getattr(encoding, "holds", lambda _: True)(rows)):
            raise CigarError(
                f"{self._title} tried a genome that {type(encoding).__name__} does not allow."
            )
        return rows


class WithoutMemory(Method):
    """The control of an own method: it meets every problem as if it were the first."""

    def __init__(self, kind: type[Method], settings: SearchSettings, case_base: CaseBase) -> None:
        super().__init__(settings, case_base)
        self._kind, self.recent_genomes = kind, kind.recent_genomes

    def solve(self, search: Search) -> Run:
        fresh = self._kind(self.settings, CaseBase())
        fresh.begin(self.signature, self.rng)
        return fresh.solve(search)
