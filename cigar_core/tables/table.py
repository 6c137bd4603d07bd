"""A table of text, the result of reading a file, and the errors in one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, Self, TypeVar

import pandas as pd

from cigar_core.errors import CigarError
from cigar_core.output.wording import counted, printable
from cigar_core.tables.numbers import CellError

ROW = "row"
SOURCE = "cigar table"
Value = TypeVar("Value")
T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True, eq=False)
class Table:
    """The cells under the header, as text. Headings are unique and never empty."""

    header: tuple[str, ...]
    rows: Sequence[Sequence[str]]
    row_numbers: Sequence[int]
    """The number of each row in the user's spreadsheet."""
    separator: str = ""

    def column(self, heading: str) -> list[str]:
        position = self.header.index(heading)
        return [row[position] for row in self.rows]

    def spare(self, columns: Mapping[str, str]) -> list[str]:
        """The headings that have no role."""
        return [heading for heading in self.header if heading not in columns.values()]

    def error(self, row: int, cause: str) -> "InputError":
        return InputError(f"Row {self.row_numbers[row]}: {cause}.")

    def parsed(self, cells: Sequence[str], what: str, parse: Callable[[str], Value]) -> list[Value]:
        values = []
        for row, cell in enumerate(cells):
            try:
                values.append(parse(cell))
            except CellError as error:
                subject = f"the {what} {quoted(cell)}" if cell else f"the {what}"
                raise self.error(row, f"{subject} {error}") from None
        return values

    def frame(self) -> pd.DataFrame:
        """A data frame to preview and edit, which `read_problem` takes back.

        Its rows then keep their numbers, and the cells that were not edited their meaning.
        """
        index = pd.Index(list(self.row_numbers), name=ROW, dtype="int64")
        frame = pd.DataFrame(list(self.rows), index, list(self.header), dtype="str")
        frame.attrs[SOURCE] = self
        return frame

    def __deepcopy__(self, memo: object) -> Self:
        """The table itself, since pandas copies a frame's `attrs` in every operation."""
        return self


@dataclass(frozen=True, eq=False)
class Reading(Generic[T_co]):
    """A problem, and how it was read from its file."""

    problem: T_co
    layout: str
    notes: tuple[str, ...] = ()
    """Whatever was left out or interpreted."""
    table: Table | None = None
    """None for a text format."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The heading used for each role. Empty for a grid."""
    sheets: tuple[str, ...] = ()
    """The sheets of a workbook that has several, beginning with the one that was read."""

    @property
    def found(self) -> str:
        """One sentence on what the file holds."""
        return f"{self.problem}, read from {self.layout}."


class InputError(CigarError, ValueError):
    """The input is not a problem that can be solved.

    If a table was found, `table` and `columns` hold it and the mapping so far, for putting right.
    """

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.table: Table | None = None
        self.columns: Mapping[str, str] = {}
        self.sheets: tuple[str, ...] = ()


class ChooseInstanceError(InputError):
    """The file holds several problems. Pass one of `names` as `instance`."""

    def __init__(self, message: str, names: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.names = tuple(names)


def choose(names: Sequence[str], wanted: str | None, noun: str) -> int:
    if wanted is None:
        if len(names) == 1:
            return 0
        cause = f"The file holds {counted(len(names), noun)}"
    else:
        for position, name in enumerate(names):
            if name.strip().casefold() == wanted.strip().casefold():
                return position
        cause = f"The file has no {noun} called {quoted(wanted)}"
    raise ChooseInstanceError(f"{cause}. Choose one of {listed(names, 100)}.", names)


def check_limit(count: int, limit: int, noun: str) -> None:
    if count > limit:
        raise InputError(f"The file has {counted(count, noun)}; the limit is {limit:,}.")


def quoted(text: str) -> str:
    shown = printable(text[:60])
    return f'"{shown}{"…" if len(text) > 60 else ""}"'


def listed(names: Sequence[str], most: int = 20) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + rest


def rows_named(numbers: Sequence[int]) -> str:
    rest = f" and {len(numbers) - 20:,} more" if len(numbers) > 20 else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:20]))}{rest}"
