"""The score of a plan: its goal, with a tie-break and a price on each change."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cigar_core.domains.jobshop.moved import earlier_places, longest_rising, match_operations
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.search.timing import Timing
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.numerics.compiled import kernel
from cigar_core.numerics.problem import Floats, Genome, Table

TIE_BREAK = 1e-8
"""What a unit of makespan counts for, beside a unit of lateness of the least important job."""
PRICES = {"lateness": 0.9, "makespan": 0.1}
"""Moving a hundredth of the earlier operations must gain this many hundredths of the goal."""
LEAST_LATENESS = 0.1
"""For those prices, every job counts as later than it is by this share of an operation."""
INFEASIBLE = 1e100
AIM_FIELDS = [
    ("due", "f8"),
    ("weight", "f8"),
    ("deadline", "f8"),
    ("home", "i4"),
    ("rank", "i4"),
    ("is_last", "?"),
]
"""A last step has its job's due time, and one before a fixed step has a deadline. `home` and `rank`
are the machine and the place in the plan to keep close to, or -1."""


class Scoring(NamedTuple):
    aims: Table
    makespan_weight: float
    least: float
    """Added to the goal, so that changes have a price even when nothing is late."""
    price: float
    """The share of the goal that each moved operation costs."""

    @classmethod
    def of(cls, shop: Shop, timing: Timing, earlier: Schedule | None = None) -> "Scoring":
        aims, last = np.zeros(len(shop.job), np.dtype(AIM_FIELDS, align=True)), shop.is_last_step
        aims["due"], aims["is_last"], aims["home"] = np.inf, last, -1
        promised = ~last & np.roll(shop.is_fixed, -1)
        aims["deadline"] = np.where(promised, timing.steps["release"][1:], timing.horizon)
        makespan_weight, least, price = 1.0, 0.0, 0.0
        if shop.goal == "lateness":
            weight = shop.job_weight
            aims["due"][last], aims["weight"][last] = shop.job_due, weight
            makespan_weight = TIE_BREAK * float(weight[weight > 0].min(initial=weight.max() or 1))
        if earlier:
            home, rank = earlier_places(earlier, shop, match_operations(earlier.problem, shop))
            mode = shop.mode_on(home)
            extra = len(shop.machine_names)
            stays = (rank >= 0) & (mode >= 0) & (timing.modes["machine"][mode] != extra)
            aims["home"], aims["rank"] = np.where(stays, home, -1), rank
            price = PRICES[shop.goal] / max(int(stays.sum()), 1)
            least = LEAST_LATENESS * float(aims["weight"].sum() * shop.duration.mean())
        return cls(aims, makespan_weight, least, price)


class Score(NamedTuple):
    total: float
    lateness: float
    makespan: float
    overrun: float
    """By how much it misses fixed starts and the end of the shifts."""
    at_home: NDArray[np.bool_]
    """The operations that have their earlier machine and place."""


@kernel
def score(timing: Timing, scoring: Scoring, genome: Genome, ends: Floats) -> Score:
    lateness, makespan, overrun = 0.0, -np.inf, 0.0
    for operation, aim in enumerate(scoring.aims):
        end = ends[operation]
        lateness += aim["weight"] * max(end - aim["due"], 0.0)
        makespan = max(makespan, end)
        if end > aim["deadline"] + timing.rounding:
            overrun += end - aim["deadline"]
    total = scoring.least + lateness + scoring.makespan_weight * makespan
    at_home = np.zeros(len(genome), np.bool_)
    if scoring.price:
        total += abs(total) * scoring.price * _count_moved(timing, scoring.aims, genome, at_home)
    return Score(
        INFEASIBLE * (1 + overrun) if overrun else total, lateness, makespan, overrun, at_home
    )


@kernel
def _count_moved(timing: Timing, aims: Table, genome: Genome, at_home: NDArray[np.bool_]) -> int:
    """Fill in `at_home`, and count the other operations that have a home."""
    places, moved = np.zeros(len(timing.spans) + 1, np.int64), 0
    for number in genome:
        mode = timing.modes[number]
        home = aims[mode["operation"]]["home"]
        moved += home >= 0
        places[home + 1] += home == mode["machine"]
    for machine in range(1, len(places)):
        places[machine] += places[machine - 1]
    queued, ranks = np.empty(places[-1], np.int64), np.empty(places[-1], np.int64)
    for number in genome:
        mode = timing.modes[number]
        aim = aims[mode["operation"]]
        if aim["home"] == mode["machine"]:
            place = places[aim["home"]]
            queued[place], ranks[place] = mode["operation"], aim["rank"]
            places[aim["home"]] = place + 1
    stays = longest_rising(ranks)
    for place in range(len(queued)):
        at_home[queued[place]] = stays[place]
        moved -= stays[place]
    return moved
