"""Generations of the GA. Python runs this, or numba does if every part has a compiled form."""

from typing import Any

from numpy.random import Generator

from cigar_core.engine.ledger import SCORED, Ledger
from cigar_core.engine.population import Population, select
from cigar_core.numerics.compiled import jitable


@jitable
def breed(
    population: Population,
    generations: int,
    rules: Any,
    encoding: Any,
    problem: Any,
    ledger: Ledger,
    rng: Generator,
) -> Population:
    for _ in range(generations):
        count = min(rules.population, len(ledger.fitness) - int(ledger.counters[SCORED]))
        if count == 0:
            break
        draws = rng.random(((count + 1) // 2, 3))
        parents = select(population.fitness, rules.crossover, draws)[:count]
        children = encoding.cross(population.genomes, parents, rng)
        encoding.mutate(children, rules.mutation, rng)
        values = problem.evaluate(children)
        scored = ledger.enter(children, values, parents, population.ids, population.ids[:0])
        population = rules.survive(population, scored)
    return population
