"""How a reader describes the files that it takes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from cigar_core.tables.table import Reading, Table
from cigar_core.tables.words import Role

Head: TypeAlias = list[list[str]]  # the first rows of a sheet
NO, PERHAPS, HEADLESS, LIKELY, SURELY = range(5)
"""How well a shape fits. Only SURELY outweighs known headings; HEADLESS begins with data."""


class Layout(NamedTuple):
    """One way to lay out a problem as a table."""

    title: str  # in the page's list
    description: str  # completes `read from …`
    roles: Mapping[str, Role]
    read: Callable[[Table], Any]
    optional: tuple[str, ...] = ()
    shape: Callable[[Head], int] | None = None  # recognises it by its cells, not its headings
    unmodelled: Mapping[str, Role] = {}  # what it means to leave out such a column or sheet
    side_rank: Callable[[Table], int] | None = None  # 1 if a sheet may only add to it, 2 if so

    def assign(self, header: Sequence[str], given: Mapping[str, str | None]) -> dict[str, str]:
        """The given columns, and the others as their headings suggest."""
        columns = {role: one for role, one in given.items() if one and one in header}
        for name, role in self.roles.items():
            free = role.among(heading for heading in header if heading not in columns.values())
            if free and name not in given:
                columns[name] = free[0]
        return columns

    def missing(self, columns: Mapping[str, str]) -> list[str]:
        return [role for role in self.roles if role not in (*self.optional, *columns)]


def layout(words: Mapping[str, Any], name: str, read: Any, shape: Any = None) -> Layout:
    """The layout that a `words.toml` describes under this name."""
    title, description, roles = words["layouts"][name]
    own = {role: words["roles"][role] for role in roles.replace("?", "").split()}
    optional = tuple(role for role in own if f"{role}?" in roles)
    return Layout(title, description, own, read, optional, shape, words["unmodelled"])


class Formats(NamedTuple):
    """The files that a reader takes."""

    needs: str  # a clause for messages, such as `a tour needs x and y`
    layouts: Mapping[str, Layout]
    texts: Sequence[Callable[[str, Reading], Any]] = ()  # each gives None for another format
    text_names: Sequence[str] = ()
