"""Types for the fields of a problem. Each says how an imported value is checked and converted."""

from collections.abc import Callable, Mapping
from dataclasses import MISSING, fields
from functools import cache
from typing import Annotated, Any, TypeAlias, TypeVar

import numpy as np
from pydantic import AfterValidator, ConfigDict, Field, GetPydanticSchema, create_model

from cigar_core.errors import CigarError
from cigar_core.numerics.problem import Floats, Ints
from cigar_core.planning.problem import UserProblem
from cigar_core.tables.limits import MAX_NUMBER, MAX_PAIRS, MAX_ROWS, MAX_SQUARE

STRICT = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)
P = TypeVar("P", bound=UserProblem)


def _list(item: Any, most: int = MAX_ROWS) -> Any:
    return Annotated[list[item], Field(min_length=1, max_length=most, fail_fast=True)]


def _read_as(checked: Any, convert: Callable[[Any], Any]) -> GetPydanticSchema:
    converted = Annotated[checked, AfterValidator(convert)]
    return GetPydanticSchema(lambda _, handler: handler.generate_schema(converted))


def _grid(rows: list[list[float]]) -> Floats:
    if len(set(map(len, rows))) > 1:
        raise ValueError("the rows differ in length")
    return np.array(rows)


_Number = Annotated[float, Field(ge=-MAX_NUMBER, le=MAX_NUMBER)]
Amount: TypeAlias = Annotated[float, Field(ge=0, le=MAX_NUMBER)]
Amounts: TypeAlias = Annotated[Floats, _read_as(_list(Amount), np.array)]
Indices: TypeAlias = Annotated[
    Ints, _read_as(_list(Annotated[int, Field(ge=0, lt=MAX_ROWS)]), np.array)
]
Names: TypeAlias = Annotated[
    tuple[str, ...], _read_as(_list(Annotated[str, Field(min_length=1)]), tuple)
]
Points: TypeAlias = Annotated[Floats, _read_as(_list(_list(_Number, 2)), _grid)]
Texts: TypeAlias = Annotated[tuple[str, ...], _read_as(_list(str, 100 * MAX_ROWS), tuple)]
"""Cells, which may be empty."""
Times: TypeAlias = Annotated[
    Floats, _read_as(_list(_Number | None), lambda times: np.array(times, np.float64))
]
"""NaN stands for none."""
Rows: TypeAlias = Annotated[Floats, _read_as(_list(_list(_Number, 4), MAX_PAIRS), _grid)]
Matrix: TypeAlias = Annotated[Floats, _read_as(_list(_list(Amount, MAX_SQUARE), MAX_SQUARE), _grid)]


def from_values(problem: type[P], values: Mapping[str, Any]) -> P:
    """A problem from its `values`, checked. Raises `ValidationError` or `CigarError`."""
    checked = problem(**dict(_model(problem).model_validate(values)))
    checked.validate()
    return checked


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise CigarError(otherwise)


def distinct(values: Any) -> bool:
    return len(set(values)) == len(values)


@cache
def _model(problem: type[UserProblem]) -> Any:
    declared: dict[str, Any] = {
        field.name: (field.type, ... if field.default is MISSING else field.default)
        for field in fields(problem)
    }
    return create_model(problem.__name__, __config__=STRICT, **declared)
