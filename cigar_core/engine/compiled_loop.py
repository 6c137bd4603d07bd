"""Many generations in one call, with the same results and random draws as the Python loop."""

import threading
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numba import typed
from numpy.random import Generator

from cigar_core.engine.breeding import breed
from cigar_core.engine.injection import Newcomers, Schedule, inject, retrieve
from cigar_core.engine.ledger import GENERATION, SCORED, Ledger
from cigar_core.engine.lottery import Lottery
from cigar_core.engine.memo import with_memo
from cigar_core.engine.population import Population, elitist
from cigar_core.numerics.compiled import jitable_methods, kernel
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
        self._parts = rules, problem.operators, scorer, ledger
        self._nobody = ledger.case_genomes[:0]
        self._idle = Lottery(self._nobody, 0, True), NEVER

    def fill(self, population: Population, genomes: Genomes) -> Population:
        """The population with these newcomers. It spares compiling the steps on their own too."""
        converted = _reusable_generators(threading.get_ident())[1]
        return Population(*_run(*population, genomes, 0, *self._parts, converted, *self._idle))

    def run(
        self, population: Population, generations: int, schedule: Schedule | None
    ) -> Population:
        generators, converted = _reusable_generators(threading.get_ident())
        originals = [self._rng, schedule.rng] if schedule else [self._rng]
        injection = schedule[:2] if schedule else self._idle
        _copy_states(originals, generators)
        bred = _run(*population, self._nobody, generations, *self._parts, converted, *injection)
        _copy_states(generators, originals)
        return Population(*bred)


@lru_cache(maxsize=64)
def _reusable_generators(thread: int) -> tuple[list[Generator], Any]:
    """Two generators, also in numba's own form: each conversion takes five generations."""
    generators = [np.random.default_rng(), np.random.default_rng()]
    return generators, _convert(*generators)


def _copy_states(sources: list[Generator], targets: list[Generator]) -> None:
    for source, target in zip(sources, targets, strict=False):
        target.bit_generator.state = source.bit_generator.state


@kernel
def _convert(searching: Generator, injecting: Generator) -> Any:
    return typed.List([searching, injecting])


@kernel
def _run(
    genomes: Genomes,
    fitness: Floats,
    ids: Ints,
    founders: Genomes,
    generations: int,
    rules: ElitistRules,
    operators: Any,
    scorer: Any,
    ledger: Ledger,
    rngs: Any,
    lottery: Lottery,
    interval: int,
) -> tuple[Genomes, Floats, Ints]:
    members = Population(genomes, fitness, ids)
    newcomers = Newcomers(founders, ids[:0], False)
    members = inject(members, newcomers, rules.population, scorer, ledger)
    last = ledger.counters[GENERATION] + generations
    while ledger.counters[GENERATION] < last and ledger.counters[SCORED] < len(ledger.fitness):
        since = ledger.counters[GENERATION] % interval
        if since == 0:
            newcomers = retrieve(lottery, members, operators, rngs[1])
            members = inject(members, newcomers, rules.population, scorer, ledger)
        stretch = min(last - ledger.counters[GENERATION], interval - since)
        members = breed(members, stretch, rules, operators, scorer, ledger, rngs[0])
    return members.genomes, members.fitness, members.ids
