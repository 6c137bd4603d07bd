"""The method `adaptive` with one rule taken out at a time, and the streams to try them on."""

import sys
from typing import NamedTuple

import numpy as np

from cigar_core.domains import load_domain, make_settings
from cigar_core.engine import Population, Search
from cigar_core.experiment.methods import IMPLEMENTATIONS
from cigar_core.experiment.runner import UnitRunner
from cigar_core.memory.adaptive import Adaptive
from cigar_core.memory.adaptive.experience import Experience
from cigar_core.memory.cases import CaseBase
from cigar_core.numerics.problem import Encoding, Floats, Ints
from cigar_core.settings.search import SearchSettings


class Task(NamedTuple):
    domain: str
    stream: str = "similar"
    budget: float = 1
    swaps: int | None = None
    problems: int = 50

    def __str__(self) -> str:
        notes = [self.stream] * (self.stream != "similar") + ["1 swap"] * (self.swaps == 1)
        return ", ".join([self.domain, *notes])

    def runner(self, method: str, seed: int, repeat: int) -> UnitRunner:
        values = {"domain": self.domain, "stream": self.stream, "problems": self.problems}
        values |= {"seed": seed} | ({"change": self.swaps} if self.swaps else {})
        values["evaluations"] = int(make_settings(values).budget * self.budget)
        return UnitRunner(load_domain(self.domain), make_settings(values), method, repeat)


class BestLeads(Adaptive):
    def related(self, fitness: Floats, promise: float, typical: float) -> Ints:
        rows = super().related(fitness, promise, typical)
        return rows[np.argsort(-fitness[rows], kind="stable")]


class NoBreeding(Adaptive):
    def build_on(self, search: Search, tried: Population, cases: Ints, lead: int) -> None:
        search.admit(tried.take(slice(lead, lead + 1)), leaving=1)


class NoLeaving(Adaptive):
    def is_exhausted(self, search: Search, case: int, fitness: float, typical: float) -> bool:
        return False


class NoDoubt(Adaptive):
    def could_be_luck(self, promise: float, luckiest: float, typical: float) -> bool:
        return False


class NoReviving(Adaptive):
    def start(self, search: Search) -> None:
        super().start(search)
        self.related_cases = self.related_cases and self.related_cases._replace(pause=sys.maxsize)


class NoLending(Adaptive):
    def start(self, search: Search) -> None:
        super().start(search)
        self.related_cases = self.related_cases and self.related_cases._replace(late=np.inf)


class Trusting(Experience):
    def misleads(self, promise: float) -> bool:
        return False


class NoHoldingBack(Adaptive):
    def __init__(self, settings: SearchSettings, case_base: CaseBase) -> None:
        super().__init__(settings, case_base)
        self.experience = Trusting(case_base, settings.working_set)


class Forgetful(Experience):
    def most_dispensable(self, encoding: Encoding) -> int:
        return self.working_set.index(min(self.working_set))


class NewestOnly(Adaptive):
    def __init__(self, settings: SearchSettings, case_base: CaseBase) -> None:
        super().__init__(settings, case_base)
        self.experience = Forgetful(case_base, settings.working_set)


ABLATIONS = {
    "Best case leads, not the newest": BestLeads,
    "No breeding from the lead": NoBreeding,
    "No doubt about lucky cases": NoDoubt,
    "No leaving": NoLeaving,
    "No reviving": NoReviving,
    "No holding back": NoHoldingBack,
    "No lending": NoLending,
    "Working set of the newest only": NewestOnly,
}
IMPLEMENTATIONS.update({name: f"{__name__}:{kind.__name__}" for name, kind in ABLATIONS.items()})
