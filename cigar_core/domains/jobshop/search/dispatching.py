"""Plans from priorities: a free machine takes the first of the operations that wait for it."""

from heapq import heappop, heappush

import numpy as np

from cigar_core.domains.jobshop.search.timing import Timing, start_and_end
from cigar_core.numerics.compiled import kernel
from cigar_core.numerics.problem import Floats, Genome


@kernel
def dispatch(timing: Timing, priority: Floats) -> Genome:
    """The modes in the order in which they are taken. One whose priority is NaN is not used.

    An event is an operation that arrives or, numbered after those, a machine that is free.
    """
    modes, steps = timing.modes, timing.steps
    count, extra = len(steps) - 1, len(timing.spans) - 1
    order, placed = np.empty(count, np.int32), 0
    events = [(0.0, 0)][:0]
    queues = [events[:0] for _ in range(extra)]
    for operation in range(count):
        if steps[operation]["previous"] == count:
            heappush(events, (steps[operation]["release"], operation))
    busy, taken = np.zeros(extra, np.bool_), np.zeros(count, np.bool_)
    last, ends = np.full(extra + 1, count), np.full(count + 1, -np.inf)
    while events:
        time, event = heappop(events)
        chosen, machine = -1, extra if event < count else event - count
        if event < count:
            first = int(np.int64(steps[event]["first_mode"]))
            for number in range(first, first + steps[event]["modes"]):
                station = int(np.int64(modes[number]["machine"]))
                if station == extra:
                    chosen = number
                elif not np.isnan(priority[number]):
                    heappush(queues[station], (-priority[number], number))
                    if not busy[station]:
                        busy[station] = True
                        heappush(events, (time, count + station))
        else:
            while queues[machine] and taken[modes[queues[machine][0][1]]["operation"]]:
                heappop(queues[machine])
            busy[machine] = len(queues[machine]) > 0
            chosen = queues[machine][0][1] if busy[machine] else -1
        if chosen < 0:
            continue
        operation, before = int(np.int64(modes[chosen]["operation"])), last[machine]
        gap = timing.gaps[modes[chosen]["gaps"] + steps[before]["family"]]
        ready = max(time, ends[before] + gap)
        start, end = start_and_end(timing, chosen, ready)
        if start > ready and steps[operation]["modes"] > 1:  # another machine may open sooner
            heappush(events, (start, event))
            continue
        order[placed], taken[operation], last[machine], ends[operation] = (
            chosen,
            True,
            operation,
            end,
        )
        placed += 1
        if machine != extra:
            heappush(events, (end, event))
        if steps[operation]["next"] != count:
            heappush(events, (max(end, steps[operation + 1]["release"]), operation + 1))
    return order
