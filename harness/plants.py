"""Random plants with machine groups, due times and changeovers, and their successive days."""

from dataclasses import replace
from datetime import date

import numpy as np
from numpy.random import Generator

from cigar_core.domains.jobshop.conflicts import ImpossibleShopError, refuse_conflicts
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.shop import EVERY_MACHINE, Shop

GROUPS = {
    "Saw": (2, 10, 40),
    "Lathe": (3, 20, 100),
    "Mill": (3, 20, 100),
    "Drill": (2, 10, 60),
    "Grinder": (2, 20, 70),
    "Oven": (1, 8, 30),
    "Bench": (2, 15, 65),
}
"""How many machines, and the least and most minutes of an operation. All jobs end at a bench."""
MACHINES = tuple(f"{name} {n + 1}" for name, (count, *_) in GROUPS.items() for n in range(count))
FAMILIES = ("F0", "F1", "F2", "F3")
CHANGEOVER = 25
MONDAY = "2027-01-11T06:00:00"
TWO_SHIFTS = np.array([[EVERY_MACHINE, day, 6 * 60, 22 * 60] for day in range(5)], np.float64)

Order = tuple[str, float, float, float, int, list[tuple[str, str, float]]]
"""Name, release, due, weight, family, and the name, group and duration of each step."""


def random_plant(orders: int, rng: Generator, minutes_apart: float = 22) -> Shop:
    """A plant that is always open. Orders arrive a little faster than it can finish them."""
    releases = rng.integers(0, 1 + round(minutes_apart * orders), orders)
    shop = _plant([_order(f"SO-{n}", int(at), rng) for n, at in enumerate(releases)])
    since = rng.integers(0, 25 * orders, 3)
    down = rng.choice(len(MACHINES), 3, replace=False), since, since + rng.integers(120, 240, 3)
    return replace(shop, downtime=np.column_stack(down).astype(np.float64))


def with_shifts(shop: Shop) -> Shop:
    """Open 16 hours on weekdays, with releases and due times stretched to match."""
    stretch = 7 * 24 / (5 * 16)
    return replace(
        shop, release=np.rint(shop.job_release * stretch), due=np.rint(shop.job_due * stretch),
        shifts=TWO_SHIFTS, start=MONDAY, unit="minutes",
    )  # fmt: skip


class BusyPlant:
    """A plant whose order book runs some days ahead, and changes from each day to the next."""

    DAY, ORDERS_A_DAY, DAYS_AHEAD = 480, 17, 4

    def __init__(self, rng: Generator) -> None:
        self._rng, self._made = rng, 0
        days = range(self.DAYS_AHEAD)
        self._orders = [one for day in days for one in self._arrivals(day, self.ORDERS_A_DAY)]
        self.today = _plant(self._orders)

    def work_a_day(self, plan: Schedule) -> None:
        """Done steps go and running ones are fixed. New orders come, two of them urgent, a tenth
        of the durations are revised, and one machine is to be down for two hours."""
        rng, operation, orders, running = self._rng, 0, [], {}
        for name, release, due, weight, family, steps in self._orders:
            left = []
            for step, group, duration in steps:
                start = plan.start[operation] - self.DAY
                if start < 0 < start + duration:
                    running[name, step] = start
                    left.append((step, MACHINES[plan.machine[operation]], duration))
                elif start >= 0:
                    factor = rng.uniform(0.8, 1.2) if rng.random() < 0.1 else 1
                    left.append((step, group, round(duration * factor)))
                operation += 1
            if left:
                times = max(release - self.DAY, 0), due - self.DAY
                orders.append((name, *times, weight, family, left))
        usual = self._arrivals(self.DAYS_AHEAD - 1, self.ORDERS_A_DAY - 2)
        self._orders = orders + usual + self._arrivals(0, 2)
        shop = _plant(self._orders)
        fixed = np.array([running.get(row[:2], np.nan) for row in shop.operations()])
        since = rng.integers(120, self.DAY)
        down = np.array([[rng.integers(len(MACHINES)), since, since + 120]], np.float64)
        self.today = replace(shop, fixed_start=fixed, downtime=down)

    def _arrivals(self, day: int, count: int) -> list[Order]:
        releases = self._rng.integers(day * self.DAY, (day + 1) * self.DAY, count)
        self._made += count
        return [_order(f"SO-{self._made - n}", int(at), self._rng) for n, at in enumerate(releases)]


def tiny_plant(rng: Generator, jobs: int = 4) -> Shop:
    """A plant of a dozen operations on four machines, with every rule in play."""
    while True:
        job = np.arange(jobs).repeat(rng.integers(2, 5, jobs))
        count = len(job)
        machines = rng.permuted(np.tile(np.arange(4), (count, 1)), axis=1)
        fixed = np.full(count, np.nan)
        fixed[0], fixed[rng.integers(1, count)] = -rng.integers(1, 15), rng.integers(150, 400)
        durations = rng.integers(20, 120, (count, 2)) * (rng.random((count, 1)) > 0.05)
        other = np.flatnonzero((rng.random(count) < 0.6) & np.isnan(fixed))
        pairs = [(a, b) for a in range(3) for b in range(3) if a != b]
        changeovers = [[m, *pair, rng.integers(15, 30)] for m in (-1, 0) for pair in pairs]
        tuesday = date(2027, 1, 12).toordinal()
        shifts = [[-1, day, *hours] for day in range(5) for hours in ((360, 600), (630, 840))]
        shifts += [[1, day, 420, 1000] for day in range(6)] + [[2, tuesday, 1320, 1800]]
        since = rng.integers(0, 400, 2)
        shop = Shop(
            tuple(f"J{n}" for n in range(jobs)), tuple("ABCD"), job, machines[:, 0],
            durations[:, 0] * 1.0, tuple(map(str, range(count))),
            np.column_stack([other, machines[other, 1], durations[other, 1]]) * 1.0,
            release=np.append(0.0, rng.integers(0, 120, jobs - 1)),
            due=rng.integers(150, 480, jobs) * 1.0, weight=rng.integers(1, 4, jobs) * 1.0,
            family_names=FAMILIES[:3], family=rng.integers(0, 3, count),
            changeovers=np.array(changeovers) * 1.0, fixed_start=fixed,
            downtime=np.column_stack([rng.integers(0, 4, 2), since, since + 60]) * 1.0,
            shifts=np.array(shifts) * 1.0, start=MONDAY, unit="minutes",
        )  # fmt: skip
        try:
            refuse_conflicts(shop)
        except ImpossibleShopError:
            continue
        if len(other):
            return shop


def _order(name: str, release: int, rng: Generator) -> Order:
    groups = [*rng.choice(list(GROUPS)[:-1], rng.integers(2, 6), replace=False).tolist(), "Bench"]
    durations = [int(rng.integers(*GROUPS[group][1:])) for group in groups]
    steps = [
        (str(10 * n + 10), *step) for n, step in enumerate(zip(groups, durations, strict=True))
    ]
    due = release + round(sum(durations) * rng.uniform(1.1, 2.2))
    return name, release, due, rng.choice([1, 1, 2, 4]), rng.integers(len(FAMILIES)), steps


def _plant(orders: list[Order]) -> Shop:
    names, release, due, weight, family, routes = zip(*orders, strict=True)
    job = np.arange(len(orders)).repeat(list(map(len, routes)))
    steps, groups, durations = zip(*(step for route in routes for step in route), strict=True)
    able = [[n for n, name in enumerate(MACHINES) if name.startswith(group)] for group in groups]
    others = [(n, machine, durations[n]) for n, one in enumerate(able) for machine in one[1:]]
    pairs = [(a, b) for a in range(len(FAMILIES)) for b in range(len(FAMILIES)) if a != b]
    return Shop(
        names, MACHINES, job, np.array([one[0] for one in able]), np.array(durations, np.float64),
        steps, np.array(others, np.float64), *np.array([release, due, weight], np.float64),
        family_names=FAMILIES, family=np.array(family)[job],
        changeovers=np.array([[EVERY_MACHINE, *pair, CHANGEOVER] for pair in pairs], np.float64),
    )  # fmt: skip
