"""Templates to fill in, and two-week examples to try."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import TypeAlias

import pandas as pd
from numpy.random import Generator

from cigar_core.output.spreadsheets import to_csv
from cigar_core.planning.workbook import to_xlsx

Rows: TypeAlias = list[tuple[str | float | date | None, ...]]


@dataclass(frozen=True)
class SampleFile:
    title: str
    file_name: str
    content: bytes


@dataclass(frozen=True)
class Example:
    title: str
    description: str
    weeks: tuple[SampleFile, SampleFile]


def csv_file(title: str, stem: str, header: str, rows: Rows) -> SampleFile:
    return SampleFile(title, f"{stem}.csv", to_csv(pd.DataFrame(rows, columns=header.split(","))))


def xlsx_file(title: str, stem: str, sheets: Mapping[str, tuple[str, Rows]]) -> SampleFile:
    """`sheets` has the header and the rows of each."""
    frames = {n: pd.DataFrame(rows, columns=h.split(",")) for n, (h, rows) in sheets.items()}
    return SampleFile(title, f"{stem}.xlsx", to_xlsx(frames))


def week_files(stem: str, header: str, weeks: tuple[Rows, Rows]) -> tuple[SampleFile, SampleFile]:
    first, second = (
        csv_file(f"Week {week}", f"{stem}-week-{week}", header, rows)
        for week, rows in enumerate(weeks, 1)
    )
    return first, second


def two_weeks_of(count: int, rng: Generator) -> tuple[list[int], list[int]]:
    """The numbers of `count` items for each of two weeks. A tenth of the second's are new."""
    gone = set(rng.choice(count, count // 10, replace=False).tolist())
    return list(range(count)), [item for item in range(count + count // 10) if item not in gone]
