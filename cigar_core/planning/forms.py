"""What a kind of plan asks the user. Pages draw these, and know nothing of their meaning."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from cigar_core.planning.problem import UserProblem


class Field(NamedTuple):
    """One value to ask for. A box that is left empty gives None."""

    name: str
    label: str
    holds: Literal["text", "number", "moment", "choice"]
    default: str | float | datetime | None = None
    help: str | None = None
    choices: Mapping[str, str] = {}
    """The label of each value."""


class WhatIf(NamedTuple):
    """A change to try on a plan's problem."""

    label: str
    fields: Sequence[Field]
    apply: Callable[..., tuple[UserProblem, str]]
    """Takes the fields by name. Returns the changed problem and a sentence on the change, or
    raises `CigarError`."""


def start_field(start: datetime | None = None) -> Field:
    about = "By the plant’s own clock. With it, the plan shows days and clock times."
    return Field("start", "The plan starts", "moment", start, about)
