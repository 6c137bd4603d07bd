"""The differences between an earlier plan and today's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from cigar_core.output.wording import counted

Row: TypeAlias = tuple[str, str, str, str]


@dataclass(frozen=True)
class Changes:
    """The differences between two plans, in a sentence and in rows."""

    summary: str
    rows: list[Row]
    since: str = ""
    """The earlier problem's title."""
    moved: int | None = None
    """How many things in both plans have another place, for a kind that counts them."""

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows, columns=["what", "change", "before", "now"], dtype="str")


def in_full(value: float) -> str:
    """A number with twelve digits at most, and no exponent."""
    return np.format_float_positional(value, 12, fractional=False, trim="-")


def new_and_gone(
    then: Sequence[str], now: Sequence[str], noun: str, otherwise_changed: str
) -> tuple[str, list[Row]]:
    """A sentence and rows on the names that are new or gone. `otherwise_changed` ends it."""
    old, current = set(then), set(now)
    new = [(name, f"new {noun}", "", "") for name in now if name not in old]
    gone = [(name, f"{noun} gone", "", "") for name in then if name not in current]
    parts = [
        counted(len(new), f"new {noun}") if new else "",
        f"{counted(len(gone), noun)} gone" if gone else "",
        otherwise_changed,
    ]
    return (", ".join(filter(None, parts)) or f"The {noun}s are the same") + ".", new + gone
