"""Many generations in one call, with the same results and random draws as the Python loop."""

import threading
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numba import typed
from numpy.random import Generator

from cigar_core.engine.breeding import breed
from cigar_core.engine.injection import Injector, Schedule, inject
from cigar_core.engine.ledger import GENERATION, SCORED, Ledger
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

    def run(
        self, population: Population, generations: int, schedule: Schedule | None
    ) -> Population:
        generators, converted = _reusable_generators(threading.get_ident())
        originals = [self._rng, schedule.rng] if schedule else [self._rng]
        injector, interval = schedule[:2] if schedule else (None, NEVER)
        _copy_states(originals, generators)
        bred = _run(*population, generations, self._parts, converted, injector, interval)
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
    generations: int,
    parts: Any,
    rngs: Any,
    injector: Injector | None,
    interval: int,
) -> tuple[Genomes, Floats, Ints]:
    rules, operators, scorer, ledger = parts
    members = Population(genomes, fitness, ids)
    last = ledger.counters[GENERATION] + generations
    while ledger.counters[GENERATION] < last and ledger.counters[SCORED] < len(ledger.fitness):
        since = ledger.counters[GENERATION] % interval
        if injector is not None:  # noqa: SIM102 (numba drops a branch only on a test by itself)
            if since == 0:
                newcomers = injector.newcomers(members, operators, ledger, rngs[1])
                members = inject(members, newcomers, rules.population, scorer, ledger)
        stretch = min(last - ledger.counters[GENERATION], interval - since)
        members = breed(members, stretch, rules, operators, scorer, ledger, rngs[0])
    return members.genomes, members.fitness, members.ids
