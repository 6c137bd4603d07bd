"""What the solver needs to know about a kind of problem."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from cigar_core.engine import Population, elitist
from cigar_core.problem import Genome, Genomes, Problem

Model = TypeVar("Model", contravariant=True)
Halt: TypeAlias = NDArray[np.bool_]
"""One flag, shared between threads. Local search returns its best soon after it is raised."""


@dataclass(frozen=True)
class Tactics:
    population: int
    effort: int
    """Moves of local search for each individual."""
    survive: Callable[[Population, Population], Population] = elitist
    survive_by_progress: Callable[[Population, Population, float], Population] | None = None
    """Takes the place of `survive`, and is also told the share of the budget that is spent."""
    heirs: int = 0
    """Places in the first population to fill from memory."""
    variant: Callable[[Genome, Generator], Genome] = lambda genome, rng: genome
    """Makes an heir from the first remembered plan, for each place that the plans leave spare."""
    promising: Callable[[Genomes], Sequence[Genome]] = list
    """The rows of a new batch that are worth local search, as views."""
    polish: int = 0
    """Moves of local search for each remembered plan, before the first population is made."""


class Planner(Problem, Protocol[Model]):
    """A user's problem, made ready for the engine. Its objective is minimised."""

    @property
    def lower_bound(self) -> float: ...

    @property
    def moves_per_second(self) -> float:
        """A rough guess from the problem's size, for one core, to choose tactics by."""

    def by_rule(self) -> Genome:
        """What a simple rule of thumb would plan."""

    def carry_over(self, earlier: Model, plan: Genome) -> Genome:
        """The plan of an earlier problem, matched by name and repaired to fit this one."""

    def tactics(self, moves: int, remembered: int) -> Tactics:
        """How to spend `moves` in all, given how many founders come from memory."""

    def improve(self, genome: Genome, effort: int, rng: Generator, halt: Halt) -> None:
        """Local search in place, never for the worse. Threads call this at the same time.

        Progress is reported between calls, so tactics keep each to a fraction of a second.
        """
