"""`breed` compiled as a whole, for problems so quick that Python's own steps would dominate.

A problem opts in with a `scorer` and an encoding with `operators`: named tuples whose methods
numba can compile. The results, random draws included, are exactly those of the Python loop.
"""

import hashlib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numba import typed, types
from numba.extending import overload_method
from numpy.random import Generator

from cigar_core.compiled import Function, either_way, kernel
from cigar_core.engine.breeding import breed
from cigar_core.engine.ledger import GENERATION, SCORED, Ledger
from cigar_core.engine.memo import with_memo
from cigar_core.engine.population import Population, best_of, elitist
from cigar_core.problem import Floats, Genomes, Ints, Problem

SOURCES = (
    "compiled.py", "engine/*.py", "encodings/*.py", "memory/retrieval.py", "domains/*/problem.py",
)  # fmt: skip
"""Everything that can end up inside the compiled loop."""


class ElitistRules(NamedTuple):
    population: int
    crossover: float
    mutation: float

    def survive(self, parents: Population, children: Population) -> Population:
        return elitist(parents, children)


class Donor(NamedTuple):
    """A standing order, which the compiled loop fills without returning to Python."""

    chooser: Any
    """A named tuple of `cases`, from which `choose` takes rows to replace the worst members."""
    interval: int
    rng: Generator


class FusedLoop:
    def __init__(self, rules: ElitistRules, problem: Any, ledger: Ledger, rng: Generator) -> None:
        self.ledger = ledger
        scorer = problem.scorer
        if getattr(scorer, "slow", False):
            scorer = with_memo(scorer, len(ledger.fitness), ledger.case_genomes)
        # Handed to numba once: passing a Generator takes longer than a generation does.
        self._parts = _hold(rules, problem.encoding.operators, scorer, ledger, rng)

    def breed(self, population: Population, generations: int, donor: Donor | None) -> Population:
        if donor:
            return Population(*_inject_and_breed(*population, generations, self._parts, *donor))
        return Population(*_breed(*population, generations, self._parts))


def can_fuse(problem: Problem) -> bool:
    """Not for subclasses, whose own `evaluate` or operators would be passed over."""
    encoding: Any = problem.encoding
    offered = "scorer" in vars(type(problem)) and "operators" in vars(type(encoding))
    return (
        offered and type(problem).__module__.startswith("cigar_core.") and bool(encoding.operators)
    )


def _let_numba_call(name: str) -> None:
    def method_of_the_class(self: Any, *arguments: Any) -> Any:
        if not hasattr(self.instance_class, name):
            return None
        method = either_way(getattr(self.instance_class, name))
        return lambda self, *arguments: method(self, *arguments)

    overload_method(types.BaseNamedTuple, name, strict=False)(method_of_the_class)


def _keyed_on_sources(function: Function) -> Function:
    """numba names its cache files after the function, and notices changes only in this file."""
    package = Path(__file__).parents[1]
    files = sorted(file for pattern in SOURCES for file in package.glob(pattern))
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()
    function.__qualname__ += f"_{digest[:12]}"
    return function


for _name in ("cross", "mutate", "evaluate", "enter", "survive", "similarity", "choose"):
    _let_numba_call(_name)


@kernel
@_keyed_on_sources
def _hold(rules: Any, operators: Any, scorer: Any, ledger: Ledger, rng: Generator) -> Any:
    return typed.List([(rules, operators, scorer, ledger, rng)])


@kernel
@_keyed_on_sources
def _breed(
    genomes: Genomes, fitness: Floats, ids: Ints, generations: int, parts: Any
) -> tuple[Genomes, Floats, Ints]:
    bred = breed(Population(genomes, fitness, ids), generations, *parts[0])
    return bred.genomes, bred.fitness, bred.ids


@kernel
@_keyed_on_sources
def _inject_and_breed(
    genomes: Genomes,
    fitness: Floats,
    ids: Ints,
    generations: int,
    parts: Any,
    chooser: Any,
    interval: int,
    rng: Generator,
) -> tuple[Genomes, Floats, Ints]:
    rules, operators, scorer, ledger, _ = parts[0]
    members, no_parents = Population(genomes, fitness, ids), np.empty((0, 2), np.int64)
    last = ledger.counters[GENERATION] + generations
    while ledger.counters[GENERATION] < last and ledger.counters[SCORED] < len(ledger.fitness):
        since = ledger.counters[GENERATION] % interval
        if since == 0:
            remaining = len(ledger.fitness) - ledger.counters[SCORED]
            rows = chooser.choose(members, operators, rng)[:remaining]
            newcomers = chooser.cases[rows]
            scored = ledger.enter(newcomers, scorer.evaluate(newcomers), no_parents, ids, rows)
            members = best_of(members, scored, rules.population, len(rows))
        stretch = min(last - ledger.counters[GENERATION], interval - since)
        members = breed(members, stretch, *parts[0])
    return members.genomes, members.fitness, members.ids
