"""Which operations have another machine, or place in its queue, than in an earlier plan."""

from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.numerics.compiled import jitable
from cigar_core.numerics.problem import Ints


def match_operations(earlier: Shop, shop: Shop) -> Ints:
    """For each operation of `shop`, its number in `earlier`, or -1.

    The job must be the same. Steps may be mere positions, which shift when a routing changes, so
    step and machine together are tried first, then the machine alone, then the step alone.
    """
    matches, taken = np.full(len(shop.job), -1), set()
    then, now = earlier.operations(), shop.operations()
    for key in itemgetter(0, 1, 2), itemgetter(0, 2), itemgetter(0, 1):
        candidates: dict[tuple[str, ...], list[int]] = {}
        for old in reversed(range(len(then))):
            if old not in taken:
                candidates.setdefault(key(then[old]), []).append(old)
        for new in np.flatnonzero(matches < 0).tolist():
            if found := candidates.get(key(now[new])):
                matches[new] = old = found.pop()
                taken.add(old)
    return matches


def earlier_places(earlier: Schedule, shop: Shop, matches: Ints) -> tuple[Ints, Ints]:
    """Each operation's earlier machine, and its rank by machine and queue; -1 where it had none.

    A machine that is gone gets a number beyond the shop's.
    """
    numbers = {name: number for number, name in enumerate(shop.machine_names)}
    renumbered = [numbers.get(name, len(numbers)) for name in earlier.problem.machine_names]
    rank = np.full(len(earlier.machine) + 1, -1)
    machine = np.append(np.array(renumbered)[earlier.machine], -1)
    queued = earlier.queued[np.argsort(machine[earlier.queued], kind="stable")]
    rank[queued] = np.arange(len(queued))
    return machine[matches], rank[matches]


def moved_operations(earlier: Schedule, plan: Schedule, matches: Ints) -> NDArray[np.bool_]:
    """Those on another machine, and the fewest whose moves explain the order of each queue."""
    machine, rank = earlier_places(earlier, plan.problem, matches)
    stayed = plan.queued[((machine == plan.machine) & (rank >= 0))[plan.queued]]
    moved = (matches >= 0) & (machine != plan.machine)
    moved[stayed] = ~longest_rising(rank[stayed])
    return np.asarray(moved)


@jitable
def longest_rising(values: Ints) -> NDArray[np.bool_]:
    """Marks a longest rising subsequence."""
    last, before, length = np.empty(len(values), np.int64), np.empty(len(values), np.int64), 0
    for index in range(len(values)):
        low, high = 0, length
        if length and values[last[length - 1]] < values[index]:
            low = length
        while low < high:
            middle = (low + high) // 2
            low, high = (
                (middle + 1, high) if values[last[middle]] < values[index] else (low, middle)
            )
        last[low], before[index] = index, last[low - 1] if low else -1
        length = max(length, low + 1)
    marks, index = np.zeros(len(values), np.bool_), last[length - 1] if length else -1
    while index >= 0:
        marks[index], index = True, before[index]
    return marks
