"""Dispatching rules, and a lower bound on the makespan."""

from heapq import heappop, heappush

import numpy as np

from cigar_core.domains.jobshop.search.routing import Routing
from cigar_core.numerics.compiled import kernel
from cigar_core.numerics.problem import Floats, Genome, Ints


def lower_bound(routing: Routing) -> float:
    """The longest job, or the largest one-machine bound with preemption."""
    duration, ready, rest = routing.duration, routing.work_before(), routing.work_after()
    arrivals = routing.queues(np.argsort(ready, kind="stable"))
    machines = _preemptive_bound(arrivals, routing.machine, ready, duration.copy(), rest)
    # Only sums and differences of durations occur, so whole durations give a whole bound.
    return max(float((ready + duration).max()), machines)


@kernel
def dispatch(job: Ints, machine: Ints, duration: Floats, priority: Floats) -> Genome:
    """The order in which free machines take their waiting operation of the highest priority.

    An event is an operation that arrives or, numbered after those, a machine that is free.
    """
    count = len(job)
    order, placed = np.empty(count, np.int16), 0
    events = [(0.0, first) for first in range(count) if first == 0 or job[first] != job[first - 1]]
    queues = [events[:0] for _ in range(count)]
    busy = np.zeros(count, np.bool_)
    while events:
        time, operation = heappop(events)
        if operation >= count:
            station = operation - count
            busy[station] = len(queues[station]) > 0
            if not busy[station]:
                continue
            operation = heappop(queues[station])[1]
            heappush(events, (time + duration[operation], count + station))
        elif duration[operation] > 0:
            station = machine[operation]
            heappush(queues[station], (-priority[operation], operation))
            if not busy[station]:
                busy[station] = True
                heappush(events, (time, count + station))
            continue
        order[placed] = operation
        placed += 1
        if operation + 1 < count and job[operation + 1] == job[operation]:
            heappush(events, (time + duration[operation], operation + 1))
    return order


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
