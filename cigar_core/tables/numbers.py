"""Numbers as people write them, in any country."""

import re
from collections.abc import Iterable

from cigar_core.tables.limits import MAX_NUMBER

_PLAIN = re.compile(r"[-+]?(?:[0-9]++(?:[.,][0-9]*+)?|[.,][0-9]++)(?:[eE][-+]?[0-9]++)?")
_EITHER = re.compile(r"[-+]?[1-9][0-9]{0,2}([.,])[0-9]{3}")
_GROUPED = re.compile(
    r"[-+]?[1-9][0-9]{0,2}([., '’\u00a0\u202f\u2009])(?:[0-9]{2,3}\1){0,5}[0-9]{3}"
    r"(?:(?!\1)([.,])[0-9]+)?"
)
_CLOCK = re.compile(r"([0-9]{1,6}):([0-5][0-9])(?::([0-5]?[0-9](?:\.[0-9]+)?))?")
_AMOUNT = re.compile(r"([^a-z]++)([a-z]++)\.?\s*+")
_SIXTIETHS = re.compile(r"""([-+]?)([0-9]+)°\s*([0-9.,]+)['\u2032’]\s*(?:([0-9.,]+)["″”']{1,2})?""")
_MINUTES = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1 / 60),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 1.0),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours", "std"), 60.0),
}
_TO_ASCII = {ord("−"): ord("-")} | {wide: wide - 0xFEE0 for wide in range(0xFF0B, 0xFF1A)}
_CLOCK_NOTE = "Times such as 1:30 count as 90: minutes if they are h:mm, seconds if m:ss."
_OTHER_MARK = {".": ",", ",": "."}


class NumberCell(str):
    """The text of a cell that holds a true number: a point in it is a decimal point."""

    __slots__ = ()


class CellError(Exception):
    """A fault in a cell. The message completes a sentence about it, such as `is negative`."""


class Numbers:
    """Reads the numbers of one table, whose other cells settle what `1,250` means."""

    def __init__(self, cells: Iterable[str], separator: str, notes: list[str]) -> None:
        texts = {cell for cell in cells if not isinstance(cell, NumberCell)}
        marks = {_decimal_mark(text) for text in texts} - {""}
        doubtful = [match[1] for text in texts if (match := _EITHER.fullmatch(text))]
        self._notes = notes
        self._assumed = ""
        if len(marks) == 1:
            self._mark = marks.pop()
        elif marks:
            self._mark = ""
        elif separator != ";":
            self._mark = "."
            self._assumed = ","
        else:
            # Semicolons go with decimal commas, unless every number has three decimal places.
            self._mark = "." if doubtful.count(".") == len(texts - {"", "0"}) else ","
            self._assumed = _OTHER_MARK[self._mark]
            if self._mark in doubtful:
                notes.append(f"Numbers such as 1{self._mark}250 were read as decimals.")

    def real(self, text: str, *, small: bool = False) -> float:
        """The cell's number. With `small`, it is known to be under a thousand."""
        if not text:
            raise CellError("is missing")
        if not isinstance(text, NumberCell):
            text = self._plain(text.translate(_TO_ASCII).removeprefix("'"), small)
        value = float(text)
        if not abs(value) <= MAX_NUMBER:
            raise CellError(f"is larger than the limit of {MAX_NUMBER:,.0f}")
        return value

    def length(self, text: str) -> float:
        value = self.real(text)
        if value < 0:
            raise CellError("is negative")
        return abs(value)

    def duration(self, text: str) -> tuple[float, str]:
        """The amount, and its unit if the cell has one. Clock times come as minutes."""
        if clock := _CLOCK.fullmatch(text):
            if _CLOCK_NOTE not in self._notes:
                self._notes.append(_CLOCK_NOTE)
            return 60 * int(clock[1]) + int(clock[2]) + float(clock[3] or 0) / 60, "min"
        parts = _amounts(text.lower())
        if len(parts) == 1:
            return self.length(parts[0][0]), parts[0][1]
        if parts:
            return sum(in_minutes(self.length(amount), unit) for amount, unit in parts), "min"
        return self.length(text), ""

    def degrees(self, text: str, sides: str, limit: int) -> float:
        """A latitude or longitude. `sides` has the letters of its two signs: NS or EW."""
        side = next((s for s in sides if s in (text[:1].upper(), text[-1:].upper())), "")
        bare = text.upper().strip(side + " ")
        if parts := _SIXTIETHS.fullmatch(bare):
            whole, minutes, seconds = (self.real(p or "0", small=True) for p in parts.groups()[1:])
            if max(minutes, seconds) >= 60:
                raise CellError("has more than 59 minutes or seconds")
            value = (whole + minutes / 60 + seconds / 3600) * (-1 if parts[1] == "-" else 1)
        else:
            value = self.real(bare.rstrip("°º ") or text, small=True)
        if abs(value) > limit:
            raise CellError(f"is not between -{limit} and {limit} degrees")
        return -abs(value) if side == sides[1] else value

    def _plain(self, text: str, small: bool) -> str:
        if (either := _EITHER.fullmatch(text)) and not small and either[1] != self._mark:
            if not self._mark or either[1] == self._assumed:
                whole, decimal = text.replace(either[1], ""), text.replace(",", ".") + "0"
                raise CellError(f"could mean {whole} or {decimal}; write it in one of those ways")
            return text.replace(either[1], "")
        if _PLAIN.fullmatch(text):
            return text.replace(",", ".")
        if grouped := _GROUPED.fullmatch(text):
            return text.replace(grouped[1], "").replace(",", ".")
        if text.startswith("="):
            raise CellError("is a formula with no saved result; open the file and save it again")
        raise CellError("is not a number")


def in_minutes(amount: float, unit: str) -> float:
    return amount * _MINUTES[unit]


def plain_number(text: str) -> float | None:
    """The number in a cell without thousands separators, or None."""
    text = text.translate(_TO_ASCII)
    return float(text.replace(",", ".")) if _PLAIN.fullmatch(text) else None


def as_typed(text: str) -> str:
    """A cell typed into a table later. Its decimal mark says nothing about the other cells'."""
    is_decimal = _decimal_mark(text) and _PLAIN.fullmatch(text)
    return NumberCell(text.replace(",", ".")) if is_decimal else text


def looks_numeric(text: str) -> bool:
    return bool(_PLAIN.fullmatch(text) or _GROUPED.fullmatch(text))


def all_numeric(cells: list[str]) -> bool:
    return any(cells) and all(map(looks_numeric, filter(None, cells)))


def _amounts(text: str) -> list[tuple[str, str]]:
    """The parts of `1 h 30 min`; none unless the text is made of such parts."""
    parts, position = [], 0
    while (part := _AMOUNT.match(text, position)) and part[2] in _MINUTES:
        parts.append((part[1].strip(), part[2]))
        position = part.end()
    return parts if position == len(text) and len(parts) <= 3 else []


def _decimal_mark(text: str) -> str:
    """The decimal mark that this number gives away, if any."""
    if ("," not in text and "." not in text) or _EITHER.fullmatch(text):
        return ""
    if _PLAIN.fullmatch(text):
        return "," if "," in text else "."
    grouped = _GROUPED.fullmatch(text)
    return grouped[2] or _OTHER_MARK.get(grouped[1], "") if grouped else ""
