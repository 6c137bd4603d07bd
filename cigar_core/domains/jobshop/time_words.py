"""A shop's times and durations as a planner says them."""

from datetime import date, datetime

import numpy as np

from cigar_core.domains.jobshop.calendar import Calendar
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.numerics.problem import Floats
from cigar_core.output.wording import amount, with_unit


class TimeWords:
    """Clock times if the shop has a start, and else numbers with their unit, if it has one."""

    def __init__(self, shop: Shop) -> None:
        self._calendar, self._unit = Calendar(shop), shop.unit or ""

    def moments(self, times: Floats) -> list[str]:
        if not (start := self._calendar.start):
            return [with_unit(time, self._unit) for time in times.tolist()]
        clock = self._calendar.clock(times)
        if self._unit != "seconds":
            clock = (clock + np.timedelta64(30, "s")).astype("datetime64[m]")
        days, day_of = np.unique(clock.astype("datetime64[D]"), return_inverse=True)
        named = [day_name(day, start) for day in days]
        hours = (text.partition("T")[2] for text in np.datetime_as_string(clock).tolist())
        return [f"{named[day]} {hour}" for day, hour in zip(day_of.tolist(), hours, strict=True)]

    def moment(self, time: float) -> str:
        return self.moments(np.array([time]))[0]

    def span(self, time: float) -> str:
        """A duration, such as `26 h 5 min`. It is not given in days, whose length is in doubt."""
        if self._unit not in ("minutes", "hours"):
            return with_unit(time, self._unit)
        if (minutes := time * self._calendar.minutes) < 59.5:
            return f"{amount(round(minutes, 1) or minutes)} min"
        hours, minutes = divmod(round(minutes), 60)
        return f"{hours:,} h" + f" {minutes} min" * bool(minutes)


def day_name(day: np.datetime64, start: datetime) -> str:
    """Such as `Mon 11 Jan`, with the year if that is not the plan's."""
    if not isinstance(when := day.item(), date):  # beyond the year 9999
        return str(day)
    return f"{when:%a} {when.day} {when:%b}" + f" {when.year}" * (when.year != start.year)
