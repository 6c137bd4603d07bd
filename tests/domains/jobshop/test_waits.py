"""What late orders waited for and how loaded machines are, against a count of every minute."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from cigar_core.domains.jobshop.conflicts import ImpossibleShopError
from cigar_core.domains.jobshop.late_orders import LateOrders
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.domains.jobshop.time_words import TimeWords
from cigar_core.domains.jobshop.waits import PARTS, Waits, finish_alone
from cigar_core.planning.solving import Limits
from harness.plants import MONDAY, tiny_plant
from tests.planning.weeks import solve

# The saw works on A until 60, changes over until 90, is too short of time for B before its stop
# from 100 to 120, and is closed from 150 until 06:00 on Tuesday.
SAW = Shop(
    ("A", "B"), ("Saw",), np.array([0, 1]), np.array([0, 0]), np.array([60.0, 40]), ("1", "1"),
    release=np.array([0.0, 20]), due=np.array([50.0, 140]), weight=np.array([1.0, 2]),
    family_names=("red", "blue"), family=np.array([0, 1]), changeovers=np.array([[-1.0, 0, 1, 30]]),
    downtime=np.array([[0.0, 100, 120]]), start=MONDAY, unit="minutes",
    shifts=np.array([[-1.0, day, 360, 510] for day in range(5)]),
)  # fmt: skip
BY_HAND = Schedule(SAW, np.array([0.0, 120]))


@cache
def planned(seed):
    rng = np.random.default_rng(seed)
    while True:
        with suppress(ImpossibleShopError):  # some have no room before a fixed step
            return solve(tiny_plant(rng, jobs=6), Limits(evaluations=1, threads=1)).plan


def test_a_late_order_is_told_what_it_waited_for():
    BY_HAND.check(10 + 2 * 1310)
    assert BY_HAND.remarks() == [
        "2 of 2 orders are late. 1 of them could not be on time in any plan.",
        "“B” is 21 h 50 min late: due Mon 11 Jan 08:20, ends Tue 12 Jan 06:10, weight 2. It had "
        "2 h for 40 min of work. It waited 21 h 30 min through closed hours; 40 min for "
        "“Saw” behind “A”; 30 min for changeovers; 30 min because of downtime.",
        "“A” is 10 min late: due Mon 11 Jan 06:50, ends Mon 11 Jan 07:00. Its due time could "
        "never be met: with the plant to itself it would still be 10 min late. It had 50 min for "
        "1 h of work.",
        "The last job ends on Tue 12 Jan 06:10.",
        "The bottleneck is machine “Saw”, 93% busy.",
    ]
    assert BY_HAND.machine_load().iloc[0].tolist() == ["Saw", 2, 140, 100, 30, 10, 130 / 140]


def test_a_wait_that_nothing_forces_is_not_blamed_on_anything():
    shop = replace(SAW, shifts=None, downtime=None)
    parts = Waits(Schedule(shop, np.array([0.0, 120]))).by_job.loc[1]
    assert parts[parts > 0].to_dict() == {"work": 40, "queue": 40, "changeovers": 30, "other": 30}


def state(plan, machine, time):
    """What a machine is doing at a moment, and for which operation."""
    shop = plan.problem
    if not any(a <= time < b for a, b in plan.calendar.open_hours(machine)[250:900]):
        return "closed", None
    stops = [(a, b) for one, a, b in shop.downtime if one == machine]
    if any(a <= time < b for a, b in stops):
        return "downtime", None
    queue = [one for one in plan.queued if plan.machine[one] == machine]
    before = [one for one in queue if plan.end[one] <= time]
    if len(before) == len(queue):
        return "free", None
    one = queue[len(before)]
    if plan.start[one] <= time:
        return "busy", one
    if before and time < plan.end[before[-1]] + shop.changeover(machine, before[-1], one):
        return "changeovers", one
    if shop.is_fixed[one] or time < ready(plan, one):
        return "kept free", one
    return "too short" if any(time < b <= plan.start[one] for _, b in stops) else "free", one


def ready(plan, one):
    job = plan.problem.job
    return plan.end[one - 1] if one and job[one - 1] == job[one] else plan.problem.release[job[one]]


def minutes(since, until):
    return np.arange(max(since, 0), until) + 0.5


@pytest.mark.parametrize("seed", range(12))
def test_every_minute_of_an_order_is_put_down_to_its_cause(seed):
    plan = planned(seed)
    shop, waits = plan.problem, Waits(plan)
    causes = {"busy": "queue", "kept free": "queue", "too short": "downtime", "free": "other"}
    for job in range(len(shop.job_names)):
        counted, ahead = Counter(), Counter()
        for one in np.flatnonzero(shop.job == job):
            machine = plan.machine[one]
            for time in minutes(ready(plan, one), plan.start[one]):
                doing, other = state(plan, machine, time)
                cause = "fixed start" if shop.is_fixed[one] else causes.get(doing, doing)
                counted[cause] += 1
                if cause == "queue":
                    ahead[machine, shop.job[other]] += 1
            for time in minutes(plan.start[one], plan.end[one]):
                counted["closed" if state(plan, machine, time)[0] == "closed" else "work"] += 1
        assert waits.by_job.loc[job].tolist() == pytest.approx([counted[part] for part in PARTS])
        machine, longest, jobs = waits.longest_queue(job)
        behind = {other: time for (on, other), time in ahead.items() if on == machine}
        assert [behind[other] for other in jobs] == sorted(behind.values(), reverse=True)
        assert longest == pytest.approx(sum(behind.values()))


@pytest.mark.parametrize("seed", range(4))
def test_every_open_minute_of_a_machine_is_work_a_changeover_or_idle(seed):
    plan = planned(seed)
    for machine, row in plan.machine_load().iterrows():
        doing = Counter(state(plan, machine, time)[0] for time in minutes(0, plan.makespan))
        open_time = doing.total() - doing["closed"] - doing["downtime"]
        expected = [open_time, doing["busy"], doing["changeovers"]]
        assert row[["open", "busy", "changeovers"]].tolist() == pytest.approx(expected)
        assert row["load"] == pytest.approx(1 - row["idle"] / open_time)


@pytest.mark.parametrize("seed", range(40))
def test_the_parts_add_up_to_the_lateness_and_nothing_is_unexplained(seed):
    plan = planned(seed)
    figures = LateOrders(plan).figures
    parts = figures[list(PARTS)].sum(axis=1) - figures["allowed"]
    assert parts.tolist() == pytest.approx(plan.late_by[figures.index].tolist())
    assert len(figures) == (plan.finish > plan.problem.due).sum()
    assert not figures["other"].any()
    assert (finish_alone(plan) <= plan.finish).all()


@pytest.mark.parametrize("seed", range(12))
def test_an_order_alone_ends_when_the_solver_ends_it_in_an_empty_plant(seed):
    plan = planned(seed)
    shop = plan.problem
    job = next(j for j in range(6) if not shop.is_fixed[shop.job == j].any())
    steps = np.flatnonzero(shop.job == job)
    others = shop.alternatives[np.isin(shop.alternatives[:, 0], steps)] - [steps[0], 0, 0]
    alone = replace(
        shop, job_names=("J",), job=0 * steps, machine=shop.machine[steps], weight=None, due=None,
        duration=shop.duration[steps], step_names=tuple(map(str, steps)), fixed_start=None,
        alternatives=others if len(others) else None, release=shop.release[[job]], family=None,
        family_names=None, changeovers=None,
    )  # fmt: skip
    best = solve(alone, Limits(evaluations=2000, threads=1)).objective
    assert finish_alone(plan)[job] == pytest.approx(best)


@pytest.mark.parametrize(
    ("unit", "start", "time", "moment", "span"),
    [
        (None, None, 1234.5, "1,234.5", "1,234.5"),
        ("days", None, 1, "1 day", "1 day"),
        ("minutes", None, 59.7, "59.7 minutes", "1 h"),
        ("hours", MONDAY, 26.5, "Tue 12 Jan 08:30", "26 h 30 min"),
        ("minutes", MONDAY, 0.02, "Mon 11 Jan 06:00", "0.02 min"),
        ("seconds", MONDAY, 61, "Mon 11 Jan 06:01:01", "61 seconds"),
        ("days", MONDAY, 365, "Tue 11 Jan 2028 06:00", "365 days"),
    ],
)
def test_times_are_said_with_their_unit_or_by_the_clock(unit, start, time, moment, span):
    words = TimeWords(replace(SAW, unit=unit, start=start, shifts=None))
    assert (words.moment(time), words.span(time)) == (moment, span)
