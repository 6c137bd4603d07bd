"""A table of text, the account of reading it, and the errors and questions that this raises."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeAlias
from zlib import crc32

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cigar_core.errors import CigarError
from cigar_core.output.wording import counted, printable
from cigar_core.tables.words import WORDS

Cells: TypeAlias = NDArray[Any]


class NumberCell(str):
    """The text of a cell that holds a true number: a point in it is a decimal point."""


class DateCell(str):
    """The text of a cell that holds a true date, which cannot be told from 0:00 on that day."""


class MergedCell(str):
    """The text that a merged cell repeats in a row below its first."""


class CellError(Exception):
    """A fault in a cell. The message completes a sentence about it, such as `is negative`."""


@dataclass(eq=False)
class Reading:
    """What the user has said about a file, and what has been read from it."""

    instance: str | None = None  # the sheet or the problem that is wanted
    given: Mapping[str, str | None] = field(default_factory=dict)  # None keeps a role empty
    answers: Mapping[str, str | int] = field(default_factory=dict)  # a choice, or its position
    start: str = ""  # the plan's start on the wall clock, as typed
    objective: str = ""  # the goal, if the kind has several
    file_name: str = ""
    problem: Any = None
    layout: str = ""  # completes `read from …`
    layout_name: str = ""
    table: "Table | None" = None  # None for a text format
    sheets: tuple[str, ...] = ()  # the likeliest first
    unit: str = ""
    notes: list[str] = field(default_factory=list)  # whatever was left out or interpreted
    not_modelled: list[str] = field(default_factory=list)  # what would have changed the plan
    answered: dict[str, tuple["QuestionError", str]] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)  # columns and sheets that were read with no role
    left_out: list[str] = field(default_factory=list)  # unused columns of other sheets
    carried: list[str] = field(default_factory=list)  # unused columns that the downloads show
    took_start: bool = False  # whether this kind of problem has a start and an objective

    @property
    def found(self) -> str:
        return f"{self.problem}, read from {self.layout}."


@dataclass(frozen=True, eq=False)
class Table:
    """Rows that are not blank. Headings are unique and never empty; a whole sheet has none."""

    header: tuple[str, ...]
    rows: Cells
    row_numbers: Cells  # as in the user's spreadsheet
    reading: Reading
    columns: dict[str, str] = field(default_factory=dict)  # the heading of each role
    separator: str = ""
    name: str = ""  # of its sheet
    units: Mapping[str, str] = field(default_factory=dict)  # from a row under the headings
    others: Sequence["Table"] = ()  # the workbook's other visible sheets
    widths: Cells | None = None  # the number of cells in each row of a text file
    above: Cells = field(default_factory=lambda: np.empty((0, 0), object))  # rows over its headings
    aside: bool = False  # whether it adds to another table, so that messages name its sheet
    too_large: bool = False  # then it has no rows

    def __getitem__(self, role: str) -> Cells:
        return self.column(self.columns[role])

    def column(self, heading: str) -> Cells:
        return self.rows[:, self.header.index(heading)]

    def spare(self) -> list[str]:
        return [heading for heading in self.header if heading not in self.columns.values()]

    def pick(self, rows: Any, cells: Mapping[str, Any]) -> Self:
        """A long table: a row for each of these, which may repeat, and a column for each role."""
        grid = np.empty((len(cells), len(numbers := self.row_numbers[rows])), object)
        for at, column in enumerate(cells.values()):
            grid[at] = column
        roles = {role: role for role in cells}
        return replace(self, header=tuple(cells), rows=grid.T, row_numbers=numbers, columns=roles)

    def taken(self, rows: Cells) -> Self:
        """These rows, which may repeat. -1 stands for an empty one."""
        cells = self.rows[rows]
        cells[rows < 0] = ""
        return replace(self, rows=cells, row_numbers=self.row_numbers[rows])

    def named(self, rows: Any) -> str:
        numbers = np.unique(self.row_numbers[rows])
        return f"row{'s' * (len(numbers) > 1)} {listed(numbers, shown=str)}{self._of_sheet}"

    def where(self, rows: Any) -> str:
        """The same, to begin a sentence."""
        return f"R{self.named(rows)[1:]}"

    @property
    def _of_sheet(self) -> str:
        return f" of {quoted(self.name)}" if self.aside else ""

    def note(self, text: str) -> None:
        self.reading.notes.append(text)

    def refuse(self, rows: Any, cause: str, cells: Any = None) -> None:
        """Raise an error about the first row that a mask picks. `{}` stands for one of `cells`."""
        for row in np.flatnonzero(rows)[:1]:
            cause = cause if cells is None else cause.replace("{}", quoted(cells[row]))
            raise InputError(f"{self.where([row])}: {cause}.")

    def parsed(self, cells: Cells, what: str, parse: Callable[[str], Any]) -> Cells:
        """The value of each cell. A text is parsed once, however often it occurs."""
        codes, texts = pd.factorize(cells)
        values: list[Any] = []
        try:
            values.extend(map(parse, texts))
        except CellError as error:
            cause = f"the {what} {quoted(texts[len(values)])} {error}".replace(' "" ', " ")
            self.refuse(codes == len(values), cause)
        return np.array(values).take(codes, axis=0)

    def ask(self, question: Mapping[str, str], rows: Any, *cells: str, about: str = "") -> str:
        """The answer to a question of a `words.toml`, or its error. `about` ties it to a case."""
        choices, numbers = dict(question), self.row_numbers[rows][:8].tolist()
        key = choices.pop("key") + (about and f"-{crc32(about.encode(errors='replace')) % 10_000}")
        row = f"{next(iter(numbers), 0)}{self._of_sheet}"
        text = choices.pop("text").format(*map(quoted, cells), row=row, key=key)
        asked = QuestionError(text, key, choices, [] if self.aside else numbers)
        wanted = self.reading.answers.get(key)
        for position, choice in enumerate(choices):
            if wanted in (position, choice.removeprefix("=")):
                self.reading.answered[key] = asked, choice
                return choice.removeprefix("=")
        raise asked

    def settle(self, role: str, rivals: list[str], doubtful: bool = False) -> None:
        """Give the role to one of the headings, by a question if their columns differ."""
        if role not in self.reading.given and rivals:
            if doubtful or len({tuple(self.column(heading)[:999]) for heading in rivals}) > 1:
                self.columns.pop(role, None)
                choices = {f"={heading}": f"the column {quoted(heading)}" for heading in rivals}
                rivals = [self.ask(WORDS["ask"]["column"] | choices | {"key": role}, slice(3))]
            self.columns[role] = rivals[0]


class InputError(CigarError, ValueError):
    """The input is not a problem that can be solved."""

    reading: Reading  # as far as it came
    names: tuple[str, ...] = ()  # the sheets or instances to choose from, if that is the cause


class StartNeededError(InputError):
    """The file has dates or shifts, and nothing says when the plan starts."""


@dataclass(eq=False)
class QuestionError(InputError):
    """The file can be read in several ways. `choices` has each answer and its meaning."""

    text: str
    key: str
    choices: Mapping[str, str]
    rows: Sequence[int]

    def __str__(self) -> str:
        return self.with_answers('answers={{"{}": "{}"}}')

    def with_answers(self, argument: str) -> str:
        pairs = ((printable(one.removeprefix("=")), says) for one, says in self.choices.items())
        answers = (f"{argument.format(self.key, one)} ({says})" for one, says in pairs)
        return f"{self.text} Answer with {' or '.join(answers)}."


def choose(names: Sequence[str], wanted: str | None, noun: str) -> int:
    for position, name in enumerate(names):
        if name.strip().casefold() == wanted.strip().casefold() if wanted else len(names) == 1:
            return position
    holds = f"has no {noun} called {quoted(wanted)}" if wanted else f"holds {len(names)} {noun}s"
    error = InputError(f"The file {holds}. Choose one of {listed(names, 100)}.")
    error.names = tuple(names)
    raise error


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise InputError(otherwise)


def check_limit(count: int, limit: int, noun: str) -> None:
    require(count <= limit, f"The file has {counted(count, noun)}; the limit is {limit:,}.")


def quoted(text: str) -> str:
    return f'"{printable(text[:60])}{"…" if len(text) > 60 else ""}"'


def listed(names: Any, most: int = 20, shown: Callable[[Any], str] = quoted) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(shown, names[:most])) + rest
