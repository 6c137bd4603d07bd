"""Times in a file, as numbers in one unit from the plan's start."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cigar_core.numerics.problem import Floats
from cigar_core.tables import values
from cigar_core.tables.dates import DAY, NO_DATE, Written, is_date, written
from cigar_core.tables.limits import FIRST_YEAR, LAST_YEAR, MAX_NUMBER
from cigar_core.tables.table import CellError, Cells, DateCell, StartNeededError, Table, quoted
from cigar_core.tables.values import SIZES, is_blank
from cigar_core.tables.words import WORDS

_ASK = WORDS["ask"]
_SERIAL_ZERO, _SERIALS = datetime(1899, 12, 30), (40_000, 60_000)  # days: the years 2009 to 2064
_SLASHED = re.compile(r"(?<![\d/-])(\d\d?)([-/])(\d\d?)\2(?:20)?\d\d(?![\d/-])")


class Timeline:
    """The plan's start and unit. It asks for each when a cell first needs it."""

    def __init__(self, table: Table) -> None:
        self._table, self._reading = table, table.reading
        self.start: datetime | None = None
        self.needs_start = False
        self._zero = 0.0  # the start, where the file counts in numbers

    @property
    def unit(self) -> str:
        if not self._reading.unit:
            choices = {unit: f"they are {unit}" for unit in WORDS["time"]}
            question = _ASK["durations"] | choices | {"key": "unit"}
            self._reading.unit = self._table.ask(question, slice(3))
        return self._reading.unit

    @property
    def second(self) -> float:
        """In the plan's unit, where there is one. Dates are exact to a second."""
        return 1 / 60 / SIZES[self._reading.unit] if self._reading.unit else 1e-9

    def start_at(self, text: str) -> None:
        """A date, with or without an hour; or a time on the scale of the file's numbers."""
        try:
            if not is_date(text) and values.plain_number(text) is not None:
                self._zero = values.real(text)
            elif (parts := written(text)).year is None:
                raise CellError(NO_DATE)
            else:
                day = self.day(parts, self._table, [], text)
                self.start = _midnight(day) + timedelta(seconds=round(60 * (parts.minutes or 0)))
                if not FIRST_YEAR <= self.start.year <= LAST_YEAR:
                    raise CellError(f"is not in the years {FIRST_YEAR} to {LAST_YEAR}")
        except (CellError, OverflowError) as error:
            cause = error if isinstance(error, CellError) else NO_DATE
            raise StartNeededError(f"The plan's start {quoted(text)} {cause}.") from None

    def start_later(self, by: float) -> None:
        if self.start:
            self.start += timedelta(seconds=round(by * SIZES[self.unit] * 60))
        else:
            self._zero += by

    def require_start(self, cause: str) -> datetime:
        self.needs_start = True
        if not self.start:
            raise StartNeededError(
                f"{cause}, so the plan needs a start, such as 2027-01-11 06:00. Give it as the "
                'start (--start), or in the file beside a cell that says "Plan start".'
            )
        return self.start

    def amounts(self, table: Table, cells: Cells, what: str, unit: str) -> Floats:
        """Lengths of time, in the plan's unit. `unit` is that of their heading, if it has one."""
        own = self._reading.unit
        found = values.measured(table.pick(slice(None), {what: cells}), {what: unit or own})[0]
        unit, self._reading.unit = self._reading.unit, own
        if not unit or unit == self.unit:
            return np.asarray(found)
        sizes = dict(SIZES)
        if "days" in (unit, self.unit) and not self.start:
            sizes["days"] = 60 * int(table.ask(_ASK["day"], found > 0))
        found = (found * sizes[unit] / sizes[self.unit]).round(9)
        table.refuse(found > MAX_NUMBER, f"the {what} is too large")
        return np.asarray(found)

    def times(self, table: Table, cells: Cells, what: str, unit: str, ends: Any = False) -> Floats:
        """Points in time, NaN for an empty cell. With `ends`, a date means the end of its day."""
        codes, texts = pd.factorize(cells)
        rows = np.unique(codes, return_index=True)[1]
        table, texts = table.pick(rows, {}), self._with_serial_dates(table, rows, texts, unit)
        found, filled = np.full(len(texts), np.nan), ~np.fromiter(map(is_blank, texts), bool)
        counted = np.fromiter(map(_is_amount, texts), bool, len(texts))
        hours = np.array([":" in text for text in texts], bool) & counted
        if hours.any() and (
            self.start or table.ask(_ASK["hour"], hours, texts[hours][0]) == "clock"
        ):
            table.note(f"A {what} with an hour and no date is on the plan's first day.")
            counted &= ~hours
        if counted.any():
            signs = np.array([-1 if text[0] in "-−" else 1 for text in texts[counted]])
            bare = np.array([type(text)(text.lstrip("-−")) for text in texts[counted]], object)
            amounts = self.amounts(table.pick(counted, {}), bare, what, unit)
            found[counted] = signs * amounts - self._zero
        if not (dated := filled & ~counted).any():
            return found[codes]
        seconds, whole_day = np.zeros((2, len(texts)))
        picked = table.pick(dated, {})
        seconds[dated], whole_day[dated] = self._seconds(picked, texts[dated], what).T
        if ends is True and (dated & (whole_day == 0) & ~np.isnan(seconds)).any():
            bare = np.array([isinstance(text, DateCell) for text in texts]) & (whole_day > 0)
            if bare.any() and table.ask(_ASK["due-date"], bare, texts[bare][0]) == "begins":
                whole_day[bare] = 0
        size, dated = 60 * SIZES[self.unit], dated[codes]
        ended = seconds[codes] + whole_day[codes] * ends * 60 * DAY
        return np.where(dated, ended / size, found[codes])

    def day(self, parts: Written, table: Table, rows: Any, text: str) -> date:
        """Without a year, the nearest such date; for a weekday, the first from the plan's start."""
        if parts.in_utc:
            table.ask(_ASK["zone"], rows, text)
        month, day = parts.month or 0, parts.day or 0
        if parts.either_way:
            order = self._date_order or table.ask(_ASK["dates"], rows, text)
            month, day = (day, month) if order == "month-first" else (month, day)
        years, today = [parts.year or 0], date.min
        if parts.year is None:
            today = self.require_start(f"{table.where(rows)} has the time {quoted(text)}").date()
            years = [today.year - 1, today.year, today.year + 1]
        if parts.day is None:
            weekday = today.weekday() if parts.weekday is None else parts.weekday
            return today + timedelta((weekday - today.weekday()) % 7)
        dates = []
        for year in years:
            with suppress(ValueError):
                dates.append(date(year, month, day))
        if not dates:
            raise CellError("is no day of the calendar")
        return min(dates, key=lambda one: abs(one - today))

    def _seconds(self, table: Table, texts: Cells, what: str) -> Cells:
        """For each date, the seconds since the start, and whether it stands for a whole day."""
        rows = {text: [row] for row, text in enumerate(texts)}
        # Databases write a date without an hour in this way.
        no_hours = all(re.search(r"\b00:00:00(\.0+)?$|12:00:00 AM$", text) for text in texts)

        def parse(text: str) -> tuple[float, bool]:
            parts = written(text)
            day = self.day(parts, table, rows[text], text)
            start = self.start if self.needs_start else None
            start = start or self.require_start(f"{table.where(rows[text])} has a date")
            if day.year > LAST_YEAR:  # such as 9999-12-31, for none
                return np.nan, False
            if day.year < start.year - 10:
                raise CellError("lies more than ten years before the plan's start")
            seconds = (_midnight(day) - start).total_seconds() + round(60 * (parts.minutes or 0))
            return seconds, no_hours or parts.minutes is None

        return table.parsed(texts, what, parse)

    def _with_serial_dates(self, table: Table, rows: Cells, texts: Cells, unit: str) -> Cells:
        """A date that has lost its format is a number of days, such as 46398."""
        numbers = [values.plain_number(text) for text in texts[:999] if not is_date(text)]
        days = [number for number in numbers if number is not None]
        if unit or not days or not _SERIALS[0] < max(days) < min(min(days) + 400, _SERIALS[1]):
            return texts
        first = next(at for at, text in enumerate(texts) if values.plain_number(text) == days[0])
        if table.ask(_ASK["serial"], [rows[first]], texts[first]) == "numbers":
            return texts
        return np.array(list(map(_from_serial, texts)), object)

    @cached_property
    def _date_order(self) -> str:
        """As the file's other dates show it, such as 25/01/2027. Empty if they do not."""
        grids = (self._table.rows, self._table.above, *(one.rows for one in self._table.others))
        cells = {cell for grid in grids for cell in grid.flat} | {self._reading.start}
        pairs = {(int(a), int(b)) for a, _, b in _SLASHED.findall("\n".join(cells))}
        orders = {"day-first" for day, month in pairs if month <= 12 < day <= 31}
        orders |= {"month-first" for month, day in pairs if month <= 12 < day <= 31}
        return orders.pop() if len(orders) == 1 else ""


def _midnight(day: date) -> datetime:
    return datetime(day.year, day.month, day.day)


def _is_amount(text: str) -> bool:
    if text[4:5] == "-" or not text:
        return False
    return values.numeric(text.lstrip("-−")) and not (
        len(text) == 8 and text.isdigit() and is_date(text)
    )


def _from_serial(text: str) -> str:
    days = values.plain_number(text) or 0
    if not _SERIALS[0] - 400 < days < _SERIALS[1]:
        return text
    return str(_SERIAL_ZERO + timedelta(seconds=round(days * DAY * 60))).removesuffix(" 00:00:00")
