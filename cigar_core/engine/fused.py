"""`breed` compiled as a whole, for problems so quick that Python's own steps would dominate.

A problem opts in with a `scorer` and an encoding with `operators`: named tuples whose methods
numba can compile. The results, random draws included, are exactly those of the Python loop.
"""

import hashlib
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numba import typed, types
from numba.extending import overload_method
from numpy.random import Generator

from cigar_core.engine.breeding import breed
from cigar_core.engine.ledger import GENERATION, SCORED, Ledger
from cigar_core.engine.memo import with_memo
from cigar_core.engine.population import Population, best_of, elitist
from cigar_core.numerics.compiled import Function, either_way, kernel
from cigar_core.numerics.problem import Floats, Genomes, Ints, Problem

SOURCES = (
    "numerics/compiled.py", "engine/*.py", "encodings/*.py", "domains/*/problem.py",
    "memory/retrieval.py", "memory/adaptive/crossing.py",
)  # fmt: skip
"""Everything that can end up inside the compiled loop."""
METHODS = (
    "cross", "mutate", "similarity", "evaluate", "enter", "survive", "offer", "choose",
)  # fmt: skip
"""Those of named tuples that the compiled loop calls."""


class ElitistRules(NamedTuple):
    population: int
    crossover: float
    mutation: float

    def survive(self, parents: Population, children: Population) -> Population:
        return elitist(parents, children)


class Offer(NamedTuple):
    genomes: Genomes
    cases: Ints
    binding: bool
    """Whether they replace the worst members, or only compete with them."""


class Donor(NamedTuple):
    """A standing order, which the compiled loop fills without returning to Python."""

    source: Any
    """A named tuple whose method `offer` gives an `Offer`."""
    interval: int
    rng: Generator


class FusedLoop:
    def __init__(self, rules: ElitistRules, problem: Any, ledger: Ledger, rng: Generator) -> None:
        self.ledger, self._rng = ledger, rng
        scorer = problem.scorer
        if getattr(scorer, "slow", False):
            scorer = with_memo(scorer, len(ledger.fitness), ledger.case_genomes)
        self._parts = rules, problem.encoding.operators, scorer, ledger

    def breed(self, population: Population, generations: int, donor: Donor | None) -> Population:
        stand_ins, held = _stand_ins(threading.get_ident())
        originals = [self._rng, donor.rng] if donor else [self._rng]
        _copy_states(originals, stand_ins)
        arguments = *population, generations, self._parts, held
        bred = _inject_and_breed(*arguments, *donor[:-1]) if donor else _breed(*arguments)
        _copy_states(stand_ins, originals)
        return Population(*bred)


@lru_cache(maxsize=64)
def _stand_ins(thread: int) -> tuple[list[Generator], Any]:
    """Two generators, also in numba's own form: each conversion takes five generations."""
    generators = [np.random.default_rng(), np.random.default_rng()]
    return generators, _hold(*generators)


def _copy_states(sources: list[Generator], targets: list[Generator]) -> None:
    for source, target in zip(sources, targets, strict=False):
        target.bit_generator.state = source.bit_generator.state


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


for _name in METHODS:
    _let_numba_call(_name)


@kernel
def _hold(searching: Generator, injecting: Generator) -> Any:
    return typed.List([searching, injecting])


@kernel
@_keyed_on_sources
def _breed(
    genomes: Genomes, fitness: Floats, ids: Ints, generations: int, parts: Any, rngs: Any
) -> tuple[Genomes, Floats, Ints]:
    rules, operators, scorer, ledger = parts
    members = Population(genomes, fitness, ids)
    bred = breed(members, generations, rules, operators, scorer, ledger, rngs[0])
    return bred.genomes, bred.fitness, bred.ids


@kernel
@_keyed_on_sources
def _inject_and_breed(
    genomes: Genomes,
    fitness: Floats,
    ids: Ints,
    generations: int,
    parts: Any,
    rngs: Any,
    source: Any,
    interval: int,
) -> tuple[Genomes, Floats, Ints]:
    rules, operators, scorer, ledger = parts
    members, no_parents = Population(genomes, fitness, ids), np.empty((0, 2), np.int64)
    last = ledger.counters[GENERATION] + generations
    while ledger.counters[GENERATION] < last and ledger.counters[SCORED] < len(ledger.fitness):
        since = ledger.counters[GENERATION] % interval
        if since == 0:
            offered, cases, binding = source.offer(members, operators, ledger, rngs[1])
            newcomers = offered[: len(ledger.fitness) - ledger.counters[SCORED]]
            if len(newcomers):
                scored = ledger.enter(newcomers, scorer.evaluate(newcomers), no_parents, ids, cases)
                members = best_of(members, scored, rules.population, binding * len(newcomers))
        stretch = min(last - ledger.counters[GENERATION], interval - since)
        members = breed(members, stretch, rules, operators, scorer, ledger, rngs[0])
    return members.genomes, members.fitness, members.ids
