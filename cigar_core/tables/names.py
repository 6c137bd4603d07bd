"""Names as people write them."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

from cigar_core.tables.numbers import present
from cigar_core.tables.table import Cells, Table, listed
from cigar_core.tables.words import spelling_key


def name_key(name: str) -> str:
    """A key that is equal for names that differ only in capitals, spacing or a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().rstrip(".").split())


def numbered(table: Table, role: str) -> tuple[tuple[str, ...], Cells]:
    """A role's distinct names, and each row's number among them. `Saw` and `saw` are one."""
    first: dict[str, tuple[int, str]] = {}
    spellings = {}

    def number(cell: str) -> int:
        spellings[cell] = first.setdefault(spelling_key(present(cell)), (len(first), str(cell)))
        return spellings[cell][0]

    numbers = table.parsed(table[role], role, number)
    if others := [cell for cell, (_, name) in spellings.items() if name != cell]:
        table.note(f"Read as another spelling of an earlier {role}: {listed(others)}.")
    return tuple(name for _, name in first.values()), numbers


def distinct_names(cells: Iterable[str]) -> list[str]:
    """The names, with `(2)` and so on after those that have occurred."""
    seen: Counter[str] = Counter()
    for stem in map(str, cells):
        seen[name := stem] += 1
        while seen[name] > 1:
            name = f"{name} ({seen[name]})"
            seen[name] += 1
    return list(seen)
