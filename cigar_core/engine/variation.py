"""Generations of one parent's children, which a method makes. Python runs this, or numba."""

from typing import Any, Protocol

import numpy as np

from cigar_core.engine.ledger import SCORED, Ledger
from cigar_core.engine.population import Population, best_of
from cigar_core.numerics.compiled import jitable, kernel
from cigar_core.numerics.problem import Floats, Genomes, Ints


class Variation(Protocol):
    def parent(self) -> int:
        """The id of the individual that the next children come from."""

    def propose(self, most: int) -> Genomes: ...

    def accept(self, children: Population) -> None:
        """Learn how they scored."""


@jitable
def vary(
    population: Population,
    generations: int,
    size: int,
    variation: Variation,
    scorer: Any,
    ledger: Ledger,
) -> Population:
    for _ in range(generations):
        remaining = len(ledger.fitness) - int(ledger.counters[SCORED])
        if remaining == 0:
            break
        parent = variation.parent()
        children = variation.propose(remaining)
        scored = score_children(children, parent, population, scorer, ledger)
        variation.accept(scored)
        if len(population.ids) < size or scored.fitness.max() > population.fitness[-1]:
            population = best_of(population, scored, size, 0)
    return population


@kernel
def vary_compiled(
    genomes: Genomes, fitness: Floats, ids: Ints, generations: int, size: int, parts: Any
) -> tuple[Genomes, Floats, Ints]:
    variation, scorer, ledger = parts
    last = vary(Population(genomes, fitness, ids), generations, size, variation, scorer, ledger)
    return last.genomes, last.fitness, last.ids


@jitable
def score_children(
    children: Genomes, parent: int, population: Population, scorer: Any, ledger: Ledger
) -> Population:
    """Score and record a generation of one individual, which may have left the population."""
    alive = np.concatenate((np.full(1, parent), population.ids))
    parents = np.zeros((len(children), 2), np.int64)
    return ledger.enter(children, scorer.evaluate(children), parents, alive, alive[:0])
