"""Numbers and names as they appear in sentences."""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import groupby

WRITTEN_OUT = range(-12, 15)
"""The powers of ten at which a number's zeros can still be counted."""
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
MOST_SPANS = 8


def number(value: float, digits: int = 3) -> str:
    """As in 0.0000117, 43.2, 512.5 and 12,346: at least `digits` significant ones, and no "e"."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "infinity" if value > 0 else "minus infinity"
    power = Decimal(float(value)).adjusted()
    if power not in WRITTEN_OUT:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        return f"{float(mantissa):g} × 10{str(int(exponent)).translate(SUPERSCRIPTS)}"
    decimals = max(digits - 1 - power, 1 if power == 2 else 0)
    text = f"{value:z,.{decimals}f}"
    return text.rstrip("0").removesuffix(".") if decimals else text


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], most: int | None = None) -> str:
    """As in "A, B and C". Names beyond the first `most` are only counted."""
    if most and len(names) > most:
        names = [*names[:most], counted(len(names) - most, "other")]
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def amount(value: float) -> str:
    """A time or length with two decimals at most, or five significant digits below 100."""
    return f"{value:,.2f}".rstrip("0").rstrip(".") if abs(value) >= 100 else number(value, 5)


def with_unit(value: float, unit: str) -> str:
    """An `amount` with its unit, which may be empty."""
    text = amount(value)
    return f"{text} {unit.removesuffix('s') if text == '1' else unit}".strip()


def percent(share: float) -> str:
    return "under 0.1%" if 1e-12 < share < 0.001 else f"{share:.1%}"


def numbered(noun: str, numbers: Iterable[int]) -> str:
    """Such as `genes 0–3, 7, 9`."""
    ordered, spans = sorted(set(numbers)), []
    for _, neighbours in groupby(enumerate(ordered), lambda entry: entry[1] - entry[0]):
        run = [str(number) for _, number in neighbours]
        spans += [f"{run[0]}–{run[-1]}"] if len(run) > 2 else run
    more = " and more" if len(spans) > MOST_SPANS else ""
    return f"{noun}{'' if len(ordered) == 1 else 's'} {', '.join(spans[:MOST_SPANS])}{more}"


def generation_span(first: int, last: int) -> str:
    return f"generation {first}" if first == last else f"generations {first} to {last}"
