import numpy as np

from cigar_core.problem import Floats, Ints

ROUNDING = 1e-9
"""Times closer than this share of the finishing time count as the same moment."""


def critical_path(job: Ints, machine: Ints, start: Floats, duration: Floats) -> Ints:
    """The indices, in time order, of one chain of tasks that ends with the schedule.

    Each starts as the one before it, of the same job or machine, ends. The chain begins at time 0
    unless one of its tasks was held back for some other reason.
    """
    end = start + duration
    if not len(end):
        return np.empty(0, np.int64)
    slack = ROUNDING * np.abs(end).max()
    # Midpoints put a task of no length before its successor even when their starts are rounded.
    middle = start + duration / 2
    predecessors = _previous(machine, middle), _previous(job, middle)
    path = [int(end.argmax())]
    while True:
        task = path[-1]
        holding = [
            int(before)
            for before in (previous[task] for previous in predecessors)
            if before >= 0 and abs(start[task] - end[before]) <= slack
        ]
        if not holding:
            return np.array(path[::-1], np.int64)
        path.append(holding[0])


def _previous(group: Ints, time: Floats) -> Ints:
    """For each task, the one before it in its group, or -1."""
    order = np.lexsort((time, group))
    previous = np.full(len(group), -1)
    previous[order[1:]] = np.where(group[order[1:]] == group[order[:-1]], order[:-1], -1)
    return previous
