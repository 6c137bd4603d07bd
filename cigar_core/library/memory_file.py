"""A memory of plans as a JSON file. Every plan that is read must pass the checker."""

import json
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from cigar_core.domains.kinds import kind_of, kinds
from cigar_core.errors import CigarError
from cigar_core.planning.fields import STRICT, from_values, require
from cigar_core.planning.plan import Plan
from cigar_core.planning.problem import UserProblem
from cigar_core.tables.limits import MAX_ROWS

MAX_BYTES = 200 * 2**20
MAX_PROBLEMS = 5_000
LONGEST_TITLE = 200
_LIMITS = f"{MAX_BYTES // 2**20} MB and {MAX_PROBLEMS:,} problems"


class SavedPlan(NamedTuple):
    """A plan with its title and the time when it was remembered."""

    title: str
    saved: float
    """Seconds since 1970."""
    plan: Plan


class _Problem(BaseModel):
    model_config = STRICT

    title: Annotated[str, Field(max_length=LONGEST_TITLE)]
    saved: Annotated[float, Field(ge=0, le=1e10)]
    objective: float
    problem: dict[str, Any]
    plan: Annotated[
        list[Annotated[int, Field(ge=0, lt=2**62)] | float],
        Field(max_length=2 * MAX_ROWS, fail_fast=True),
    ]


class _File(BaseModel):
    model_config = STRICT

    format: Literal["cigar-plan-memory"]
    version: Literal[1]
    problems: Annotated[list[_Problem], Field(max_length=MAX_PROBLEMS, fail_fast=True)]


def write_memory(plans: Iterable[SavedPlan]) -> bytes:
    lines, size = [], 100
    for title, saved, plan in plans:
        entry = {
            "title": title,
            "saved": saved,
            "objective": plan.objective,
            "problem": problem_to_data(plan.problem),
            "plan": plan.decisions.tolist(),
        }
        lines.append(json.dumps(entry, separators=(",", ":")))
        size += len(lines[-1]) + 2
        if size > MAX_BYTES or len(lines) > MAX_PROBLEMS:
            raise CigarError(f"A memory file holds at most {_LIMITS}. Remove some problems first.")
    problems = ",\n".join(lines)
    return f'{{"format":"cigar-plan-memory","version":1,"problems":[\n{problems}\n]}}\n'.encode()


def read_memory(data: bytes) -> list[SavedPlan]:
    if len(data) > MAX_BYTES:
        raise CigarError(f"A memory file holds at most {_LIMITS}.")
    try:
        file = _File.model_validate_json(data)
    except ValidationError as error:
        raise CigarError(f"This is not a memory exported by CIGAR: {_cause(error)}.") from None
    return [_checked(entry, number) for number, entry in enumerate(file.problems, 1)]


def problem_to_data(problem: UserProblem) -> dict[str, Any]:
    return {"kind": type(problem).__name__.lower(), **problem.values()}


def problem_from_data(data: Mapping[str, Any]) -> UserProblem:
    """The problem that `problem_to_data` described, with every field validated."""
    types = {kind.problem.__name__.lower(): kind.problem for kind in kinds().values()}
    values = dict(data)
    name = str(values.pop("kind", ""))
    try:
        require(name in types, f"kind: must be one of {', '.join(types)}")
        return from_values(types[name], values)
    except (ValidationError, CigarError) as error:
        raise CigarError(f"The stored problem is not valid: {_cause(error)}.") from None


def _cause(error: ValidationError | CigarError) -> str:
    if isinstance(error, CigarError):
        return repr(str(error))
    first = error.errors(include_input=False)[0]
    place, cause = ".".join(map(str, first["loc"])), first["msg"].removeprefix("Value error, ")
    return repr((f"{place}: {cause}" if place else cause)[:200])


def _checked(entry: _Problem, number: int) -> SavedPlan:
    try:
        problem = problem_from_data(entry.problem)
        plan = kind_of(problem).checked_plan(problem, np.array(entry.plan), entry.objective)
    except CigarError as error:
        raise CigarError(f"Nothing was imported. Problem {number} of the file: {error}") from None
    return SavedPlan(entry.title, entry.saved, plan)
