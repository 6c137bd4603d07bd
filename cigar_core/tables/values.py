"""Names, numbers, times and distances as people write them, in any country."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from cigar_core.tables.limits import MAX_NUMBER
from cigar_core.tables.table import CellError, Cells, Table, listed
from cigar_core.tables.words import UNITS, WORDS, folded, heading_of, spelling_key

SIZES, _ASK = WORDS["sizes"], WORDS["ask"]
_PLAIN = re.compile(r"[-+]?(?:[0-9]++(?:[.,][0-9]*+)?|[.,][0-9]++)(?:[eE][-+]?[0-9]++)?")
_ALL_PLAIN = re.compile(r"(?:[0-9]{1,10}+(?:[.,](?![0-9]{3}\0)[0-9]++)?\0)++")
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,\s'’])(?:\d{2,3}\1){0,5}\d{3}(?:(?!\1)([.,])\d+)?")
_CLOCK = re.compile(r"(?:(\d{1,4}) days?,? )?(\d{1,6}):([0-5]\d)(?::([0-5]?\d(?:\.\d+)?))? ?h?")
_AMOUNT = re.compile(r"([-+]?[\d.,][\d.,' ]*+)([a-z]*+)\.?,? *+")
_SIXTIETHS = re.compile(r"(?i)\bhh?[.,:]mm\b")
_TO_ASCII = {ord("−"): ord("-")} | {wide: wide - 0xFEE0 for wide in range(0xFF0B, 0xFF1A)}
_ERROR = re.compile(r"#(N/?[AVD]|[A-Z¡¿/0]{3,12}[!?]|#+)|Err:\d+")


def is_blank(text: str) -> bool:
    return text.casefold() in ("", "-", "--", "–", "—", "?", "n/a", "tbd")


def present(text: str) -> str:
    """The text, if it is a value of any kind."""
    if is_blank(text):
        raise CellError("is only a placeholder" if text else "is missing")
    if _ERROR.fullmatch(text):
        raise CellError("is a spreadsheet error")
    return text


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
    names = pd.Series(list(map(str, cells)), dtype=object)
    while (before := names.groupby(names).cumcount()).any():
        names[before > 0] += [f" ({count + 1})" for count in before[before > 0]]
    return list(names)


def real(text: str, thousands: str = "", least: float = -MAX_NUMBER) -> float:
    """A cell's number. `thousands` has the marks that make 1250 of `1,250` or `1.250`."""
    plain = (text if text.isascii() else text.translate(_TO_ASCII)).removeprefix("'")
    if thousands and type(text) is str and _EITHER.fullmatch(plain) and plain[-4] in thousands:
        plain = plain[:-4] + plain[-3:]
    elif not _PLAIN.fullmatch(plain):
        if present(text).startswith("="):
            raise CellError("is a formula with no saved result; open the file and save it again")
        if not (grouped := _GROUPED.fullmatch(plain)):
            raise CellError("is not a number")
        plain = plain.replace(grouped[1], "")
    if abs(value := float(plain.replace(",", "."))) > MAX_NUMBER:
        raise CellError(f"is larger than the limit of {MAX_NUMBER:,.0f}")
    if value < least:
        raise CellError("is negative")
    return value + 0


def plain_number(text: str) -> float | None:
    """The number in a cell without thousands separators, or None."""
    text = text.translate(_TO_ASCII)
    return float(text.replace(",", ".")) if _PLAIN.fullmatch(text) else None


def numeric(text: str) -> bool:
    """Whether it is a number, a time or a distance."""
    known = _PLAIN.fullmatch(text.translate(_TO_ASCII)) or _GROUPED.fullmatch(text)
    return bool(known or _CLOCK.fullmatch(text) or _parts(text, "time") or _parts(text, "length"))


def thousands_marks(table: Table, cells: Iterable[str]) -> str:
    """Which of point and comma make 1250 of `1.250`: by the other cells, or by a question."""
    typed = " ".join(cell for cell in cells if type(cell) is str).translate(_TO_ASCII)
    numbers = re.findall(r"[0-9]++(?:[.,][0-9]++)*+(?:[eE][-+]?[0-9]++)?", typed)
    if not (doubtful := sorted(filter(_EITHER.fullmatch, numbers))):
        return ""
    shown = [re.findall("[.,]", number) for number in set(numbers) - set(doubtful)]
    decimal = {".,".strip(m[0]) if m[1:] and len(set(m)) == 1 else m[-1] for m in shown if m}
    if len(decimal) == 1:
        return ".,".strip(decimal.pop())
    # `1.125` beside `2` is a decimal. Beside `900` it may not be, nor `1.250` beside any such.
    whole = max((float(number) for number in numbers if number.isdigit()), default=0)
    thousands = ""
    for mark, key in (".", "point"), (",", "comma"):
        own = [number for number in doubtful if mark in number]
        odd = own and whole and (whole > 10 * max(map(real, own)) or "0" in [n[-1] for n in own])
        if own and (odd or decimal or (mark == ",") != (table.separator == ";")):
            rows = [at for at, row in enumerate(table.rows) if own[0] in " ".join(row)] or [0]
            thousands += mark * (table.ask(_ASK[key], rows, own[0]) == "thousands")
    return thousands


def time_unit(table: Table, heading: str) -> str:
    """The unit that a heading names, or the row of units under it."""
    return heading_of(heading).unit or heading_of(f"x ({table.units.get(heading, '')})").unit


def measured(table: Table, units: Mapping[str, Any], scale: str = "time") -> Cells:
    """Some roles' amounts, in one unit. `units` has each role's unit for numbers that lack one."""
    known, cells = UNITS[scale], [table[role] for role in units]
    codes, texts = pd.factorize(np.concatenate(cells))
    plain = _ALL_PLAIN.fullmatch(joined := "\0".join(texts.tolist()) + "\0")
    marks = "" if plain else thousands_marks(table, texts)

    def amount(text: str) -> tuple[float, float]:
        if ":" in text and (clock := _CLOCK.fullmatch(text)):
            days, hours, minutes, seconds = (float(part or 0) for part in clock.groups())
            return 1440 * days + 60 * hours + minutes + seconds / 60, 1 if clock[4] else -1
        parts = [(real(type(text)(n), marks, 0), size) for n, size in _parts(text, scale)]
        if len(parts) > 1:
            return sum(number * size for number, size in parts), 1
        return parts[0] if parts else (real(text, marks, 0), 0)

    def size_of(text: str) -> float:
        if text and (word := re.sub(r"^\W+|\W.*", "", folded(text))) not in known:
            raise CellError(f"is none of {', '.join(WORDS[scale])}")
        return SIZES[known[word]] if text else 0

    if plain:  # the usual case, for which a call for each cell would take most of the time
        values = np.array(joined.replace(",", ".").split("\0")[:-1], float)[codes]
        values, sizes = values.reshape(len(cells), -1), np.zeros((len(cells), len(table.rows)))
    else:
        values, sizes = np.stack([table.parsed(table[r], r, amount).T for r in units], axis=1)
    usual = np.empty_like(sizes)
    for at, unit in enumerate(units.values()):
        usual[at] = table.parsed(np.array(unit, object, ndmin=1), "unit", size_of)
    if (clocks := (sizes < 0) & (usual > 0) & (usual <= 1)).any():
        sizes[clocks] = 1 if table.ask(_ASK["clock"], clocks.any(axis=0)) == "hours" else 1 / 60
    sizes = np.where(sizes != 0, abs(sizes), usual) * (values > 0)
    if (bare := (sizes == 0) & (values > 0)).any() and sizes.any():
        (one, row), (other, below) = np.argwhere(sizes)[0], np.argwhere(bare)[0]
        question = _ASK["unit"] | {unit: f"they are {unit}" for unit in WORDS[scale]}
        sizes[bare] = SIZES[table.ask(question, [row, below], cells[one][row], cells[other][below])]
    if scale == "time" and table.reading.layout_name != "plan":  # a plan's numbers are our own
        hours = (sizes == SIZES["hours"]) | (sizes == 0)
        if _has_sixtieths(table, cells, values * hours):
            values = np.where(hours, values // 1 + (values % 1 * 100).round() / 60, values)
            sizes[hours & (values > 0)] = SIZES["hours"]
    found = [unit for unit in WORDS[scale] if (sizes == SIZES[unit]).any()]
    table.reading.unit = "".join(found) if len(found) < 2 else "minutes" if "h" in known else "km"
    if len(found) < 2:
        return np.asarray(values)
    if (days := sizes == SIZES["days"]).any():
        sizes[days] = 60 * int(table.ask(_ASK["day"], days.any(axis=0)))
    table.note(f"The units differ, and were turned into {table.reading.unit}.")
    table.refuse((values * sizes > MAX_NUMBER).any(axis=0), "the amount is too large")
    return np.asarray((values * sizes).round(9))


def _has_sixtieths(table: Table, cells: list[Cells], hours: Cells) -> bool:
    """Whether 1.30 is an hour and a half. It is a question where decimals would look otherwise."""
    parts = ((hours - np.floor(hours)) * 100).round(6)
    if not 0 < parts.max(initial=0) < 60 or (parts % 1).any():
        return False
    found, texts = set(parts[parts > 0].tolist()), np.stack(cells)[parts > 0]
    typed = any(re.search(r"[.,][1-4]0", text) for text in texts)
    rounded = not (parts % 5).any() and (typed or found & {15, 45} or found == {30})
    many = len(set(parts[hours > 1].tolist())) > 10
    said = "sixtieths" in table.reading.answers or any(map(_SIXTIETHS.search, _headings(table)))
    if not (rounded or many or said):
        return False
    first = np.argwhere(parts > 0)[0, 1]
    return table.ask(_ASK["sixtieths"], [first], texts[0]) == "minutes"


def _headings(table: Table) -> Iterable[str]:
    """Those of the file, which a long table has replaced by roles."""
    return (table.reading.table or table).header


def _parts(text: str, scale: str) -> list[tuple[str, float]]:
    """The numbers and the units' sizes in `1 h 30 min` or `1h30`; none for any other text."""
    if len(text) > 40 or text.replace(".", "").replace(",", "").isdigit():
        return []
    found, known = _AMOUNT.findall(plain := folded(text)), UNITS[scale]
    if len(found) == 2 and known.get(found[0][1]) == "hours":
        found[1] = found[1][0], found[1][1] or "min"
    whole = not _AMOUNT.sub("", plain) and all(word in known for _, word in found)
    return [(number.strip(), SIZES[known[word]]) for number, word in found if whole]
