"""The problems and runs of one method in one repeat."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from cigar_core.domains import DomainProblem
from cigar_core.engine import Run
from cigar_core.memory.arrays import Arrays, detail_arrays, restore_runs, score_arrays
from cigar_core.memory.cases import CaseBase


@dataclass
class Unit:
    problems: list[DomainProblem] = field(default_factory=list)
    families: list[int] = field(default_factory=list)
    case_base: CaseBase = field(default_factory=CaseBase)

    def __len__(self) -> int:
        return len(self.problems)

    @property
    def runs(self) -> list[Run]:
        return self.case_base.runs

    def add(self, problem: DomainProblem, family: int, run: Run) -> None:
        self.problems.append(problem)
        self.families.append(family)
        self.case_base.add(problem.signature, run)

    def before(self, problem: int) -> "Unit":
        """The unit as it was when it met `problem`."""
        earlier = Unit()
        for index in range(problem):
            earlier.add(self.problems[index], self.families[index], self.runs[index])
        return earlier

    def scores(self) -> Arrays:
        """The small part, which is enough for curves and statistics."""
        return score_arrays(self.runs, self.families)

    def details(self) -> Arrays:
        arrays = dict(detail_arrays(self.runs))
        example: Any = self.problems[0]
        for name in (f.name for f in fields(example) if f.metadata.get("stored", True)):
            values = [getattr(problem, name) for problem in self.problems]
            shared = all(value is values[0] for value in values)
            arrays[f"problem.{name}"] = np.array(values[:1] if shared else values)
        return arrays

    @classmethod
    def restore(cls, problem_type: Callable[..., DomainProblem], arrays: Arrays) -> "Unit":
        """From `scores` and `details` together."""
        columns = {
            name.removeprefix("problem."): values.tolist() if values.ndim == 1 else list(values)
            for name, values in arrays.items()
            if name.startswith("problem.")
        }
        unit, families = cls(), arrays["scores"]["family"].tolist()
        for index, run in enumerate(restore_runs(arrays)):
            values = {name: column[index % len(column)] for name, column in columns.items()}
            unit.add(problem_type(**values), families[index], run)
        return unit
