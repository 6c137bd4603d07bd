"""How individuals from outside a run enter it: in every method, in Python and compiled."""

from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from cigar_core.engine.ledger import SCORED, Ledger
from cigar_core.engine.lottery import Lottery, take_rows
from cigar_core.engine.population import Population, best_of
from cigar_core.numerics.compiled import jitable
from cigar_core.numerics.problem import Genomes, Ints


class Newcomers(NamedTuple):
    genomes: Genomes
    cases: Ints
    """The case that each came from, or NO_CASE."""
    replace_worst: bool = False
    """Whether they replace the worst members, or only compete with them."""


class Schedule(NamedTuple):
    """An injection every `interval` generations."""

    lottery: Lottery
    interval: int
    rng: Generator


@jitable
def retrieve(lottery: Lottery, population: Population, encoding: Any, rng: Generator) -> Newcomers:
    rows = lottery.choose(population, encoding, rng)
    return Newcomers(take_rows(lottery.cases, rows), rows, True)


@jitable
def inject(
    population: Population, newcomers: Newcomers, size: int, scorer: Any, ledger: Ledger
) -> Population:
    """The population of at most `size`, after the newcomers have been scored and let in."""
    if len(newcomers.genomes) == 0:
        return population
    scored = score(newcomers.genomes, newcomers.cases, scorer, ledger)
    return best_of(population, scored, size, newcomers.replace_worst * len(scored.ids))


@jitable
def score(genomes: Genomes, cases: Ints, scorer: Any, ledger: Ledger) -> Population:
    """Score and record individuals without parents, as many as the budget allows."""
    # A copy, because local search works in place.
    affordable = genomes[: len(ledger.fitness) - ledger.counters[SCORED]].copy()
    no_parents = np.empty((0, 2), np.int64)
    return ledger.enter(affordable, scorer.evaluate(affordable), no_parents, cases[:0], cases)
