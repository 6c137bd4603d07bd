"""What is different from an earlier problem, and what moved in the plan."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeAlias

import numpy as np
import pandas as pd

from cigar_core.problem import Ints
from cigar_core.solve.plans import Plan, Route, Schedule, problem_of, spelled_as_in
from cigar_core.solve.shop.repair import match_operations
from cigar_core.wording import counted, number

Row: TypeAlias = tuple[str, str, str, str]


@dataclass(frozen=True)
class Changes:
    summary: str
    rows: list[Row]
    since: str = ""
    """The earlier problem's title."""

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows, columns=["what", "change", "before", "now"], dtype="str")


def changes_since(earlier: Plan, plan: Plan, title: str = "") -> Changes:
    earlier = spelled_as_in(problem_of(plan), earlier)
    if isinstance(plan, Schedule):
        assert isinstance(earlier, Schedule)
        return replace(_of_schedules(earlier, plan), since=title)
    assert isinstance(earlier, Route)
    return replace(_of_routes(earlier, plan), since=title)


def amount(value: float) -> str:
    """A time or a length, as precisely as a planner cares about."""
    return f"{value:,.2f}".rstrip("0").rstrip(".") if abs(value) >= 100 else number(value, 5)


def _in_full(value: float) -> str:
    return np.format_float_positional(value, 12, fractional=False, trim="-")


def _of_schedules(earlier: Schedule, plan: Schedule) -> Changes:
    matches = match_operations(earlier.shop, plan.shop)
    rows = list(_turnover(earlier.shop.job_names, plan.shop.job_names, "job"))
    steps = list(_changed_steps(earlier, plan, matches))
    told = _told(rows, "job", counted(len(steps), "change") + " to steps" if steps else "")
    then, now = _finishes(earlier), _finishes(plan)
    kept = [job for job in now if job in then]
    moved = [
        (job, f"finishes {'later' if now[job] > then[job] else 'earlier'}", before, after)
        for job in kept
        if (before := amount(then[job])) != (after := amount(now[job]))
    ]
    later = sum(row[1] == "finishes later" for row in moved)
    return Changes(
        f"{told} Of the {counted(len(kept), 'job')} in both plans, {len(moved) - later:,} "
        f"will finish earlier and {later:,} later.",
        rows + steps + moved,
    )


def _changed_steps(earlier: Schedule, plan: Schedule, matches: Ints) -> Iterator[Row]:
    def steps(schedule: Schedule) -> list[tuple[str, str, str, float]]:
        shop = schedule.shop
        return [
            (shop.job_names[job], step, shop.machine_names[machine], float(duration))
            for job, step, machine, duration in zip(
                shop.job, shop.step_names, shop.machine, shop.duration, strict=True
            )
        ]

    then, now = steps(earlier), steps(plan)
    kept_jobs = set(earlier.shop.job_names) & set(plan.shop.job_names)
    for (job, step, machine, duration), match in zip(now, matches.tolist(), strict=True):
        what = f"{job}, step {step}"
        if match >= 0:
            *_, old_machine, old_duration = then[match]
            if machine != old_machine:
                yield what, "other machine", old_machine, machine
            if duration != old_duration:
                yield what, "other duration", _in_full(old_duration), _in_full(duration)
        elif job in kept_jobs:
            yield what, "new step", "", machine
    for gone in np.setdiff1d(np.arange(len(then)), matches):
        job, step, machine, _ = then[gone]
        if job in kept_jobs:
            yield f"{job}, step {step}", "step gone", machine, ""


def _finishes(schedule: Schedule) -> dict[str, float]:
    jobs = (schedule.shop.job_names[job] for job in schedule.shop.job)
    return dict(zip(jobs, schedule.end.tolist(), strict=True))


def _of_routes(earlier: Route, plan: Route) -> Changes:
    rows = list(_turnover(earlier.stops.names, plan.stops.names, "stop"))
    then, now = _places(earlier), _places(plan)
    moved = [(n, "other place", then[n], now[n]) for n in now if then.get(n, now[n]) != now[n]]
    other = f"{counted(len(moved), 'stop')} moved" if moved else _changed_distances(earlier, plan)
    told = _told(rows, "stop", other)
    kept = set(earlier.names) & set(plan.names)
    before, after = _neighbours(earlier, kept), _neighbours(plan, kept)
    rerouted = [
        (name, "other neighbours", " and ".join(before[name]), " and ".join(after[name]))
        for name in after
        if before[name] != after[name]
    ]
    return Changes(
        f"{told} Of the {counted(len(kept), 'stop')} in both tours, "
        f"{len(kept) - len(rerouted):,} kept the same neighbours.",
        rows + moved + rerouted,
    )


def _changed_distances(earlier: Route, plan: Route) -> str:
    then, now = earlier.stops, plan.stops
    if then.matrix is None or now.matrix is None:
        return ""
    _, old, new = np.intersect1d(then.names, now.names, return_indices=True)
    differs = then.matrix[np.ix_(old, old)] != now.matrix[np.ix_(new, new)]
    pairs = int(np.triu(differs | differs.T, 1).sum())
    return f"{counted(pairs, 'distance')} changed" if pairs else ""


def _places(route: Route) -> dict[str, str]:
    stops = route.stops
    if stops.matrix is not None or stops.points is None:
        return {}
    places = (f"{_in_full(x)}, {_in_full(y)}" for x, y in stops.points.tolist())
    return dict(zip(stops.names, places, strict=True))


def _neighbours(route: Route, among: set[str]) -> dict[str, list[str]]:
    names = [name for name in route.names if name in among]
    neighbours: dict[str, list[str]] = {name: [] for name in names}
    for one, other in pairwise(names + names[:1]):
        neighbours[one].append(other)
        neighbours[other].append(one)
    return {name: sorted(pair) for name, pair in neighbours.items()}


def _turnover(then: Sequence[str], now: Sequence[str], noun: str) -> Iterator[Row]:
    old, new = set(then), set(now)
    yield from ((name, f"new {noun}", "", "") for name in now if name not in old)
    yield from ((name, f"{noun} gone", "", "") for name in then if name not in new)


def _told(turnover: list[Row], noun: str, otherwise_changed: str) -> str:
    new = sum(row[1].startswith("new") for row in turnover)
    gone = len(turnover) - new
    parts = [
        counted(new, f"new {noun}") if new else "",
        f"{counted(gone, noun)} gone" if gone else "",
        otherwise_changed,
    ]
    return (", ".join(filter(None, parts)) or f"The {noun}s are the same") + "."
