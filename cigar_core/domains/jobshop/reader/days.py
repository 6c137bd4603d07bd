"""The days of a shift: weekdays, dates, and lists and ranges of them."""

import re

import numpy as np
import pandas as pd

from cigar_core.domains.jobshop.reader.words import ASK, CELLS
from cigar_core.tables.dates import WEEKS, is_date, weekday_in, written
from cigar_core.tables.limits import FIRST_YEAR, LAST_YEAR
from cigar_core.tables.table import CellError, Cells, Table
from cigar_core.tables.timeline import Timeline
from cigar_core.tables.values import present
from cigar_core.tables.words import folded

LONGEST_RANGE = 3_660  # days
_NAMED = {"daily": range(7), "weekdays": range(5), "weekend": range(5, 7)}
_THROUGH = "|".join(map(re.escape, sorted(CELLS["through"])))
_RANGE = re.compile(rf" - |\.\.+| ?[–—] ?| (?:{_THROUGH}) |(?<=[./]\d{{4}})-|(?<=\.)-")
_NO_DAY = "is no weekday or date. Write it as Mon-Fri or 2027-01-31"


def days_in(table: Table, cells: Cells, timeline: Timeline) -> list[list[int]]:
    """For each cell, weekdays from 0 for Monday, or the ordinals of dates."""
    codes, texts = pd.factorize(cells)
    words = {
        word
        for text in texts
        if not re.search(r"\d", text) and not _named(text)
        for word in _words(text)
    }
    week = max(WEEKS, key=lambda week: sum(weekday_in(week, word) is not None for word in words))
    found: list[list[int]] = []

    def read(text: str) -> int:
        rows = np.flatnonzero(codes == len(found))[:1]
        days = _named(present(text)) or _dates(text, table, rows, timeline)
        found.append(days or _weekdays(text, week, table, rows))
        return 0

    table.parsed(cells, "day", read)
    return [found[code] for code in codes]


def _named(text: str) -> list[int]:
    return [day for name, days in _NAMED.items() if folded(text) in CELLS[name] for day in days]


def _words(text: str) -> list[str]:
    words = re.findall(
        r"[a-z]+|\d+|-", re.sub("[–—]", "-", folded(text[:200]).replace("-feira", ""))
    )
    return ["-" if w in CELLS["through"] else w for w in words if w not in CELLS["joining"]]


def _dates(text: str, table: Table, rows: Cells, timeline: Timeline) -> list[int]:
    """Empty if the text holds no dates."""
    if re.fullmatch(r"[0-7]( ?[-,] ?[0-7])*", text):
        return []
    days: list[int] = []
    for part in [text] if is_date(text) else re.split("[,;\n]", text[:2000]):
        ends = [part] if is_date(part) else _RANGE.split(folded(part), 1)
        if not all(map(is_date, ends)):
            return []
        dates = [timeline.day(written(end), table, rows, end) for end in ends]
        first, last = dates[0].toordinal(), dates[-1].toordinal()
        if not (
            0 <= last - first <= LONGEST_RANGE
            and FIRST_YEAR < dates[0].year <= dates[-1].year < LAST_YEAR
        ):
            raise CellError("is too far off, or ends before it begins")
        days += range(first, last + 1)
    return days


def _weekdays(text: str, week: list[str], table: Table, rows: Cells) -> list[int]:
    days: list[int] = []
    through = False
    for word in _words(text):
        if word == "-":
            through = bool(days)
            continue
        if word in "01234567" and len(word) == 1:
            day: int | None = (int(word) - int(table.ask(ASK["weekday"], rows))) % 7
        else:
            known = (weekday_in(one, word) for one in (week, *WEEKS * bool(word[2:])))
            day = next((one for one in known if one is not None), None)
        if day is None:
            raise CellError(_NO_DAY)
        days += [(days[-1] + n + 1) % 7 for n in range((day - days[-1]) % 7)] if through else [day]
        through = False
    if through or not days:
        raise CellError(_NO_DAY)
    return days
