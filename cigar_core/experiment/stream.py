from dataclasses import replace
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.random import Generator

from cigar_core.domains import AnyDomain, DomainProblem
from cigar_core.settings.search import RECORDED, Settings

FAMILIES = 3


class Purpose(IntEnum):
    PROBLEMS = 0
    SEARCH = 1
    RETRIEVAL = 2


def random_stream(seed: int, purpose: Purpose, repeat: int, problem: int = 0) -> Generator:
    return Generator(np.random.PCG64(np.array([seed, purpose, repeat, problem], np.uint32)))


class Stream:
    """The endless sequence of problems that every method meets in one repeat."""

    def __init__(self, domain: AnyDomain, settings: Settings, repeat: int) -> None:
        self._domain, self._settings = domain, settings
        self._rng = random_stream(settings.seed, Purpose.PROBLEMS, repeat)
        families = {"similar": 1, "mixed": FAMILIES, "unrelated": 0, RECORDED: 1}[settings.stream]
        self._founders = [domain.founder(settings, self._rng, kin) for kin in range(families)]
        self._latest: dict[int, Any] = {}

    def next(self) -> tuple[DomainProblem, int]:
        """The next problem and its family, which is -1 for a stranger."""
        domain, settings, rng = self._domain, self._settings, self._rng
        if not self._founders:
            return domain.stranger(settings, rng), -1
        family = int(rng.integers(FAMILIES)) if len(self._founders) > 1 else 0
        problem = founder = self._founders[family]
        if family in self._latest or not (settings.start_at_base or settings.recorded):
            problem = domain.relative(founder, self._latest.get(family, founder), settings, rng)
        self._latest[family] = problem
        return problem, family

    def pass_over(self, problems: list[DomainProblem], families: list[int]) -> None:
        """Go on from these problems, which other settings may have made."""
        for _ in problems:
            self.next()
        self._latest = dict(zip(families, problems, strict=True))


def bare(problem: Any) -> DomainProblem:
    """A copy without the lookup tables that a problem caches while it is being solved."""
    copy: DomainProblem = replace(problem)
    return copy
