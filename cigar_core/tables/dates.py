"""Dates, weekdays and times of day as people and spreadsheets write them."""

import re
from functools import lru_cache
from typing import NamedTuple

from cigar_core.tables.table import CellError
from cigar_core.tables.values import present
from cigar_core.tables.words import WORDS, folded, word_set

DAY = 1440
NO_DATE = "is not a date. Write it as 2027-01-31 or 2027-01-31 14:00"
WEEKS = [folded(week).split() for week in WORDS["dates"]["weekdays"]]
_MONTHS = [folded(year).split() for year in WORDS["dates"]["months"]]
_FILLER = word_set(WORDS["dates"]["filler"])
_HOUR = re.compile(
    r"(?:(\d) days?,? )?(\d\d?)(?: ?[:h.,u]? ?([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?)?"
    r" ?(?:([ap])\.? ?m?|uhr|uur|h|hrs?|hs)?"
)
_ENDS_IN_HOUR = re.compile(
    r"(.*?)(?:^|[ ,]+|(?<=\d)t)"
    r"(\d\d?(?::\d\d.*?|h\d\d|(?:\.\d\d)? ?(?:[ap]\.? ?m|uhr|h))|(?<=\d{4} )\d\d?\.\d\d)"
    r" ?(?:(z|utc|gmt)|[-+]\d\d:?\d\d)?"
)
_ISO = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?: ([01]\d|2[0-3]):([0-5]\d):([0-5]\d))?")
_PACKED = re.compile(r"(20\d\d)(0[1-9]|1[0-2])([0-3]\d)")


class Written(NamedTuple):
    """The parts of a date and time that a cell gives."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    minutes: float | None = None
    """After midnight."""
    weekday: int | None = None
    """From 0 for Monday, if there is no date."""
    either_way: bool = False
    """Whether day and month could be swapped, as in 03/04/2027."""
    in_utc: bool = False


def time_of_day(text: str) -> float:
    """Minutes after midnight, for `6:30`, `6.30`, `0630`, `6h30`, `6:30 am` or a day's fraction."""
    plain = WORDS["dates"]["hours"].get(plain := folded(present(text)), plain)
    if re.fullmatch(r"0[.,](?!00$|15$|30$|45$)\d+", plain):
        return round(float(plain.replace(",", ".")) * DAY)
    if re.fullmatch(r"\d\d?[.,](5|75)", plain):
        return float(plain.replace(",", ".")) * 60
    # A spreadsheet keeps 6.30 as 6.3.
    match = _HOUR.fullmatch(plain + "0" * bool(re.fullmatch(r"\d\d?[.,][0-4]", plain)))
    if not match or int(match[2]) > (12 if match[5] else 48 if ":" in plain else 24):
        raise CellError("is not a time of day. Write it as 14:30")
    days, hours, minutes, seconds = (
        float((n or "0").replace(",", ".")) for n in match.groups()[:4]
    )
    hours = hours % 12 + 12 * (match[5] == "p") if match[5] else hours
    return days * DAY + 60 * hours + minutes + round(seconds) / 60


def written(text: str) -> Written:
    """Raises `CellError` unless the text is a date, a weekday or an hour, or one with an hour."""
    if iso := _ISO.fullmatch(text) or _PACKED.fullmatch(text):
        year, month, day, *clock = (int(part) for part in iso.groups() if part)
        minutes = 60 * clock[0] + clock[1] + clock[2] / 60 if clock else None
        return Written(year, month, day, minutes)
    plain = " ".join(folded(present(text)[:80]).removeprefix("'").split())
    if re.fullmatch(r"\d+[-.,]\d+", text):  # a number, or hours such as 6-14
        raise CellError(NO_DATE)
    if timed := _ENDS_IN_HOUR.fullmatch(plain):
        return _date(timed[1])._replace(minutes=time_of_day(timed[2]), in_utc=bool(timed[3]))
    if (found := _date(plain)) == Written():
        raise CellError(NO_DATE)
    return found


def is_date(text: str) -> bool:
    try:
        return written(text).day is not None
    except CellError:
        return False


def weekday_in(week: list[str], word: str) -> int | None:
    """The one day of a language's week that the word names or abbreviates."""
    days = [n for n, name in enumerate(week) if name.startswith(word) or word == f"{name}s"]
    return days[0] if len(days) == 1 else WORDS["dates"]["short"].get(word)


@lru_cache(maxsize=4096)
def _date(text: str) -> Written:
    numbers = re.findall(r"[0-9]+", text)
    words = [word for word in re.findall("[a-z]+", text) if word not in _FILLER]
    months = [word for word in words if _month(word)][-1:] if 0 < len(numbers) < 3 else []
    for word in months:
        words.remove(word)
    days = [day for w in words for week in WEEKS if (day := weekday_in(week, w)) is not None]
    if (
        len(words) > bool(days)
        or len(numbers) > 3
        or any(len(n) in (3, 5) or n[5:] for n in numbers)
    ):
        raise CellError(NO_DATE)
    if not numbers:
        return Written(weekday=days[0] if days else None)
    if year_first := len(numbers[0]) == 4:
        numbers.append(numbers.pop(0))
    if months:
        numbers.insert(0 if year_first else 1, str(_month(months[0])))
    if len(numbers) < 2 + year_first or len(numbers[1]) == 4:
        raise CellError(NO_DATE)
    day, month, *rest = map(int, numbers)
    year = rest[0] + 2000 * (rest[0] < 100) if rest else None
    if year_first or month > 12:
        return Written(year, day, month)
    sure = months or day > 12 or day == month or re.search(r"\d\. ?\d", text)
    return Written(year, month, day, either_way=not sure)


def _month(word: str) -> int | None:
    found = {n for year in _MONTHS for n, name in enumerate(year, 1) if name.startswith(word)}
    return found.pop() if len(found) == 1 and len(word) > 2 else None
