"""A memory of plans as plain JSON. Reading trusts nothing: every plan must pass the checker."""

import json
from collections.abc import Iterable
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from cigar_core.errors import CigarError
from cigar_core.solve.models import MAX_OPERATIONS
from cigar_core.solve.plans import Plan, checked_plan, decisions_of, problem_of
from cigar_core.solve.problem_data import problem_from_data, problem_to_data

MAX_BYTES = 200 * 2**20
MAX_PROBLEMS = 5_000
LONGEST_TITLE = 200
_STRICT = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)
_LIMITS = f"{MAX_BYTES // 2**20} MB and {MAX_PROBLEMS:,} problems"


class Saved(NamedTuple):
    title: str
    saved: float
    """Seconds since 1970."""
    plan: Plan


class _Problem(BaseModel):
    model_config = _STRICT

    title: Annotated[str, Field(max_length=LONGEST_TITLE)]
    saved: Annotated[float, Field(ge=0, le=1e10)]
    objective: float
    problem: dict[str, Any]
    plan: Annotated[
        list[Annotated[int, Field(ge=0, lt=2**62)] | float],
        Field(max_length=MAX_OPERATIONS, fail_fast=True),
    ]


class _File(BaseModel):
    model_config = _STRICT

    format: Literal["cigar-plan-memory"]
    version: Literal[1]
    problems: Annotated[list[_Problem], Field(max_length=MAX_PROBLEMS, fail_fast=True)]


def write_memory(plans: Iterable[Saved]) -> bytes:
    lines, size = [], 100
    for title, saved, plan in plans:
        entry = {
            "title": title,
            "saved": saved,
            "objective": plan.objective,
            "problem": problem_to_data(problem_of(plan)),
            "plan": decisions_of(plan).tolist(),
        }
        lines.append(json.dumps(entry, separators=(",", ":")))
        size += len(lines[-1]) + 2
        if size > MAX_BYTES or len(lines) > MAX_PROBLEMS:
            raise CigarError(f"A memory file holds at most {_LIMITS}. Remove some problems first.")
    problems = ",\n".join(lines)
    return f'{{"format":"cigar-plan-memory","version":1,"problems":[\n{problems}\n]}}\n'.encode()


def read_memory(data: bytes) -> list[Saved]:
    if len(data) > MAX_BYTES:
        raise CigarError(f"A memory file holds at most {_LIMITS}.")
    try:
        file = _File.model_validate_json(data)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        detail = f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip()
        raise CigarError(f"This is not a memory exported by CIGAR: {detail[:200]!r}.") from None
    return [_checked(entry, number) for number, entry in enumerate(file.problems, 1)]


def _checked(entry: _Problem, number: int) -> Saved:
    try:
        plan = checked_plan(problem_from_data(entry.problem), np.array(entry.plan), entry.objective)
    except CigarError as error:
        raise CigarError(f"Nothing was imported. Problem {number} of the file: {error}") from None
    return Saved(entry.title, entry.saved, plan)
