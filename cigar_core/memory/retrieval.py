"""Choosing distinct cases by their likeness to members of the population."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from cigar_core.compiled import copy_genes, kernel
from cigar_core.engine import Population
from cigar_core.problem import Encoding, Floats, Genomes, Ints

LOTTERY_ROUNDS = 200
SCAN_BLOCK = 2048
"""Cases compared at a time, so that a scan works in the processor's cache at any size."""

Appeal = Callable[[Genomes], Floats]


def retrieve(
    strategy: str,
    cases: Genomes,
    count: int,
    population: Population,
    encoding: Encoding,
    rng: Generator,
) -> Ints:
    """Rows of `cases`, chosen by one of the paper's four strategies."""
    if len(cases) <= count:
        return np.arange(len(cases))

    closest = strategy.endswith("closest")
    member = population.genomes[:1] if closest else population.genomes[-1:]

    def appeal(genomes: Genomes) -> Floats:
        likeness = encoding.similarity(member, genomes).ravel()
        return likeness if closest else 1 - likeness

    if strategy.startswith("probably"):
        return lottery(cases, count, appeal, rng)
    return most_appealing(cases, count, appeal)


def lottery(cases: Genomes, count: int, appeal: Appeal, rng: Generator) -> Ints:
    """Each pick is proportional to appeal, among the cases not yet picked.

    Drawing a case blindly and keeping it with probability equal to its appeal gives that
    distribution without a scan. Cases of almost no appeal may leave places unfilled.
    """
    chosen, filled = np.empty(count, np.int64), 0
    for _ in range(LOTTERY_ROUNDS):
        draws = rng.random((2, 3 * (count - filled) + 2))
        drawn, genomes = _draw(cases, draws)
        filled = _keep(chosen, filled, drawn, appeal(genomes), draws)
        if filled == count:
            break
    return chosen[:filled]


def most_appealing(cases: Genomes, count: int, appeal: Appeal) -> Ints:
    """The `count` cases of greatest appeal; the newer case wins a tie."""
    blocks = range(0, len(cases), SCAN_BLOCK)
    scores = np.concatenate([appeal(cases[start : start + SCAN_BLOCK]) for start in blocks])
    contenders = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return contenders[np.argsort(scores[contenders], kind="stable")[::-1][:count]]


@kernel
def _draw(cases: Genomes, draws: Floats) -> tuple[Ints, Genomes]:
    drawn = np.empty(draws.shape[1], np.int64)
    genomes = np.empty((len(drawn), cases.shape[1]), cases.dtype)
    for index in range(len(drawn)):
        row = drawn[index] = int(draws[0, index] * len(cases))
        copy_genes(genomes, index, cases, row, 0, cases.shape[1])
    return drawn, genomes


@kernel
def _keep(chosen: Ints, filled: int, drawn: Ints, appeal: Floats, draws: Floats) -> int:
    for index in range(len(drawn)):
        if filled < len(chosen) and draws[1, index] < appeal[index]:
            fresh = True
            for place in range(filled):
                fresh &= chosen[place] != drawn[index]
            chosen[filled] = drawn[index]
            filled += int(fresh)
    return filled
