"""Choosing distinct cases by their similarity to members of the population."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from cigar_core.engine import Population
from cigar_core.engine.lottery import Lottery, weights
from cigar_core.numerics.problem import Encoding, Genomes, Ints

SCAN_BLOCK = 2048
"""Cases compared at a time, so that a scan works in the processor's cache at any size."""


class Ranking(NamedTuple):
    """The paper's two deterministic strategies."""

    cases: Genomes
    size: int
    closest: bool

    def choose(self, population: Population, encoding: Encoding, rng: Generator) -> Ints:
        """The cases of greatest weight; the newer case wins a tie."""
        cases, size, closest = self
        if len(cases) <= size:
            return np.arange(len(cases))
        blocks = (cases[start : start + SCAN_BLOCK] for start in range(0, len(cases), SCAN_BLOCK))
        scores = np.concatenate([weights(block, closest, population, encoding) for block in blocks])
        contenders = np.flatnonzero(scores >= np.partition(scores, -size)[-size])
        return contenders[np.argsort(scores[contenders], kind="stable")[::-1][:size]]


def retrieval(strategy: str, cases: Genomes, size: int) -> Lottery | Ranking:
    """The strategy of that name, set to choose up to `size` rows of `cases`."""
    kind = Lottery if strategy.startswith("probably") else Ranking
    return kind(cases, size, strategy.endswith("closest"))
