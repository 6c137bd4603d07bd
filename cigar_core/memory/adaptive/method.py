"""Recognising a problem's family, and handing its cases and shape to the search for the genome."""

from bisect import bisect_right
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cigar_core.encodings import Parameters, Reals, Sequence, Tour
from cigar_core.engine import Newcomers, Run, Search
from cigar_core.engine.run import NO_SHAPE, Shape
from cigar_core.engine.search import NO_IDS, SearchOverError
from cigar_core.memory.adaptive.discrete.blocks import Blocks, Discrete
from cigar_core.memory.adaptive.discrete.search import search_discrete
from cigar_core.memory.adaptive.experience import Experience, newest_of_each_family
from cigar_core.memory.adaptive.mixed.landscape import is_landscape
from cigar_core.memory.adaptive.mixed.search import MixedSearch, suits
from cigar_core.memory.adaptive.reals.objective import Objective
from cigar_core.memory.adaptive.reals.search import RealSearch
from cigar_core.memory.adaptive.reals.valley import Valley
from cigar_core.memory.cases import CaseBase
from cigar_core.memory.method import Method
from cigar_core.numerics.problem import Genomes, Ints
from cigar_core.settings.search import SearchSettings

RANDOM_STARTS = 8
STALLED_GENERATIONS = 8
BRED_DONORS, KEPT_DONORS = 9, 4
RECALL_SHARE = 0.02
"""Of the budget, for scoring stored strings or orders beyond one of each family."""
USUAL_LOSS = 3
"""An answer fits if its value has moved by less than this many of its family's usual gains."""


class Recalled(NamedTuple):
    donors: Genomes
    """The working set, from the answer that did best on this problem to the one least like it."""
    shape: Shape


class Adaptive(Method):
    def __init__(self, settings: SearchSettings, case_base: CaseBase) -> None:
        super().__init__(settings, case_base)
        self.experience = Experience(case_base, settings.working_set)

    def solve(self, search: Search) -> Run:
        encoding = search.encoding
        random = encoding.random(RANDOM_STARTS, search.rng)
        search.open(random)
        recalled = self.recall(search)
        if not recalled:
            search.inject(Newcomers(random[: max(search.remaining // 4, 1)], NO_IDS))
        donors, shape = recalled or (random, NO_SHAPE)
        if isinstance(encoding, Parameters) and suits(search, encoding, shape):
            shape = MixedSearch(search, encoding, donors, shape).run()
        elif isinstance(encoding, Reals):
            valley = Valley.from_shape(shape, encoding.length)
            shape = RealSearch(Objective(search, encoding), valley).run().to_shape()
        elif isinstance(encoding, Discrete):
            # A tour's operators know the distances. A sequence's first layout is hard to leave,
            # and crossover finds a better one than moves do.
            if isinstance(encoding, Tour) or (isinstance(encoding, Sequence) and not recalled):
                _breed(search, STALLED_GENERATIONS)
                # What was bred suits this problem, while many stored answers may not.
                bred = search.population.genomes
                donors = np.concatenate(
                    [bred[:: len(bred) // BRED_DONORS + 1], donors[:KEPT_DONORS]]
                )
            blocks = Blocks.from_shape(shape, encoding) or Blocks.blank(encoding)
            search_discrete(search, encoding, donors, blocks)
            shape = blocks.to_shape()
        else:
            _breed(search, search.remaining)
        return replace(search.finish(), shape=shape)

    def recall(self, search: Search) -> Recalled | None:
        """Score stored answers in rounds, until one does as well as is usual in its family."""
        if not (len(self.case_base) and self.size):
            return None
        base = self.case_base
        self.experience.catch_up(search.encoding)
        cases, distances = self.experience.newest_first()
        lead, best = 0, -np.inf
        with suppress(SearchOverError):
            for rows in self._rounds(search, newest_of_each_family(distances)):
                fitness = search.try_newcomers(*base.newcomers(cases[rows])[:2]).fitness
                if fitness.max() > best:
                    lead, best = rows[fitness.argmax()], fitness.max()
                if _fits(search, self._run_of(cases[lead]), best):
                    break
        donors = base.genomes[cases[np.argsort(distances[lead], kind="stable")]]
        return Recalled(donors, self._run_of(cases[lead]).shape)

    def _rounds(self, search: Search, heads: NDArray[np.bool_]) -> list[Ints]:
        """The newest answer, the newest of each other family, and more of the newest."""
        count, real = int(heads.sum()), isinstance(search.encoding, Reals)
        wanted = count + 4 if real else max(count, int(RECALL_SHARE * search.remaining))
        most = search.remaining // (8 if isinstance(search.encoding, Parameters) else 4)
        rows = np.argsort(~heads, kind="stable")[: min(wanted, max(most, 1))]
        return [part for part in np.split(rows, [1, count] if real else []) if len(part)]

    def _run_of(self, case: int) -> Run:
        return self.case_base.runs[bisect_right(self.case_base.starts, case) - 1]


class NoMemory(Adaptive):
    """The control: the same search, on every problem as if it were the first."""

    def recall(self, search: Search) -> None:
        return None


def _fits(search: Search, run: Run, fitness: float) -> bool:
    """Whether a run's answer on real genes has lost no more than is usual in its family."""
    if not isinstance(search.encoding, Reals) or is_landscape(run.shape):
        return False
    valley = Valley.from_shape(run.shape, search.encoding.length)
    if not valley or valley.problems < 2:
        return False
    return bool(abs(fitness - search.ledger.sign * run.best) < USUAL_LOSS * valley.metric.rise)


def _breed(search: Search, patience: int) -> None:
    """Fill the population at random, and run the plain GA until its best has stalled."""
    if search.over:
        return
    missing = search.rules.population - len(search.population.ids)
    search.inject(Newcomers(search.encoding.random(missing, search.rng), NO_IDS))
    while not search.over and patience > search.generation - search.ledger.generation_of_best:
        search.advance(1)
