"""Rules of a shop that no plan can keep."""

from collections.abc import Iterable

import numpy as np

from cigar_core.domains.jobshop.calendar import DAYS_BEHIND, Calendar
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.errors import CigarError


class ImpossibleShopError(CigarError):
    """A shop that cannot be planned. Its reader turns `operations` into the file's rows."""

    def __init__(self, cause: str, operations: Iterable[int] = (), downtime: int | None = None):
        super().__init__(f"{cause[0].upper()}{cause[1:]}.")
        self.cause, self.operations = cause, [int(operation) for operation in operations]
        self.downtime = downtime
        """The row of `Shop.downtime` that is in the way, if one is."""


def refuse_conflicts(shop: Shop) -> None:
    """Raise `ImpossibleShopError` for the first conflict that shows without a search."""
    calendar = Calendar(shop)
    _refuse_closed_machines(shop, calendar)
    if shop.fixed_start is not None:
        _refuse_clashes(shop, calendar)


def _refuse_closed_machines(shop: Shop, calendar: Calendar) -> None:
    pattern_of, patterns = calendar.patterns
    opens = np.array([len(hours) > 0 and hours[-1, 1] > 0 for hours in patterns])[pattern_of]
    operation, machine, duration = shop.modes
    usable = np.bincount(operation, opens[machine] | (duration == 0)) > 0
    if not usable.all():
        closed = shop.machine[usable.argmin()]
        cause = f"machine {shop.machine_names[closed]!r} has no shift after the plan's start"
        raise ImpossibleShopError(cause, np.flatnonzero(~usable & (shop.machine == closed)))


def _refuse_clashes(shop: Shop, calendar: Calendar) -> None:
    assert shop.fixed_start is not None
    start, fixed, rounding = shop.fixed_start, np.flatnonzero(shop.is_fixed), calendar.rounding
    end = np.full(len(start), np.nan)
    end[fixed] = calendar.ends(shop.machine[fixed], start[fixed], shop.duration[fixed])
    if shop.shifts is not None:
        long_ago = start * calendar.minutes < (1 - DAYS_BEHIND) * 24 * 60
        for one in np.flatnonzero(long_ago | np.isinf(end))[:1]:
            raise ImpossibleShopError(f"{shop.named(one)} is fixed outside the shifts", [one])
    fixed = fixed[shop.duration[fixed] > 0]
    fixed = fixed[np.lexsort((start[fixed], shop.machine[fixed]))]
    before, after = fixed[:-1], fixed[1:]
    machine = shop.machine[after]
    free = end[before] + shop.changeover(machine, before, after)
    for pair in np.flatnonzero(
        (shop.machine[before] == machine) & (start[after] < free - rounding)
    ):
        one, other = before[pair], after[pair]
        clash = "overlap" if start[other] < end[one] else "leave no time for the changeover"
        where = f"on machine {shop.machine_names[machine[pair]]!r}"
        cause = f"{shop.named(one)} and {shop.named(other)} are fixed so that they {clash} {where}"
        raise ImpossibleShopError(cause, [one, other])
    for row, (down, since, until) in enumerate(() if shop.downtime is None else shop.downtime):
        meets = np.minimum(end[fixed], until) - np.maximum(start[fixed], since) > rounding
        for one in fixed[meets & (shop.machine[fixed] == down)]:
            raise ImpossibleShopError(f"{shop.named(one)} is fixed in a downtime", [one], row)
    shortest = np.full(len(start), np.inf)
    np.minimum.at(shortest, shop.modes.operation, shop.modes.duration)
    ready, releases = 0.0, shop.job_release
    for one, position in enumerate(shop.positions().tolist()):
        release = releases[shop.job[one]]
        ready = ready if position else release or -np.inf
        if np.isnan(start[one]):
            ready = max(ready, 0) + shortest[one]
        elif start[one] >= ready - rounding:
            ready = end[one]
        else:
            earlier = "its job's earlier steps can end" if position else "its job is released"
            cause = f"{shop.named(one)} is fixed to start before {earlier}"
            raise ImpossibleShopError(cause, range(one - position, one + 1))
