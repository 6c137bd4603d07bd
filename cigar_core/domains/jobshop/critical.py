"""The critical path of a finished schedule, for drawing."""

from collections import defaultdict

import numpy as np

from cigar_core.numerics.problem import Floats, Ints

ROUNDING = 1e-12
"""Times closer than this share of the finishing time count as the same moment."""


def critical_path(job: Ints, machine: Ints, start: Floats, duration: Floats) -> Ints:
    """The indices, in time order, of one chain of tasks that ends with the schedule.

    Each starts as the one before it, of the same job or machine, ends. The chain reaches as far
    back as any does: to the first task, unless the schedule has a wait that nothing forces.
    """
    starts, ends = _time_ranks(np.append(start, start + duration)).reshape(2, -1).tolist()
    resources = np.column_stack([2 * machine, 2 * job + 1]).tolist()
    releasing = defaultdict(list)
    for task, end in enumerate(ends):
        for resource in resources[task]:
            releasing[resource, end].append(task)
    # A search, not a walk: among tasks of no length, the times do not tell which waited for which.
    finish = max(ends)
    reached = [task for task, end in enumerate(ends) if end == finish]
    following = dict.fromkeys(reached, -1)
    for task in reached:
        for resource in resources[task]:
            for before in releasing.pop((resource, starts[task]), []):
                if before not in following:
                    following[before] = task
                    reached.append(before)
    path = [min(reached, key=lambda task: starts[task])]
    while following[path[-1]] >= 0:
        path.append(following[path[-1]])
    return np.array(path, np.int64)


def _time_ranks(times: Floats) -> Ints:
    """The rank of each time, with times that differ only by rounding ranked alike."""
    distinct, place = np.unique(times, return_inverse=True)
    later = np.diff(distinct, prepend=distinct[0]) > ROUNDING * np.abs(distinct).max()
    return np.cumsum(later, dtype=np.int64)[place]
