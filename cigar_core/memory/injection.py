"""Methods that inject at regular intervals: the paper's CIGAR and three controls."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.random import Generator

from cigar_core.engine import NO_CASE, Donor, Search
from cigar_core.memory.method import Method
from cigar_core.memory.retrieval import Lottery, chooser
from cigar_core.numerics.problem import Floats, Genomes, Ints


class Injecting(Method, ABC):
    @abstractmethod
    def newcomers(self, search: Search) -> tuple[Genomes, Ints]:
        """At most `size` genomes, with their case numbers."""

    @abstractmethod
    def is_due(self, search: Search) -> bool: ...

    def inject(self, search: Search) -> int:
        if self.is_due(search) and self.size:
            genomes, cases = self.newcomers(search)
            if len(cases):
                scored = search.audition(genomes, cases)
                search.admit(scored, self._staying(len(scored.ids)))
        return 1

    def _staying(self, leaving: int) -> Ints | None:
        if self.settings.replace == "worst":
            return None
        others = 1 + self.rng.permutation(self.settings.population - 1)[leaving:]
        return np.append(0, np.sort(others))


class Periodic(Injecting, ABC):
    def is_due(self, search: Search) -> bool:
        return search.generation % self.interval == 0

    def inject(self, search: Search) -> int:
        super().inject(search)
        return self.interval - search.generation % self.interval


class Cigar(Periodic):
    def begin(self, signature: Floats, rng: Generator) -> None:
        super().begin(signature, rng)
        self._chooser = chooser(self.settings.strategy, self.case_base.genomes, self.size)

    def inject(self, search: Search) -> int:
        usual = isinstance(self._chooser, Lottery) and self.settings.replace == "worst"
        compiled = usual and hasattr(getattr(search.encoding, "operators", None), "similarity")
        donor = Donor(self._chooser, self.interval, self.rng)
        if not len(self.case_base) or (compiled and self.size and search.delegate(donor)):
            return search.remaining
        return super().inject(search)

    def newcomers(self, search: Search) -> tuple[Genomes, Ints]:
        cases = self._chooser.choose(search.population, search.encoding, self.rng)
        return self._chooser.cases.take(cases, axis=0), cases


class FinalOnly(Periodic):
    def begin(self, signature: Floats, rng: Generator) -> None:
        super().begin(signature, rng)
        self._finals = self.case_base.finals
        answers = self.case_base.genomes[self._finals]
        self._chooser = chooser(self.settings.strategy, answers, self.size)

    def newcomers(self, search: Search) -> tuple[Genomes, Ints]:
        rows = self._chooser.choose(search.population, search.encoding, self.rng)
        return self._chooser.cases[rows], self._finals[rows]


class RandomCases(Periodic):
    def newcomers(self, search: Search) -> tuple[Genomes, Ints]:
        stored = len(self.case_base)
        cases = self.rng.choice(stored, min(self.size, stored), replace=False)
        return self.case_base.genomes[cases], cases


class Immigrants(Periodic):
    def newcomers(self, search: Search) -> tuple[Genomes, Ints]:
        return search.encoding.random(self.size, self.rng), np.full(self.size, NO_CASE)
