"""How a reader describes the files that it takes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, Literal, NamedTuple, Protocol, TypeAlias, TypeVar

from cigar_core.tables.sheets import Row
from cigar_core.tables.table import Reading, Table

T_co = TypeVar("T_co", covariant=True)
Columns: TypeAlias = Mapping[str, str]
"""The heading of each role."""


@dataclass(frozen=True)
class Role:
    """What one column of a table is for."""

    holds: Literal["numbers", "identifiers", "positions", "labels"]
    """Identifiers recur from row to row, positions order the rows, and a label names one row."""
    headings: str
    """Its known headings as `headings.key_of` spells them, the likeliest first."""

    @cached_property
    def ranks(self) -> dict[str, int]:
        return {word: rank for rank, word in enumerate(self.headings.split())}


@dataclass(frozen=True, eq=False)
class Layout(Generic[T_co]):
    """A table that is recognised by its headings."""

    title: str
    """Its name in the page's list of layouts."""
    description: str
    """Completes `read from …`."""
    roles: Mapping[str, Role]
    read: Callable[[Table, Columns, list[str]], T_co]
    """Reads the table, and adds a note to the list on whatever it leaves out or interprets."""
    optional: tuple[str, ...] = ()
    infer_columns: Callable[[Table, Columns], Columns] = lambda table, columns: {}
    """Columns for optional roles, where the cells tell more than the headings."""
    rival_columns: Callable[[Table, Columns], Columns] = lambda table, columns: {}
    """Spare columns that, by their cells, could as well play a role."""

    @property
    def required(self) -> list[str]:
        return [role for role in self.roles if role not in self.optional]


class Grid(Protocol[T_co]):
    """A table that was recognised by its shape, such as a distance matrix."""

    @property
    def start(self) -> int:
        """The position of its first row."""

    @property
    def headed(self) -> bool: ...

    def outweighs_header(self, rows: list[Row], header: int) -> bool:
        """Whether to read it as a grid, although that row has the headings of a layout."""

    def read(self, table: Table, headings: list[str], notes: list[str]) -> tuple[T_co, str]:
        """What it holds, and words that complete `read from …`."""


class TextFile(NamedTuple):
    text: str
    instance: str | None
    """The problem that is wanted, if the file holds several."""
    is_header: Callable[[Sequence[str]], bool]


@dataclass(frozen=True)
class Formats(Generic[T_co]):
    """The files that a reader takes."""

    needs: str
    """A clause for messages, such as `a tour needs x and y`."""
    layouts: Mapping[str, Layout[T_co]] = field(default_factory=dict)
    grids: Sequence[Callable[[list[Row]], Grid[T_co] | None]] = ()
    texts: Sequence[Callable[[TextFile], Reading[T_co] | None]] = ()
    """Readers of text that is no table. Each gives None for text of another format."""
    text_names: Sequence[str] = ()
    """The names of those formats, for help texts."""
