from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from cigar_core.domains import Drawing
from cigar_core.engine import Rules
from cigar_core.problem import Genome, Problem

DrawSchema: TypeAlias = Callable[[Any, str, Genome, Sequence[str]], Drawing]
"""A domain's optional `draw_schema`: of a problem, a schema, a solution and a note on each gene."""


@dataclass(frozen=True, eq=False)
class Subject:
    """What was searched, and by which rules."""

    title: str
    objective: str
    problem: Problem
    rules: Rules
    seed: int
    optimum: float | None = None
    draw_schema: DrawSchema | None = None
    about_genes: str = ""

    @property
    def sign(self) -> int:
        """Turns a value into a fitness, where higher is better, and back."""
        return 1 if self.problem.maximise else -1
