"""Problems as plain data, checked on the way in."""

from typing import Annotated, Any, Literal, Self, TypeAlias

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from cigar_core.errors import CigarError
from cigar_core.solve.models import (
    MAX_MATRIX_STOPS,
    MAX_NUMBER,
    MAX_OPERATIONS,
    MAX_STOPS,
    Metric,
    Shop,
    Stops,
)
from cigar_core.solve.plans import UserProblem

_Name: TypeAlias = Annotated[str, Field(min_length=1)]
_Index: TypeAlias = Annotated[int, Field(ge=0, lt=MAX_OPERATIONS)]
_Length: TypeAlias = Annotated[float, Field(ge=0, le=MAX_NUMBER)]
_Coordinate: TypeAlias = Annotated[float, Field(ge=-MAX_NUMBER, le=MAX_NUMBER)]
_Point: TypeAlias = Annotated[list[_Coordinate], Field(min_length=2, max_length=2, fail_fast=True)]
_PER_OPERATION = Field(min_length=1, max_length=MAX_OPERATIONS, fail_fast=True)
_PER_STOP = Field(min_length=2, max_length=MAX_STOPS, fail_fast=True)
_PER_MATRIX_STOP = Field(max_length=MAX_MATRIX_STOPS, fail_fast=True)
_STRICT = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def _distinct(values: list[Any]) -> bool:
    return len(set(values)) == len(values)


class _ShopData(BaseModel):
    model_config = _STRICT

    kind: Literal["shop"]
    job_names: Annotated[list[_Name], _PER_OPERATION]
    machine_names: Annotated[list[_Name], _PER_OPERATION]
    job: Annotated[list[_Index], _PER_OPERATION]
    machine: Annotated[list[_Index], _PER_OPERATION]
    duration: Annotated[list[_Length], _PER_OPERATION]
    step_names: Annotated[list[_Name], _PER_OPERATION]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        lengths = {len(self.job), len(self.machine), len(self.duration), len(self.step_names)}
        _require(len(lengths) == 1, "the lists of operations differ in length")
        _require(_distinct(self.job_names), "two jobs have one name")
        _require(_distinct(self.machine_names), "two machines have one name")
        _require(self.job == sorted(self.job), "the operations are not sorted by job")
        _require(set(self.job) == set(range(len(self.job_names))), "jobs and names do not match")
        _require(max(self.machine) < len(self.machine_names), "a machine has no name")
        steps = list(zip(self.job, self.step_names, strict=True))
        _require(_distinct(steps), "a job has the same step twice")
        return self

    def problem(self) -> Shop:
        return Shop(
            tuple(self.job_names),
            tuple(self.machine_names),
            np.array(self.job, dtype=np.int64),
            np.array(self.machine, dtype=np.int64),
            np.array(self.duration, dtype=np.float64),
            tuple(self.step_names),
        )


class _StopsData(BaseModel):
    model_config = _STRICT

    kind: Literal["stops"]
    names: Annotated[list[_Name], _PER_STOP]
    metric: Metric
    points: Annotated[list[_Point], _PER_STOP] | None
    matrix: Annotated[list[Annotated[list[_Length], _PER_MATRIX_STOP]], _PER_MATRIX_STOP] | None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        size = len(self.names)
        _require(_distinct(self.names), "two stops have one name")
        _require((self.metric == "matrix") == (self.matrix is not None), "metric and matrix clash")
        if self.matrix is not None:
            _require(
                {len(self.matrix), *map(len, self.matrix)} == {size}, "the matrix is not square"
            )
            _require(not any(self.matrix[at][at] for at in range(size)), "the diagonal is not 0")
        if self.matrix is None or self.points is not None:
            _require(len(self.points or ()) == size, "each stop needs one point")
        if self.metric == "globe":
            on_globe = all(abs(lat) <= 90 and abs(lng) <= 180 for lat, lng in self.points or ())
            _require(on_globe, "a latitude or longitude is out of range")
        return self

    def problem(self) -> Stops:
        points, matrix = (
            None if rows is None else np.array(rows, dtype=np.float64)
            for rows in (self.points, self.matrix)
        )
        return Stops(tuple(self.names), self.metric, points, matrix)


_PROBLEM: TypeAdapter[_ShopData | _StopsData] = TypeAdapter(
    Annotated[_ShopData | _StopsData, Field(discriminator="kind")]
)


def problem_to_data(problem: UserProblem) -> dict[str, Any]:
    """Lists, strings and numbers only, ready for JSON."""
    data: dict[str, Any] = {"kind": "shop" if isinstance(problem, Shop) else "stops"}
    for name, value in vars(problem).items():
        if isinstance(value, np.ndarray):
            data[name] = value.tolist()
        else:
            data[name] = list(value) if isinstance(value, tuple) else value
    return data


def problem_from_data(data: object) -> UserProblem:
    """The reverse of `problem_to_data`. Trusts nothing in `data`."""
    try:
        return _PROBLEM.validate_python(data).problem()
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        place = ".".join(map(str, first["loc"][1:]))
        cause = first["msg"].removeprefix("Value error, ")
        detail = f"{place}: {cause}" if place else cause
        raise CigarError(f"The stored problem is not valid: {detail[:200]!r}.") from None
