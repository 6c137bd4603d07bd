"""The base class of finished plans."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, Generic, Self, TypeAlias, TypeVar

import pandas as pd
from numpy.typing import NDArray

from cigar_core.errors import CigarError
from cigar_core.output.wording import number
from cigar_core.planning.problem import UserProblem

P = TypeVar("P", bound=UserProblem)


class InvalidPlanError(CigarError):
    """A plan breaks a rule of its problem, or its objective is not what was claimed."""


@dataclass(frozen=True, eq=False)
class PlanOf(ABC, Generic[P]):
    """A problem and the decisions that solve it."""

    problem: P
    decisions: NDArray[Any]
    """A vector of numbers, such as start times or an order."""

    @property
    @abstractmethod
    def rule(self) -> str:
        """The simple rule that plans are compared with, in a few words."""

    @property
    def better(self) -> str:
        """The word for a plan with a lower objective, such as `shorter`."""
        return "better"

    @property
    def unit(self) -> str:
        """The objective's, if the problem knows it."""
        return ""

    @property
    @abstractmethod
    def objective(self) -> float:
        """The value that is minimised."""

    @property
    @abstractmethod
    def measure(self) -> str:
        """What the objective is, such as `Length`."""

    @abstractmethod
    def check(self, claimed: float) -> None:
        """Raise `InvalidPlanError` unless the plan is feasible and has the claimed objective.

        It must share no code with the solver.
        """

    @abstractmethod
    def table(self) -> pd.DataFrame:
        """The plan as it is printed and downloaded."""

    def spelled_as_in(self, problem: P) -> Self:
        return replace(self, problem=self.problem.spelled_as_in(problem))

    def as_data(self, *, numbered: bool) -> dict[str, Any]:
        """Its keys in `cigar solve --json`. With `numbered`, names are given as numbers."""
        return {"plan": self.table().to_dict("records")}

    def remarks(self) -> list[str]:
        """Sentences for the command line's summary."""
        return []


Plan: TypeAlias = PlanOf[Any]


def check_objective(what: str, actual: float, claimed: float, rounding: float = 0) -> None:
    if not math.isclose(actual, claimed, rel_tol=1e-10, abs_tol=1e-9 + rounding):
        found, said = number(actual, 15), number(claimed, 15)
        raise InvalidPlanError(f"The plan's {what} is {found}, not {said} as claimed.")
