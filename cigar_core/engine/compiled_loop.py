"""Many generations in one call, with the same results and random draws as the Python loop."""

from typing import Any, NamedTuple

from numpy.random import Generator

from cigar_core.engine.breeding import breed
from cigar_core.engine.injection import Newcomers, Schedule, inject, retrieve
from cigar_core.engine.ledger import GENERATION, SCORED, Ledger
from cigar_core.engine.lottery import Lottery
from cigar_core.engine.memo import with_memo
from cigar_core.engine.population import Population, elitist
from cigar_core.numerics.compiled import jitable_methods, kernel
from cigar_core.numerics.generators import address_of, generator_at
from cigar_core.numerics.problem import CompiledProblem, Floats, Genomes, Ints

NEVER = 2**62
"""The interval between injections where there are none."""


@jitable_methods
class ElitistRules(NamedTuple):
    population: int
    crossover: float
    mutation: float

    def survive(self, parents: Population, children: Population) -> Population:
        return elitist(parents, children)


class CompiledLoop:
    def __init__(
        self, rules: ElitistRules, problem: CompiledProblem, ledger: Ledger, rng: Generator
    ) -> None:
        self.ledger, self._rng = ledger, rng
        scorer = problem.scorer
        if problem.memoise:
            scorer = with_memo(scorer, len(ledger.fitness), ledger.case_genomes)
        self._parts = rules, problem.operators, scorer, ledger, address_of(rng)

    def run(
        self, population: Population, random: Genomes, generations: int, schedule: Schedule | None
    ) -> Population:
        """Add the `random` genomes to the population, and breed so many generations."""
        # A lottery without cases, rather than none, lets one compiled loop serve both methods.
        lottery, interval, rng = schedule or (Lottery(random[:0], 0, True), NEVER, self._rng)
        genomes, fitness, ids = population
        injection = lottery, interval, address_of(rng)
        return Population(
            *_run(genomes, fitness, ids, random, generations, *self._parts, *injection)
        )


@kernel
def _run(
    genomes: Genomes,
    fitness: Floats,
    ids: Ints,
    random: Genomes,
    generations: int,
    rules: ElitistRules,
    operators: Any,
    scorer: Any,
    ledger: Ledger,
    breeding_rng: int,
    lottery: Lottery,
    interval: int,
    lottery_rng: int,
) -> tuple[Genomes, Floats, Ints]:
    members = Population(genomes, fitness, ids)
    members = inject(members, Newcomers(random, ids[:0], False), rules.population, scorer, ledger)
    last = ledger.counters[GENERATION] + generations
    while ledger.counters[GENERATION] < last and ledger.counters[SCORED] < len(ledger.fitness):
        since = ledger.counters[GENERATION] % interval
        if since == 0:
            newcomers = retrieve(lottery, members, operators, generator_at(lottery_rng))
            members = inject(members, newcomers, rules.population, scorer, ledger)
        stretch = min(last - ledger.counters[GENERATION], interval - since)
        rng = generator_at(breeding_rng)
        members = breed(members, stretch, rules, operators, scorer, ledger, rng)
    return members.genomes, members.fitness, members.ids
