"""One method's way through one repeat's problems, and its form on disk."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cigar_core.domains import DomainProblem
from cigar_core.engine import Run
from cigar_core.memory.cases import CaseBase
from cigar_core.numerics.problem import Table

Arrays: TypeAlias = Mapping[str, NDArray[Any]]

SCORE = np.dtype(
    [
        ("best", "<f8"),
        ("evaluations", "<i4"),
        ("evaluations_to_best", "<i4"),
        ("generation_of_best", "<i4"),
        ("unusable", "<i4"),
        ("family", "<i4"),
        ("trace", "<i4"),
        ("cases", "<i4"),
        ("injections", "<i4"),
    ]
)
"""One row for each run. The last three count its rows in the tables of those names."""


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
        for name in (attribute.name for attribute in fields(example)):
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


def score_arrays(runs: list[Run], families: list[int]) -> Arrays:
    rows = [
        (
            run.best, run.evaluations, run.evaluations_to_best, run.generation_of_best,
            run.unusable, family, len(run.trace), len(run.cases), len(run.injections),
        )
        for run, family in zip(runs, families, strict=True)
    ]  # fmt: skip
    return {"scores": np.array(rows, SCORE), "trace": _join([run.trace for run in runs])}


def detail_arrays(runs: list[Run]) -> Arrays:
    return {
        "cases": _join([run.cases for run in runs]),
        "injections": _join([run.injections for run in runs]),
        "genomes": np.concatenate([run.genomes for run in runs]),
    }


def restore_runs(arrays: Arrays) -> list[Run]:
    scores = arrays["scores"]

    def split(name: str, counts: str) -> list[Table]:
        return np.split(arrays[name], np.cumsum(scores[counts])[:-1])

    columns = (
        scores["evaluations"].tolist(),
        scores["unusable"].tolist(),
        split("trace", "trace"),
        split("cases", "cases"),
        split("genomes", "cases"),
        split("injections", "injections"),
    )
    return [Run(*row) for row in zip(*columns, strict=True)]


def _join(tables: list[Table]) -> Table:
    # np.concatenate works out a common dtype for every pair, which takes longer than a small run.
    return np.frombuffer(b"".join(table.tobytes() for table in tables), tables[0].dtype)
