"""`breed` compiled as a whole, for problems so quick that Python's own steps would dominate.

A problem opts in with a `scorer` and an encoding with `operators`: named tuples whose methods
numba can compile. The results, random draws included, are exactly those of the Python loop.
"""

import hashlib
from pathlib import Path
from typing import Any, NamedTuple

from numba import typed, types
from numba.extending import overload_method
from numpy.random import Generator

from cigar_core.compiled import Function, either_way, kernel
from cigar_core.engine.breeding import breed
from cigar_core.engine.ledger import Ledger
from cigar_core.engine.population import Population, elitist
from cigar_core.problem import Floats, Genomes, Ints, Problem

SOURCES = ("compiled.py", "engine/*.py", "encodings/*.py", "domains/*/problem.py")
"""Everything that can end up inside the compiled loop."""


class ElitistRules(NamedTuple):
    population: int
    crossover: float
    mutation: float

    def survive(self, parents: Population, children: Population) -> Population:
        return elitist(parents, children)


class FusedLoop:
    def __init__(self, rules: ElitistRules, problem: Any, ledger: Ledger, rng: Generator) -> None:
        self.ledger = ledger
        # Handed to numba once: passing a Generator takes longer than a generation does.
        self._parts = _hold(rules, problem.encoding.operators, problem.scorer, ledger, rng)

    def breed(self, population: Population, generations: int) -> Population:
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


for _name in ("cross", "mutate", "evaluate", "enter", "survive"):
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
