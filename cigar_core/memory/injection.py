"""Methods that inject at regular intervals: the paper's CIGAR and three controls."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.random import Generator

from cigar_core.engine import NO_CASE, Newcomers, Schedule, Search
from cigar_core.engine.lottery import Lottery
from cigar_core.memory.method import Method
from cigar_core.memory.retrieval import retrieval
from cigar_core.numerics.problem import Floats, Genomes, Ints


class Injecting(Method, ABC):
    """A method whose newcomers replace the worst members, or random ones other than the best."""

    @abstractmethod
    def newcomers(self, search: Search) -> tuple[Genomes, Ints]:
        """At most `size` genomes, with their case numbers."""

    def is_due(self, search: Search) -> bool:
        return search.generation % self.interval == 0

    def wait(self, search: Search) -> int:
        """Generations until `is_due` can be true again."""
        return self.interval - search.generation % self.interval

    def inject(self, search: Search) -> int:
        if self.is_due(search) and self.size:
            genomes, cases = self.newcomers(search)
            worst = self.settings.replace == "worst"
            if len(cases) and not worst:
                leaving = min(len(cases), search.remaining)
                others = 1 + self.rng.permutation(self.settings.population - 1)[leaving:]
                search.population = search.population.take(np.append(0, np.sort(others)))
            search.inject(Newcomers(genomes, cases, worst))
        return self.wait(search)


class Cigar(Injecting):
    def begin(self, signature: Floats, rng: Generator) -> None:
        super().begin(signature, rng)
        self._retrieval = retrieval(self.settings.strategy, self.case_base.genomes, self.size)

    def inject(self, search: Search) -> int:
        if not (len(self.case_base) and self.size):
            return search.remaining
        if isinstance(self._retrieval, Lottery) and self.settings.replace == "worst":
            return search.follow(Schedule(self._retrieval, self.interval, self.rng))
        return super().inject(search)

    def newcomers(self, search: Search) -> tuple[Genomes, Ints]:
        cases = self._retrieval.choose(search.population, search.encoding, self.rng)
        return self._retrieval.cases.take(cases, axis=0), cases


class FinalOnly(Injecting):
    def begin(self, signature: Floats, rng: Generator) -> None:
        super().begin(signature, rng)
        self._finals = self.case_base.finals
        answers = self.case_base.genomes[self._finals]
        self._retrieval = retrieval(self.settings.strategy, answers, self.size)

    def newcomers(self, search: Search) -> tuple[Genomes, Ints]:
        rows = self._retrieval.choose(search.population, search.encoding, self.rng)
        return self._retrieval.cases[rows], self._finals[rows]


class RandomCases(Injecting):
    def newcomers(self, search: Search) -> tuple[Genomes, Ints]:
        stored = len(self.case_base)
        cases = self.rng.choice(stored, min(self.size, stored), replace=False)
        return self.case_base.genomes[cases], cases


class Immigrants(Injecting):
    def newcomers(self, search: Search) -> tuple[Genomes, Ints]:
        return search.encoding.random(self.size, self.rng), np.full(self.size, NO_CASE)
