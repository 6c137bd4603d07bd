"""What the page asks about a shop: its goal and start, a rush order, and a machine's downtime."""

from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

import numpy as np

from cigar_core.domains.jobshop.calendar import Calendar
from cigar_core.domains.jobshop.conflicts import ImpossibleShopError, refuse_conflicts
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.domains.jobshop.time_words import TimeWords
from cigar_core.errors import CigarError
from cigar_core.output.wording import amount, printable
from cigar_core.planning.fields import require
from cigar_core.planning.forms import Field, WhatIf, start_field
from cigar_core.planning.problem import name_key
from cigar_core.tables.limits import MAX_NUMBER, MAX_PAIRS, MAX_ROWS

GOALS = {"lateness": "Least lateness", "makespan": "Earliest finish"}
LONGEST_NAME = 100
Time = datetime | float | None


def shop_options(shop: Shop) -> list[Field]:
    about = (
        "Least lateness adds up each order’s time past due, times its weight. Earliest finish "
        "ends the last order as soon as it can, whatever is due."
    )
    goal = Field("objective", "Goal", "choice", shop.goal, about, GOALS)
    return [goal] * (shop.due is not None) + [start_field(Calendar(shop).start)] * bool(shop.unit)


def what_ifs(plan: Schedule) -> list[WhatIf]:
    shop = plan.problem
    jobs, machines = ({n: n for n in names} for names in (shop.job_names, shop.machine_names))
    taken = set(map(name_key, shop.job_names))
    free = next(n for n in range(1, len(taken) + 2) if f"rush {n}" not in taken)
    copied = "The new order gets that order’s steps, machines and durations."
    weight = "Its lateness counts this many times. At first, twice the highest in the plan."
    ignored = "The goal of this plan is the earliest finish, so a due time does not hurry it."
    rush = [
        Field("name", "Its name", "text", f"Rush {free}"),
        Field("like", "Same steps as", "choice", shop.job_names[0], copied, jobs),
        _time_field(shop, "release", "Can start", 0),
        _time_field(shop, "due", "Due", plan.makespan / 4, ignored if shop.chosen_goal else None),
        Field("weight", "Weight", "number", 2 * float(shop.job_weight.max()) or 1.0, weight),
    ]
    down = [
        Field("machine", "Machine", "choice", plan.bottleneck, None, machines),
        _time_field(shop, "since", "From", 0),
        _time_field(shop, "until", "To", plan.makespan / 4),
    ]
    return [
        WhatIf("Add a rush order", rush, partial(with_rush_order, shop)),
        WhatIf("Take a machine down", down, partial(with_downtime, shop)),
    ]


def with_rush_order(
    shop: Shop, name: str | None, like: str, release: Time, due: Time, weight: float | None
) -> tuple[Shop, str]:
    """The shop with one more job, which has the steps of the job `like`, none of them fixed."""
    name, weight = printable(name or "").strip(), weight or 0
    require(0 < len(name) <= LONGEST_NAME, f"Give the order a name of 1 to {LONGEST_NAME} letters.")
    is_new = name_key(name) not in map(name_key, shop.job_names)
    require(is_new, f"There is already an order called “{name}”. Give this one another name.")
    require(0 < weight <= MAX_NUMBER, f"The weight must be above 0, and at most {MAX_NUMBER:,.0f}.")
    released, due_at = max(_time(shop, release, "Can start"), 0), _time(shop, due, "Due")
    require(due_at > released, "The order must be due after it can start.")
    count, steps = len(shop.job), np.flatnonzero(shop.job == shop.job_names.index(like))
    rows = np.append(np.arange(count), steps)
    require(len(rows) <= MAX_ROWS, f"A plan may have up to {MAX_ROWS:,} operations.")
    more: dict[str, Any] = {}
    if shop.alternatives is not None:
        copies = shop.alternatives[np.isin(shop.alternatives[:, 0], steps)]
        copies[:, 0] += count - steps[0]
        more["alternatives"] = np.concatenate([shop.alternatives, copies])
        require(len(more["alternatives"]) <= MAX_PAIRS, "The plan has too many alternatives.")
    if shop.fixed_start is not None:
        more["fixed_start"] = np.append(shop.fixed_start, np.full(len(steps), np.nan))
    if shop.other_cells:  # a customer or a drawing number is not the new order's
        cells = np.array(shop.other_cells, object).reshape(-1, count)
        blank = np.full((len(cells), len(steps)), "", object)
        more["other_cells"] = tuple(np.hstack([cells, blank]).flat)
    changed = replace(
        shop,
        job_names=(*shop.job_names, name),
        job=np.append(shop.job, np.full(len(steps), len(shop.job_names))),
        machine=shop.machine[rows],
        duration=shop.duration[rows],
        step_names=tuple(shop.step_names[row] for row in rows),
        release=np.append(shop.job_release, released),
        due=np.append(np.where(np.isinf(shop.job_due), np.nan, shop.job_due), due_at),
        weight=np.append(shop.job_weight, weight),
        family=None if shop.family is None else shop.family[rows],
        **more,
    )
    due_text = ("" if shop.start else "at ") + TimeWords(shop).moment(due_at)
    told = f"The rush order “{name}” has the steps of “{like}” and is due {due_text}"
    return _possible(changed), f"{told}, with a weight of {amount(weight)}."


def with_downtime(shop: Shop, machine: str, since: Time, until: Time) -> tuple[Shop, str]:
    span = np.array([_time(shop, since, "From"), _time(shop, until, "To")])
    require(span[1] > span[0], "“To” must be later than “From”.")
    require(span[1] > 0, "That downtime is over before the plan starts.")
    rows = [] if shop.downtime is None else shop.downtime.tolist()
    require(len(rows) < MAX_PAIRS, "The plan has too many downtimes.")
    downtime = np.array([*rows, [shop.machine_names.index(machine), *span]])
    told = " to ".join(TimeWords(shop).moments(span))
    return _possible(replace(shop, downtime=downtime)), f"“{machine}” is down from {told}."


def _possible(shop: Shop) -> Shop:
    try:
        refuse_conflicts(shop)
    except ImpossibleShopError as error:
        if error.downtime is None or shop.fixed_start is None:
            raise
        one = error.operations[:1]
        start = shop.fixed_start[one]
        span = np.append(start, Calendar(shop).ends(shop.machine[one], start, shop.duration[one]))
        raise CigarError(
            f"The machine cannot be down then: {shop.named(one[0])} is fixed on it from "
            f"{' to '.join(TimeWords(shop).moments(span))}. Choose other times, or take that "
            "fixed start out of your file."
        ) from error
    return shop


def _time_field(shop: Shop, name: str, label: str, time: float, about: str | None = None) -> Field:
    """A field for a time, which starts at a round value that is no earlier than `time`."""
    calendar, time = Calendar(shop), max(time, 0)
    if not calendar.start:
        label = f"{label} ({shop.unit} from the start)" if shop.unit else label
        return Field(name, label, "number", float(np.ceil(time)), about)
    hours = min(np.ceil(time * calendar.minutes / 60), 365 * 24)
    return Field(name, label, "moment", calendar.start + timedelta(hours=float(hours)), about)


def _time(shop: Shop, given: Time, label: str) -> float:
    if given is None:
        raise CigarError(f"Fill in “{label}”.")
    if isinstance(given, datetime):
        calendar = Calendar(shop)
        assert calendar.start
        given = (given - calendar.start) / timedelta(minutes=calendar.minutes)
    require(abs(given) <= MAX_NUMBER, f"“{label}” is too far from the plan’s start.")
    return float(given)
