"""Checks a schedule against its shop's rules, in plain Python that the solver does not use."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import accumulate, pairwise
from typing import Any

from numpy.typing import NDArray

from cigar_core.domains.jobshop.shop import EVERY_MACHINE, Shop
from cigar_core.numerics.problem import Floats
from cigar_core.planning.plan import InvalidPlanError, check_objective

MINUTES = {"seconds": 1 / 60, "minutes": 1, "hours": 60, "days": 1440}
ROUNDING_MINUTES = 1e-6
LONGEST_DAYS = 4_100


def check_schedule(shop: Shop, decisions: Floats, claimed: float) -> None:
    """`decisions` are the starts, followed by the machines if the shop has alternatives."""
    count = len(shop.job)
    if decisions.shape != (count if shop.alternatives is None else 2 * count,):
        what = "start time" if shop.alternatives is None else "start time and machine"
        raise InvalidPlanError(f"The plan does not give one {what} for each operation.")
    plan = _Plan(shop, decisions[:count].tolist(), decisions[count:].tolist())
    for fault in plan.faults():
        raise InvalidPlanError(f"The plan {fault}.")
    plan.check_goal(claimed)


class _Plan:
    def __init__(self, shop: Shop, starts: list[float], machines: list[float]) -> None:
        self.shop, self.starts, self.ends = shop, starts, list(starts)
        self.machines = machines or shop.machine.tolist()
        self.jobs = shop.job.tolist()
        self.fixed = _listed(shop.fixed_start, math.nan, len(starts))
        timed = any(rule is not None for rule in (shop.shifts, shop.downtime, shop.fixed_start))
        self.rounding = ROUNDING_MINUTES / MINUTES[shop.unit or "minutes"] if timed else 0
        self.queues: dict[int, list[int]] = defaultdict(list)

    def faults(self) -> Iterator[str]:
        yield from self._operations()
        yield from self._job_order()
        yield from self._machine_order()
        yield from self._downtime()

    def check_goal(self, claimed: float) -> None:
        makespan = max(self.ends)
        if self.shop.goal == "makespan":
            check_objective("makespan", makespan, claimed)
            return
        finishes = dict(zip(self.jobs, self.ends, strict=True)).values()
        dues = _listed(self.shop.due, math.nan, len(finishes))
        weights = _listed(self.shop.weight, 1, len(finishes))
        late = [w * (end - due) for end, due, w in zip(finishes, dues, weights, strict=True)]
        lateness = math.fsum(value for value in late if value > 0)
        check_objective("lateness", lateness, claimed, 1e-11 * sum(weights) * abs(makespan))

    def _before(self, time: float, limit: float) -> bool:
        # Solvers add in another order, which may differ in the last digits.
        return time < limit - 1e-12 * abs(limit) - 2 * self.rounding

    def _operations(self) -> Iterator[str]:
        shop, named = self.shop, self.shop.named
        durations = dict(zip(enumerate(shop.machine.tolist()), shop.duration.tolist(), strict=True))
        durations |= {(one, on): time for one, on, time in _listed(shop.alternatives)}
        releases = _listed(shop.release, 0, len(shop.job_names))
        shifts = shop.shifts is not None and _Shifts(shop, self.rounding)
        for one, (start, machine) in enumerate(zip(self.starts, self.machines, strict=True)):
            fixed = not math.isnan(self.fixed[one])
            if fixed and start != self.fixed[one]:
                yield f"moves {named(one)} from its fixed start"
            if not fixed and not 0 <= start < math.inf:
                yield f"starts {named(one)} at {start}"
            if releases[self.jobs[one]] and self._before(start, releases[self.jobs[one]]):
                yield f"starts {named(one)} before its release"
            if (one, machine) not in durations:
                yield f"puts {named(one)} on a machine that cannot do it"
            if duration := durations[one, machine]:
                self.queues[int(machine)].append(one)
                self.ends[one] = start + duration
                if shifts:
                    opens, self.ends[one] = shifts.work(int(machine), start, duration)
                    if self.ends[one] == math.inf or (not fixed and self._before(start, opens)):
                        yield f"has {named(one)} outside its machine's shifts"

    def _job_order(self) -> Iterator[str]:
        for before, one in pairwise(range(len(self.jobs))):
            same_job = self.jobs[before] == self.jobs[one]
            if same_job and self._before(self.starts[one], self.ends[before]):
                yield f"starts {self.shop.named(one)} before its previous step ends"

    def _machine_order(self) -> Iterator[str]:
        shop = self.shop
        gaps = {tuple(row[:3]): row[3] for row in _listed(shop.changeovers)}
        families = _listed(shop.family, 0, len(self.jobs))
        for machine, queue in self.queues.items():
            queue.sort(key=lambda one: (self.starts[one], self.ends[one]))
            for before, one in pairwise(queue):
                pair = families[before], families[one]
                gap = gaps.get((machine, *pair), gaps.get((EVERY_MACHINE, *pair), 0))
                if self._before(self.starts[one], self.ends[before] + gap):
                    both = f"{shop.named(before)} and {shop.named(one)}"
                    overlap = self._before(self.starts[one], self.ends[before])
                    fault = "at the same time" if overlap else "without time for the changeover"
                    yield f"has {both} on machine {shop.machine_names[machine]!r} {fault}"

    def _downtime(self) -> Iterator[str]:
        stops = defaultdict(list)
        for machine, since, until in sorted(_listed(self.shop.downtime)):
            if until > since:
                stops[machine].append((since, until))
        for machine, spans in stops.items():
            latest = list(accumulate((until for _, until in spans), max))
            for one in self.queues[machine]:
                begun = bisect_left(
                    spans, True, key=lambda s: not self._before(s[0], self.ends[one])
                )
                if begun and self._before(self.starts[one], latest[begun - 1]):
                    yield f"has {self.shop.named(one)} on its machine during a downtime"


class _Shifts:
    """Follows work through the shifts, day by day."""

    def __init__(self, shop: Shop, rounding: float) -> None:
        self.start, self.rounding = datetime.fromisoformat(shop.start or ""), rounding
        self.minutes = MINUTES[shop.unit or ""]
        midnight = datetime.fromordinal(self.start.toordinal())
        self.late_start = (self.start - midnight) / timedelta(minutes=1)
        self.rows: dict[tuple[int, int], list[tuple[float, float]]] = defaultdict(list)
        for machine, day, opens, closes in sorted(_listed(shop.shifts)):
            self.rows[machine, day].append((opens, closes))
        self.own_week = {machine for machine, day in self.rows if day < 7}

    def work(self, machine: int, start: float, duration: float) -> tuple[float, float]:
        """When the work really begins, and when it ends."""
        first_day = math.floor((start * self.minutes + self.late_start) / 1440) - 1
        spans: list[tuple[float, float]] = []
        begins, time = math.inf, start
        for day in range(first_day, min(first_day, 0) + 2 * LONGEST_DAYS):
            spans = sorted(spans + self._on(machine, day))
            # A shift that begins tomorrow may have to wait for tomorrow's own.
            while spans and spans[0][0] < (day + 1) * 1440:
                opens, closes = ((edge - self.late_start) / self.minutes for edge in spans.pop(0))
                if closes > max(time, opens):
                    time = max(time, opens)
                    begins = min(begins, time)
                    if duration <= closes - time + self.rounding:
                        return begins, time + duration
                    duration, time = duration - (closes - time), closes
        return begins, math.inf

    def _on(self, machine: int, day: int) -> list[tuple[float, float]]:
        date = self.start.toordinal() + day
        weekday, plant = (date - 1) % 7, self.rows.get((EVERY_MACHINE, date))
        if (machine, date) in self.rows:
            hours = self.rows[machine, date]
        elif plant and (machine not in self.own_week or all(a == b for a, b in plant)):
            hours = plant
        else:
            week = machine if machine in self.own_week else EVERY_MACHINE
            hours = self.rows.get((week, weekday), [])
        return [(day * 1440 + opens, day * 1440 + closes) for opens, closes in hours]


def _listed(values: NDArray[Any] | None, default: float = 0, count: int = 0) -> list[Any]:
    return [default] * count if values is None else list(values.tolist())
