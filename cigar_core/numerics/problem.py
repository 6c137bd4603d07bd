"""What the engine needs to know about a problem."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Protocol, TypeAlias, final

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Genome: TypeAlias = NDArray[Any]
Genomes: TypeAlias = NDArray[Any]
"""A C-contiguous matrix with one genome in each row."""
Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Table: TypeAlias = NDArray[Any]
"""A structured array."""
Improve: TypeAlias = Callable[[Genomes, Generator], None]
"""Local search: changes every genome in place before it is scored."""


class Encoding(Protocol):
    """How genomes of one shape are made, varied and compared."""

    @property
    def length(self) -> int: ...

    def random(self, count: int, rng: Generator) -> Genomes: ...

    def cross(self, genomes: Genomes, parents: Ints, rng: Generator) -> Genomes:
        """One child for each row of `parents`, which names two rows of `genomes`.

        Children 2k and 2k + 1 have the same parents in opposite order. A row that names one
        parent twice asks for a copy.
        """

    def mutate(self, genomes: Genomes, rate: float, rng: Generator) -> None: ...

    def similarity(self, these: Genomes, those: Genomes) -> Floats:
        """A matrix, `these` by `those`, from 0 (nothing in common) to 1 (the same)."""


class Problem(Protocol):
    @property
    def encoding(self) -> Encoding: ...

    @property
    def maximise(self) -> bool: ...

    def evaluate(self, genomes: Genomes) -> Floats:
        """The objective of each genome, in the problem's own units."""


class CompiledProblem(ABC):
    """The base of problems that choose the compiled loop, being so quick that Python would show.

    Both parts are named tuples with `jitable_methods`.
    """

    memoise = False
    """Whether looking a genome up among recent ones is faster than scoring it."""

    @property
    @abstractmethod
    def scorer(self) -> Any:
        """The fitness function, as the method `evaluate`."""

    @property
    @abstractmethod
    def operators(self) -> Any:
        """The encoding's `cross` and `mutate`."""

    @final
    def evaluate(self, genomes: Genomes) -> Floats:
        values: Floats = self.scorer.evaluate(genomes)
        return values
