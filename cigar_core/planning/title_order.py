"""The order that titles such as "week 9.csv" and "orders 28.12.2026.xlsx" give their problems."""

import re
from collections.abc import Sequence
from datetime import date
from typing import TypeAlias

Position: TypeAlias = tuple[float, ...]
"""The year, or 0, and then the other numbers. A date is its year and its week in that year."""

WEEKS = 53
LATE_IN_YEAR = 40
"""Without a year, a week this far ahead of today's is last year's."""

_MONTH = re.compile(
    r"(?<![^\W\d_])(?:(jan(?:uary)?)|(feb(?:ruary)?)|(mar(?:ch)?)|(apr(?:il)?)|(may)|(june?)"
    r"|(july?)|(aug(?:ust)?)|(sep(?:t|tember)?)|(oct(?:ober)?)|(nov(?:ember)?)|(dec(?:ember)?))"
    r"(?![^\W\d_])"
)
EXTENSION = re.compile(rf"\.(?!{_MONTH.pattern})[a-z]{{3,4}}(?=,|$)")
"""A title is a file's name, followed by a comma and the sheet if one was chosen."""
_VERSION = re.compile(r"\(\d\d?\)|(?<![a-z])(v|rev) ?\d+")
_UNBROKEN_DATE = re.compile(
    r"(?<!\d)(?:(20\d\d)(0\d|1[0-2])(\d\d)|(\d\d)(\d\d)((?:20)?\d\d))(?!\d)"
)
_DATE = re.compile(r"(?<!\d)(\d{4}|\d\d?)[-_./ ](\d\d?)(?:[-_./ ](\d{4}|\d\d?))?(?!\d)")
_WEEK = re.compile(r"(?<![a-z])(week|wk|w|cw|kw)[-_. ]*\d")
_WORD = re.compile(r"[^\W\d_]+")


def positions(title: str, others: Sequence[str]) -> tuple[Position, list[Position | None]]:
    """The position of `title`, and of each of `others` that is numbered or dated alike."""
    name, *names = map(_simplified, (title, *others))
    if (series := _series(name)) is None:
        return (), [None] * len(others)
    members = list(dict.fromkeys([name, *(one for one in names if _series(one) == series)]))
    order = _date_order(members)
    found = {member: _position(member, order) for member in members}
    return found[name], [found.get(one) for one in names]


def a_year_earlier(position: Position, today: Position) -> Position | None:
    """`position` as last year's, if it is like week 52 to today's week 1."""
    if len(position) < 2 or len(today) < 2 or position[0] or today[0]:
        return None
    return (-1, *position[1:]) if today[1] + LATE_IN_YEAR < position[1] <= WEEKS else None


def names_a_time(title: str) -> bool:
    """True of "week 3" and "2026-03-09", but not of "plant 3"."""
    name = _simplified(title)
    return bool(_WEEK.search(name) or _MONTH.search(name) or _date_order([name]))


def words(title: str) -> list[str]:
    return _WORD.findall(_simplified(title))


def _simplified(title: str) -> str:
    name = _VERSION.sub(" ", EXTENSION.sub(" ", title.casefold()))
    return _UNBROKEN_DATE.sub(lambda match: "-".join(filter(None, match.groups())), name)


def _series(name: str) -> str | None:
    """The word before the first number or month, if there is such a number or month."""
    before, *rest = re.split(r"\d", _MONTH.sub("0", name), maxsplit=1)
    return "".join(_WORD.findall(before)[-1:]) if rest else None


def _date_order(names: list[str]) -> str:
    """The order of day, month and year that puts the dates in `names` closest together."""
    dates = [name for name in names if _DATE.search(name) and not _MONTH.search(name)]
    spans = {}
    for order in ("ymd", "dmy", "mdy", "dm", "md"):
        days = [day for name in dates if (day := _date(name, order))]
        if days:
            spans[order] = -len(days), max(days) - min(days)
    return min(spans, key=spans.__getitem__, default="")


def _date(name: str, order: str) -> date | None:
    match = _DATE.search(name)
    try:
        numbers = map(int, filter(None, match.groups() if match else ()))
        field = dict(zip(order, numbers, strict=True))
        return date(2000 + field.get("y", 0) % 100, field["m"], field["d"])
    except (ValueError, KeyError):
        return None


def _position(name: str, order: str) -> Position:
    if not (month := _MONTH.search(name)) and (day := _date(name, order)):
        year = day.year if "y" in order else 0
        return year, _week(day.month, day.day), *_numbers(_DATE.sub(" ", name, count=1))
    numbers = _numbers(name)
    year = next((number for number in numbers if 2000 <= number < 2100), 0)
    if month or len(numbers) > 1:
        numbers = [number for number in numbers if number != year or not year]
    else:
        year = 0
    if month:
        return year, _week(month.lastindex or 1, *numbers[:1]), *numbers[1:]
    return year, *numbers


def _week(month: int, day: int = 0) -> float:
    return ((month - 1) * 31 + day) / (12 * 31) * WEEKS


def _numbers(name: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", name)]
