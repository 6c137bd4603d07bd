"""A shop in a planner's words, to check that its file was understood."""

from collections.abc import Iterator

import numpy as np

from cigar_core.domains.jobshop.calendar import Calendar, open_time_until
from cigar_core.domains.jobshop.shop import MINUTES_A_DAY, Shop
from cigar_core.domains.jobshop.time_words import TimeWords
from cigar_core.numerics.problem import Floats
from cigar_core.output.wording import amount, counted, listed, number
from cigar_core.planning.kind import Summary
from cigar_core.tables.values import SIZES

MOST_STEPS = 12
MOST_MACHINES = 3
GOALS = {"lateness": "the least weighted lateness", "makespan": "the earliest finish"}


def shop_summary(shop: Shop, unit: str) -> Summary:
    unit, total = unit or shop.unit or "", float(shop.duration.sum())
    work = f"{number(total * SIZES.get(unit, 0) / 60)} hours" if unit else amount(total)
    times = f"Times are in {unit}." if unit else "Times are in the file's own unit."
    route = f"Job “{shop.job_names[0]}” goes: {_first_route(shop)}."
    words = TimeWords(shop)
    rules = *_job_rules(shop, words), *_machine_rules(shop, words)
    return Summary(" ".join([f"The work adds up to {work}.", times, route, *rules]))


def _first_route(shop: Shop) -> str:
    (operation, machine, _), steps = shop.modes, int((shop.job == 0).sum())
    visits = []
    for step in range(min(steps, MOST_STEPS)):
        able = [shop.machine_names[one] for one in machine[operation == step]]
        shown = able[:MOST_MACHINES] + ["…"] * (len(able) > MOST_MACHINES)
        visits.append(f"{' or '.join(shown)} ({amount(shop.duration[step])})")
    return " → ".join(visits + ["…"] * (steps > MOST_STEPS))


def _job_rules(shop: Shop, words: TimeWords) -> Iterator[str]:
    def between(times: Floats) -> str:
        first, last = words.moments(np.array([times.min(), times.max()]))
        return first if first == last else f"{first} to {last}"

    if shop.start:
        yield f"The plan starts on {words.moment(0)}, in {shop.start[:4]}."
    if len(due := shop.job_due[np.isfinite(shop.job_due)]):
        yield f"Due times, for {counted(len(due), 'job')}: {between(due)}."
        if overdue := int((due < 0).sum()):
            yield f"Already overdue at the start: {counted(overdue, 'job')}."
        yield f"The goal is {GOALS[shop.goal]}."
    if (weight := shop.job_weight).min() < weight.max():
        yield f"Weights go from {amount(weight.min())} to {amount(weight.max())}."
    if len(later := shop.job_release[shop.job_release > 0]):
        yield f"Later releases, for {counted(len(later), 'job')}: {between(later)}."
    if shop.fixed_start is not None and (fixed := int(shop.is_fixed.sum())):
        begun = int((shop.fixed_start < 0).sum())
        yield f"Fixed: {counted(fixed, 'operation')}{f', {begun:,} already begun' * (begun > 0)}."


def _machine_rules(shop: Shop, words: TimeWords) -> Iterator[str]:
    if shop.alternatives is not None:
        yield f"A choice of machines: {counted(len(set(shop.alternatives[:, 0])), 'operation')}."
    if shop.changeovers is not None:
        families, longest = len(shop.family_names or ()), words.span(shop.changeovers[:, 3].max())
        yield f"Changeovers between {families:,} families take up to {longest}."
    if shop.downtime is not None:
        down = [f"“{shop.machine_names[one]}”" for one in sorted({*map(int, shop.downtime[:, 0])})]
        stops = counted(len(shop.downtime), "stop")
        length = words.span(np.diff(shop.downtime[:, 1:]).sum())
        yield f"Downtime: {stops} of {listed(down, MOST_MACHINES)}, {length} in all."
    if shop.shifts is not None:
        calendar = Calendar(shop)
        week = np.array([0, 7 * MINUTES_A_DAY / calendar.minutes])
        open_time = [np.ptp(open_time_until(hours, week)) for hours in calendar.patterns[1]]
        hours = (amount(pick(open_time) * calendar.minutes / 60) for pick in (min, max))
        span = " to ".join(dict.fromkeys(hours))
        yield f"Shifts keep each machine open for {span} hours in the first seven days."
