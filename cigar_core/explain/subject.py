"""The description of the run that is being explained."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from cigar_core.domains import Drawing
from cigar_core.domains.parts import AnswerParts
from cigar_core.engine import Rules
from cigar_core.explain.history import check_explainable
from cigar_core.memory.cases import CaseBase
from cigar_core.numerics.problem import Genome, Problem

DrawSchema: TypeAlias = Callable[[Any, str, Genome, Sequence[str]], Drawing]
"""A domain's optional `draw_schema`: of a problem, a schema, a solution and a note on each gene."""
FindParts: TypeAlias = Callable[[Any, Genome], AnswerParts | None]
"""A domain's `answer_parts`."""


@dataclass(frozen=True, eq=False)
class Subject:
    """The run that is explained: its problem, rules, seed and labels."""

    title: str
    objective: str
    problem: Problem
    rules: Rules
    seed: int
    run: Mapping[str, Any]
    """The run's identity, as plain data. Repeats and problems count from 0."""
    run_label: str
    """The same in words, counting from 1."""
    optimum: float | None = None
    draw_schema: DrawSchema | None = None
    about_genes: str = ""
    case_base: CaseBase = field(default_factory=CaseBase)
    """Where injected cases came from."""
    answer_parts: FindParts | None = None

    def __post_init__(self) -> None:
        check_explainable(self.problem.encoding, self.rules)

    def parts_of(self, answer: Genome) -> AnswerParts | None:
        return self.answer_parts(self.problem, answer) if self.answer_parts else None

    @property
    def full_title(self) -> str:
        return f"{self.title} ({self.run_label})"

    @property
    def sign(self) -> int:
        """Turns a value into a fitness, where higher is better, and back."""
        return 1 if self.problem.maximise else -1
