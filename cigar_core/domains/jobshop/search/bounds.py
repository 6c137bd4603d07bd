"""Lower bounds on the lateness and the makespan of a shop."""

import math
from heapq import heappop, heappush

import numpy as np
import pandas as pd

from cigar_core.domains.jobshop.search.routing import Routing, Routings
from cigar_core.domains.jobshop.search.timing import Timing
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.numerics.compiled import kernel
from cigar_core.numerics.problem import Floats, Ints


def least_possible(shop: Shop, timing: Timing) -> tuple[float, float]:
    """The lateness that counts if each job is alone; a makespan that also counts all the work."""
    finish, routings = timing.ends_alone()[shop.is_last_step], Routings.of(shop)
    waiting = routings.duration * ~shop.is_fixed[routings.operation]
    by_work = _bound_by_work(routings._replace(duration=waiting))
    if (waiting % 1 == 0).all():
        by_work = float(math.ceil(by_work - 1e-9))
    late_by = np.maximum(finish - shop.job_due, 0)
    lateness = shop.job_weight @ late_by if shop.goal == "lateness" else 0
    return float(lateness), max(float(finish.max()), by_work)


def _bound_by_work(routings: Routings) -> float:
    """The longest job, a one-machine bound with preemption, or the load of a group of machines."""
    routing = routings.with_modes(routings.quickest())
    duration, ready, rest = routing.duration, routing.work_before(), routing.work_after()
    choices = np.bincount(routings.operation)
    tied = Routing(routing.job, routing.machine, duration * (choices == 1))
    arrivals = tied.queues(np.argsort(ready, kind="stable"))
    bound = _preemptive_bound(arrivals, routing.machine, ready, duration.copy(), rest)
    bound = max(float((ready + duration).max()), bound)
    if routings.has_choice:
        machines = np.split(routings.machine, np.cumsum(choices)[:-1])
        table = pd.DataFrame({"share": duration / choices, "ready": ready, "rest": rest})
        groups = table.groupby([np.sort(group).tobytes().hex() for group in machines])
        loads = groups["share"].sum() + groups["ready"].min() + groups["rest"].min()
        bound = max(bound, loads.max(), duration.sum() / (routings.machine.max() + 1))
    return float(bound)


@kernel
def _preemptive_bound(
    arrivals: Ints, machine: Ints, ready: Floats, left: Floats, rest: Floats
) -> float:
    """Jackson's schedule of each machine: always work on the operation with the longest rest."""
    bound = 0.0
    waiting = [(0.0, 0)][:0]
    for index, arrival in enumerate(arrivals):
        heappush(waiting, (-rest[arrival], arrival))
        time, interruption = ready[arrival], np.inf
        if index + 1 < len(arrivals) and machine[arrivals[index + 1]] == machine[arrival]:
            interruption = ready[arrivals[index + 1]]
        while waiting:
            operation = waiting[0][1]
            if time + left[operation] > interruption:
                left[operation] -= interruption - time
                break
            time += left[operation]
            bound = max(bound, time + rest[operation])
            heappop(waiting)
    return bound
