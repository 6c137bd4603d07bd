"""What is different from an earlier problem, and what moved in the plan."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

from cigar_core.output.wording import counted

Row: TypeAlias = tuple[str, str, str, str]


@dataclass(frozen=True)
class Changes:
    summary: str
    rows: list[Row]
    since: str = ""
    """The earlier problem's title."""

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows, columns=["what", "change", "before", "now"], dtype="str")


def in_full(value: float) -> str:
    return np.format_float_positional(value, 12, fractional=False, trim="-")


def turnover(then: Sequence[str], now: Sequence[str], noun: str) -> Iterator[Row]:
    old, new = set(then), set(now)
    yield from ((name, f"new {noun}", "", "") for name in now if name not in old)
    yield from ((name, f"{noun} gone", "", "") for name in then if name not in new)


def turnover_sentence(rows: list[Row], noun: str, otherwise_changed: str) -> str:
    new = sum(row[1].startswith("new") for row in rows)
    gone = len(rows) - new
    parts = [
        counted(new, f"new {noun}") if new else "",
        f"{counted(gone, noun)} gone" if gone else "",
        otherwise_changed,
    ]
    return (", ".join(filter(None, parts)) or f"The {noun}s are the same") + "."
