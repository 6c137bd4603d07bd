"""`Planner`, through which the search handles any kind of problem."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from cigar_core.engine import Population, elitist
from cigar_core.numerics.problem import Encoding, Floats, Genome, Genomes

Model = TypeVar("Model")
Halt: TypeAlias = NDArray[np.bool_]
"""One flag, shared between threads. Local search returns its best soon after it is raised."""


@dataclass(frozen=True)
class Strategy:
    """How a search spends its budget."""

    population: int
    effort: int
    """Moves of local search for each individual."""
    survive: Callable[[Population, Population, float], Population] = lambda a, b, _: elitist(a, b)
    """The survivors of parents and children, given the share of the budget that is spent."""
    seeded: int = 0
    """Places in the first population to fill from memory."""
    variant: Callable[[Genome, Generator], Genome] = lambda genome, rng: genome
    """Varies the first remembered plan, for each seeded place that the plans leave spare."""
    promising: Callable[[Genomes], Sequence[Genome]] = list
    """The rows of a new batch that are worth local search, as views."""
    polish: int = 0
    """Moves of local search for each remembered plan, before the first population is made."""


class Planner(ABC, Generic[Model]):
    """The operations that the search needs for a user's problem."""

    maximise = False
    encoding: Encoding
    lower_bound: float
    """Of the objective."""
    moves_per_second: float
    """A rough guess from the problem's size, for one core, to choose a strategy by."""

    @abstractmethod
    def evaluate(self, genomes: Genomes) -> Floats:
        """Scores to minimise: the objectives, unless ties are broken or changes have a price."""

    @property
    def least_score(self) -> float:
        return self.lower_bound

    def objective(self, genome: Genome) -> float:
        return float(self.evaluate(genome[None])[0])

    @abstractmethod
    def by_rule(self) -> Genome:
        """The plan of a simple rule, which is the baseline."""

    @abstractmethod
    def encode(self, plan: Any) -> Genome:
        """The genome of a plan, which may be another problem's."""

    @abstractmethod
    def decode(self, genome: Genome) -> NDArray[Any]:
        """The decisions of a genome's plan."""

    @abstractmethod
    def carry_over(self, earlier: Model, plan: Genome) -> Genome:
        """The plan of an earlier problem, matched by name and repaired to fit this one."""

    @abstractmethod
    def strategy(self, moves: int, remembered: int) -> Strategy:
        """How to spend `moves` in all, given how many founders come from memory."""

    @abstractmethod
    def improve(
        self, genome: Genome, effort: int, rng: Generator, halt: Halt, spent: float = 0
    ) -> None:
        """Local search in place, never for the worse. Threads call this at the same time.

        `spent` is the share of the budget that is gone. Progress is reported between calls, so a
        strategy keeps each to a fraction of a second.
        """
