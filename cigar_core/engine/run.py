from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cigar_core.numerics.problem import Genome, Genomes, Table

Shape: TypeAlias = NDArray[np.float32]
NO_SHAPE: Shape = np.empty(0, np.float32)

NO_CASE = -1
"""The case number of a newcomer that did not come from the case base."""

TRACE = np.dtype([("evaluations", "<i4"), ("value", "<f8")])
CASE = np.dtype([("evaluations", "<i4"), ("generation", "<i4"), ("value", "<f8")])
INJECTION = np.dtype(
    [
        ("case", "<i4"),
        ("evaluations", "<i4"),
        ("generation", "<i4"),
        ("value", "<f8"),
        ("survived", "<i4"),
        ("share", "<f8"),
    ]
)


@dataclass(frozen=True, eq=False)
class Run:
    """One search on one problem, as plain data. Values are in the problem's own units."""

    evaluations: int
    unusable: int
    """Evaluations that gave NaN, or infinity on the bad side."""
    trace: Table
    """Every evaluation that beat all before it."""
    cases: Table
    """Each new best of the population; the last is the result."""
    genomes: Genomes
    """The genomes of `cases`."""
    injections: Table
    """Every newcomer that was scored: its case number, how many generations it stayed in the
    population, and its share of the result's family tree (0 if it is no ancestor)."""
    shape: Shape = field(default_factory=lambda: NO_SHAPE)
    """What the method learnt about the problem besides its solutions, in a form of its own."""

    @property
    def best(self) -> float:
        return float(self.cases["value"][-1])

    @property
    def best_genome(self) -> Genome:
        genome: Genome = self.genomes[-1]
        return genome

    @property
    def evaluations_to_best(self) -> int:
        return int(self.cases["evaluations"][-1])

    @property
    def generation_of_best(self) -> int:
        return int(self.cases["generation"][-1])
