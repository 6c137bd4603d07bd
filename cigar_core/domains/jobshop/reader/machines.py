"""The machines that a cell names: one, several or a group."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA

from cigar_core.domains.jobshop.reader.side_tables import done_with, take
from cigar_core.domains.jobshop.reader.words import ASK, CELLS, ROLE
from cigar_core.domains.jobshop.shop import EVERY_MACHINE
from cigar_core.tables import values
from cigar_core.tables.limits import MAX_PAIRS, MAX_ROWS
from cigar_core.tables.table import CellError, Cells, NumberCell, Table, check_limit
from cigar_core.tables.values import is_blank
from cigar_core.tables.words import folded, spelling_key

_OUTSIDE = r"(?![^(]*\))"  # of brackets, which may hold a decimal comma
_LIST = re.compile(rf"(?i)(?:[,;|\n]|\s(?:or|oder|ou|o|of(?=.*\d$))\s){_OUTSIDE}")
_SLASH = re.compile(r"(?i)(?<![<.])(?<!\bM)(?:/(?!\d)|(?<![^\W\d])/)")
_TOGETHER = re.compile(r"(?i)[+&]|\s(?:and|und|y|et)\s")
_QUOTED = re.compile(r'"((?:[^"]|"")+)"(?: \(([^()]+)\))?(?:, |$)')
_OWN_TIME = re.compile(r"(.+?) *(?:\(([^()]+)\)|[:=] *(\d[^:=]*))")
_MOST_COPIES = 100
Part = tuple[str, str]  # a name, and its own time if it has one


class Choices(NamedTuple):
    """Each machine that can do a row of the long table, by row."""

    row: Cells
    machine: Cells
    time: Cells
    """Its own duration as written, or empty."""
    preferred: Cells
    """Whether it stands in the column of machines, and not only in one of alternatives."""


class Machines:
    """The shop's machines and groups."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self.names: tuple[str, ...] = ()
        self._tables = tables
        self._listed: dict[str, str] = {}  # this and the next two go by `spelling_key`
        self._groups: dict[str, dict[str, None]] = {}
        self._numbers: dict[str, int | None] = {}  # None for a machine without work
        self._alone: set[str] = set()

    def read(self, long: Table) -> Choices:
        further = [role for role in long.header if role.startswith("alternatives")]
        roles = ["machine", *further, *["alternative time"] * ("alternative time" in long.header)]
        cells = long["machine"]
        for role in roles[1:]:
            cells = cells + "\x1f" + long[role]
        codes = pd.factorize(cells)[0]
        distinct = long.taken(np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1)))
        self._alone = set(map(spelling_key, distinct["machine"]))
        for table in self._tables:
            self._read_list(table)
        found, total = [], 0
        for one, count in enumerate(np.bincount(codes).tolist()):
            found.append(self._choices(distinct, one, further))
            check_limit(total := total + count * len(found[-1]), MAX_PAIRS, "choice of machine")
        sizes = np.array(list(map(len, found)))
        names, times, preferred = np.array([one for row in found for one in row], object).T
        flat = distinct.pick(np.arange(len(sizes)).repeat(sizes), {"machine": names})
        machine = self._numbered(flat, np.bincount(codes).repeat(sizes))
        if sizes.max() == 1 and not any(times):  # the usual case, which needs no expansion
            return Choices(np.arange(len(codes)), machine[codes], times[codes], codes >= 0)
        row = np.arange(len(codes)).repeat(sizes[codes])
        at = (sizes.cumsum() - sizes)[codes][row] + np.arange(len(row)) - np.searchsorted(row, row)
        kept = ~pd.Index(row * len(self.names) + machine[at]).duplicated()
        at, row = at[kept], row[kept]
        return Choices(
            row, machine[at], _with_listed_times(long, row, times[at]), preferred[at].astype(bool)
        )

    def keep_only(self, machine: Cells) -> Cells:
        """Leave out the machines that have no work, and number the others anew."""
        kept, machine = np.unique(machine, return_inverse=True)
        numbers = {old: new for new, old in enumerate(kept.tolist())}
        self._numbers = {key: numbers.get(old) for key, old in self._numbers.items()}
        self.names = tuple(self.names[old] for old in numbers)
        return machine

    def in_rows(self, table: Table) -> list[list[int]]:
        """The machines of each row of another table. An empty cell stands for `EVERY_MACHINE`."""
        if "machine" not in table.columns:
            return [self._in_title(table.name)] * len(table.rows)
        codes, cells = pd.factorize(table["machine"])
        rows = np.unique(codes, return_index=True)[1]
        found = [self._in_cell(table, row, cell) for row, cell in zip(rows, cells, strict=True)]
        check_limit(sum(len(found[code]) for code in codes), MAX_PAIRS, "rule of a machine")
        return [found[code] for code in codes]

    def _in_title(self, title: str) -> list[int]:
        """A sheet may be one machine's or group's, such as `Changeovers Press`."""
        words = re.findall(r"[^\W_]+", title)
        spans = [words[at:] for at in range(1, len(words))] + [
            words[:at] for at in range(1, len(words))
        ]
        for key in (spelling_key(" ".join(span)) for span in sorted(spans, key=len, reverse=True)):
            if self._is_known(key) and not key.isdigit():
                numbers = (self._numbers[spelling_key(n)] for n in self._groups.get(key, [key]))
                return [number for number in numbers if number is not None]
        return [EVERY_MACHINE]

    def _in_cell(self, table: Table, row: int, cell: str) -> list[int]:
        if not self._is_known(spelling_key(cell)) and (
            is_blank(cell) or folded(cell) in CELLS["every"]
        ):
            return [EVERY_MACHINE]
        parts = self._parts(table, row, cell, together=True)
        names = [name for part, _ in parts for name in self._members(table, row, part)]
        for name in names:
            if spelling_key(name) not in self._numbers:
                table.ask(ASK["idle"], [row], name, about=name)
        numbers = dict.fromkeys(self._numbers.get(spelling_key(name)) for name in names)
        return [number for number in numbers if number is not None]

    def _is_known(self, key: str) -> bool:
        return key in self._listed or key in self._groups or key in self._numbers

    def _read_list(self, table: Table) -> None:
        """A row for each machine with its groups, or for each group with its machines."""
        groups = ROLE["group"].among(table.header)
        named = [h for h in ROLE["member"].among(table.header) if h not in groups] or groups
        uses = {h: len(self._alone & set(map(spelling_key, table.column(h)))) for h in table.header}
        unique = [h for h in named if len(set(table.column(h))) == len(table.rows)] or named
        table.columns["machine"] = max(unique, key=lambda heading: uses[heading])
        groups += [h for h in named if uses[h] and h not in unique]
        take(table, "count")
        groups = [heading for heading in dict.fromkeys(groups) if heading in table.spare()]
        table.columns.update({f"group {heading}": heading for heading in groups})
        counts = table["count"] if "count" in table.columns else np.full(len(table.rows), "")
        copies = table.parsed(counts, "number of machines", _count)
        for row, cell in enumerate(table["machine"]):
            own = [one for h in groups for one in re.split("[,;\n]", table.column(h)[row])]
            whole = not any(own) or (spelling_key(cell) in self._alone and not _LIST.search(cell))
            names = (
                []
                if is_blank(cell)
                else [cell]
                if whole
                else [n for n, _ in self._parts(table, row, cell, True)]
            )
            if copies[row] > 1 and len(names) == 1:
                own, names = [*own, cell], [f"{cell} {n + 1}" for n in range(copies[row])]
            for name in names:
                name = self._listed.setdefault(spelling_key(name), str(name))
                for group in (one for one in own if not is_blank(one.strip())):
                    self._groups.setdefault(spelling_key(group), {})[name] = None
            check_limit(len(self._listed), MAX_ROWS, "machine")
        done_with(table)

    def _choices(self, long: Table, row: int, further: list[str]) -> list[tuple[str, str, bool]]:
        def named(role: str) -> dict[str, str]:
            parts = self._parts(long, row, long[role][row], own_times=role != "machine")
            return {n: time for part, time in parts for n in self._members(long, row, part)}

        others: dict[str, str] = {}
        usual = long["alternative time"][row] if "alternative time" in long.header else ""
        for role in (role for role in further if not is_blank(long[role][row])):
            others |= {
                name: time or usual * (not is_blank(usual)) for name, time in named(role).items()
            }
        own = {} if others and is_blank(long["machine"][row]) else named("machine")
        keys = set(map(spelling_key, own))
        every = others if keys <= set(map(spelling_key, others)) else own | others
        return [(name, time, not own or spelling_key(name) in keys) for name, time in every.items()]

    def _members(self, table: Table, row: int, name: str) -> Sequence[str]:
        if (key := spelling_key(name)) in self._groups:
            return list(self._groups[key])
        if (self._listed or self.names) and not self._is_known(key):
            known = self.names or tuple(self._listed.values())
            alike = [one for one in known if re.sub(r"[\W_]*\d+$", "", spelling_key(one)) == key]
            slips = [g for g in list(self._groups)[:200] if g[3:] and OSA.distance(g, key) == 1]
            if alike := alike if alike[1:] else list(self._groups[slips[0]]) if slips else []:
                answer = table.ask(ASK["group"], [row], name, ", ".join(alike), about=name)
                return alike if answer == "yes" else [name]
            if self._listed and table.reading.layout_name == "plan" and not table.aside:
                table.ask(ASK["unlisted"], [row], name, about=name)
        return [name]

    def _parts(
        self, table: Table, row: int, cell: str, together: bool = False, own_times: bool = False
    ) -> list[Part]:
        """The names in a cell. With `together`, `Saw and Mill` is a list like any other."""
        if self._is_known(spelling_key(cell)) or cell[:1] in "=#" or isinstance(cell, NumberCell):
            return [(cell, "")]
        if not _QUOTED.sub("", cell):
            return [(name.replace('""', '"'), time) for name, time in _QUOTED.findall(cell)]
        text = re.sub("['\"]", "", cell[1:-1]) if cell[0] + cell[-1] in ("[]", "{}") else cell
        both = self._split(_TOGETHER, text)
        if both[1:] and self._belong_together(both):
            if not together:
                table.refuse(np.arange(row + 1) == row, _AT_ONCE, {row: cell})
            text = _TOGETHER.sub(",", text)
        parts = self._split(_LIST, text)
        doubtful = parts[0][0][0].isupper() and any(name[0].islower() for name, _ in parts)
        if not parts[1:]:
            parts, doubtful = self._split(_SLASH, text), True
        for separator in () if parts[1:] else ("/", " "):
            loose = self._split(re.compile(separator), text)
            if loose[1:] and all(self._is_met(name) for name, _ in loose):
                return loose
        if not parts[1:]:
            return parts if own_times or text is not cell else [(cell, "")]
        if doubtful and not self._belong_together(parts):
            return (
                parts
                if table.ask(ASK["several"], [row], cell, about=cell) == "any"
                else [(cell, "")]
            )
        return parts

    def _split(self, separator: re.Pattern[str], text: str) -> list[Part]:
        parts: list[Part] = []
        for piece in [one.strip() for one in separator.split(text) if one.strip()] or [text or "-"]:
            timed = not self._is_met(piece) and _OWN_TIME.fullmatch(piece[:200])
            time = timed and (timed[2] or timed[3])
            name, time = (
                (timed[1], time) if timed and time and values.numeric(time) else (piece, "")
            )
            if parts and name.isdigit() and not self._is_met(name):  # as in `Saw 1, 2`
                stem = parts[-1][0].rstrip("0123456789")
                name = stem + name if stem != parts[-1][0] else name
            parts.append((name, time))
        return parts

    def _is_met(self, name: str) -> bool:
        return (key := spelling_key(name)) in self._alone or self._is_known(key)

    def _belong_together(self, parts: list[Part]) -> bool:
        stems = {spelling_key(name).rstrip("0123456789") for name, _ in parts} - {""}
        return len(stems) < 2 or any(self._is_met(name) for name, _ in parts)

    def _numbered(self, flat: Table, uses: Cells) -> Cells:
        """Listed machines come first. A likely slip of the finger is asked."""
        listed = len(self._listed)
        rows = np.append(np.zeros(listed, int), np.arange(len(flat.rows)))
        flat = flat.pick(rows, {"machine": [*self._listed.values(), *flat["machine"]]})
        names, machine = values.numbered(flat, "machine")
        check_limit(len(names), MAX_ROWS, "machine")
        keys = [re.sub(r"(?<=[a-z])0+|(?<=[aou])e", "", spelling_key(name)) for name in names]
        marks = [re.findall(r"\d+|\b\w{1,2}\b|[A-Z]+\b", name) for name in names]
        counts, same = np.bincount(machine[listed:], uses, len(names)), np.arange(len(names))
        for one, name in list(enumerate(names))[listed:]:
            for usual, key in enumerate(keys[:200]):
                common = usual < listed or counts[usual] >= 2 * counts[one]
                slip = common and len(key) > 3 and marks[one] == marks[usual]
                if (usual < one and key == keys[one]) or (
                    slip and OSA.distance(key, keys[one]) == 1
                ):
                    answer = flat.ask(
                        ASK["spelling"], machine == one, name, names[usual], about=name
                    )
                    same[one] = same[usual] if answer == "same" else one
        self.names = names
        self._numbers = dict(zip(map(spelling_key, names), same.tolist(), strict=True))
        return np.asarray(same[machine[listed:]])


_AT_ONCE = (
    "{} names several machines at once, but an operation takes one. Part alternatives by commas"
)


def _count(cell: str) -> int:
    count = 1 if is_blank(cell) else values.real(cell)
    if count not in range(1, _MOST_COPIES + 1):
        raise CellError(f"is not a whole number from 1 to {_MOST_COPIES}")
    return int(count)


def _with_listed_times(long: Table, row: Cells, times: Cells) -> Cells:
    """With the times of a cell such as `30, 45`, beside one that names two machines."""
    sizes, cells = np.bincount(row), long["duration"]
    for one in np.flatnonzero(sizes > 1).tolist():
        own = re.split(r" *[;/|\n] *|, +", cells[one]) if not cells[one].isdigit() else ()
        if len(own) == sizes[one] and all(map(values.numeric, own)):
            times[np.searchsorted(row, one) :][: len(own)] = own
    return times
