"""The moves that annealing tries at a sweep's cursor."""

import numpy as np

from cigar_core.domains.jobshop.search.draws import below, following
from cigar_core.domains.jobshop.search.sweep import (
    CHANGES,
    CURSOR,
    FRONTIER,
    MOST_CHANGES,
    RANDOM,
    Sweep,
)
from cigar_core.domains.jobshop.search.timing import Timing
from cigar_core.numerics.compiled import inlined_kernel, inner_kernel

PLACES_TRIED = 3
"""On each machine, for a step that follows a moved one."""
PATIENCE = 1.5
"""About how much longer such a step would rather wait than delay another."""
EXCHANGE, WAIT, OVERTAKE = 8, 46, 73
"""Where each kind of move ends on a scale to 100. The rest are swaps."""
WHOLE_JOB = 30
"""The percentage of moves that take the rest of a job along."""
NEAR, FAR = 40, 75
"""The chance in percent that a move goes one place further."""


@inlined_kernel
def draw(sweep: Sweep, limit: int) -> int:
    sweep.counters[RANDOM] = random = following(sweep.counters[RANDOM])
    return below(limit, random)


@inlined_kernel
def _few(sweep: Sweep, percent: int) -> int:
    """0, 1, 2 and so on, each `percent` as likely as the one before."""
    count = 0
    while draw(sweep, 100) < percent:
        count += 1
    return count


@inlined_kernel
def clear(sweep: Sweep) -> None:
    for change in sweep.move[: sweep.counters[CHANGES]]:
        sweep.nodes[change["operation"]]["key"] = 0
    sweep.counters[CHANGES] = 0


@inlined_kernel
def propose(timing: Timing, sweep: Sweep) -> bool:
    """Fill `sweep.move` with a random move, and say whether it can be made.

    The operation at the cursor picks one of its machines, and another operation a little way down
    that machine's queue. It waits there, or the other takes its place, or the two swap.
    """
    nodes, cursor, none = sweep.nodes, sweep.counters[CURSOR], len(sweep.order)
    operation = sweep.order[cursor]
    node = nodes[operation]
    mode = node["first_mode"] + draw(sweep, node["modes"])
    here, there = timing.modes[node["mode"]]["machine"], timing.modes[mode]["machine"]
    kind = draw(sweep, 100)
    if kind < EXCHANGE:
        return here != there and _exchange_queues(timing, sweep, here, there)
    whole_job, passed = draw(sweep, 100) < WHOLE_JOB, sweep.last[there]
    for _ in range(_few(sweep, FAR if whole_job else NEAR) + (here == there) * (1 + (kind < WAIT))):
        if nodes[passed]["after"] != none:
            passed = nodes[passed]["after"]
    slot, other = max(nodes[passed]["place"] + 1, cursor), nodes[passed]["after"]
    if kind >= WAIT:
        if other == none or nodes[nodes[other]["previous"]]["place"] >= cursor:
            return False
        its_mode, free = _mode_on(timing, sweep, other, here), nodes[node["before"]]["end"]
        if its_mode < 0 or not _move_on(timing, sweep, other, its_mode, cursor, free, whole_job):
            return False
        if kind < OVERTAKE:
            return True
        slot = nodes[other]["place"]
    elif passed == operation:
        return False
    return _move_on(timing, sweep, operation, mode, slot, nodes[passed]["end"], whole_job)


@inlined_kernel
def _add(sweep: Sweep, operation: int, mode: int, slot: int) -> bool:
    count, node = sweep.counters[CHANGES], sweep.nodes[operation]
    if count == MOST_CHANGES or max(slot, node["place"] + 1) > sweep.counters[FRONTIER]:
        return False
    change = sweep.move[count]
    change["operation"], change["mode"], change["slot"] = operation, mode, slot
    change["old_mode"], change["was_home"] = node["mode"], node["at_home"]
    node["key"] = slot * (MOST_CHANGES + 1) + count + 1
    sweep.counters[CHANGES] = count + 1
    return True


@inlined_kernel
def _mode_on(timing: Timing, sweep: Sweep, operation: int, machine: int) -> int:
    first = np.int64(sweep.nodes[operation]["first_mode"])
    for mode in range(first, first + sweep.nodes[operation]["modes"]):
        if timing.modes[mode]["machine"] == machine:
            return mode
    return -1


@inlined_kernel
def _exchange_queues(timing: Timing, sweep: Sweep, here: int, there: int) -> bool:
    """Two machines swap the next stretch of their work."""
    nodes, none = sweep.nodes, len(sweep.order)
    ours, theirs = nodes[sweep.last[here]]["after"], nodes[sweep.last[there]]["after"]
    for _ in range(2 + _few(sweep, FAR)):
        if theirs == none or (ours != none and nodes[ours]["place"] < nodes[theirs]["place"]):
            operation, machine, ours = ours, there, nodes[ours]["after"]
        else:
            operation, machine, theirs = theirs, here, nodes[theirs]["after"]
        mode = -1 if operation == none else _mode_on(timing, sweep, operation, machine)
        if mode < 0 or not _add(sweep, operation, mode, nodes[operation]["place"]):
            break
    return bool(sweep.counters[CHANGES])


@inlined_kernel
def _move_on(
    timing: Timing, sweep: Sweep, operation: int, mode: int, slot: int, free: float, whole_job: bool
) -> bool:
    """Move an operation to a machine that is `free` then, and after it the later steps of its job:
    all of them, or those that would otherwise come before it."""
    nodes, none = sweep.nodes, len(sweep.order)
    node = nodes[operation]
    end = (
        max(node["release"], nodes[node["previous"]]["end"], free) + timing.modes[mode]["duration"]
    )
    while _add(sweep, operation, mode, slot):
        operation = nodes[operation]["next"]
        place = nodes[operation]["place"]
        if operation == none or (
            place >= slot and (not whole_job or place >= sweep.counters[FRONTIER])
        ):
            return True
        mode, slot, end = _best_place(timing, sweep, operation, slot, end)
    return False


@inner_kernel
def _best_place(
    timing: Timing, sweep: Sweep, operation: int, first_slot: int, ready: float
) -> tuple[int, int, float]:
    """The mode, slot and end at which an operation waits little and delays others little."""
    nodes, none, node = sweep.nodes, len(sweep.order), sweep.nodes[operation]
    least, best = np.inf, (0, 0, 0.0)
    patience = PATIENCE * (0.25 + draw(sweep, 1024) / 1024)
    first = np.int64(node["first_mode"])
    for number in range(first, first + node["modes"]):
        mode = timing.modes[number]
        before, tried = sweep.last[mode["machine"]], 0
        after = nodes[before]["after"]
        while tried < PLACES_TRIED:
            ahead, behind = nodes[before], nodes[after]
            if after == operation or behind["key"]:
                after = behind["after"]
                continue
            if after == none or (behind["place"] >= first_slot and behind["end"] > ready):
                gap = max(timing.gaps[mode["gaps"] + ahead["family"]], 0.0)
                end = max(ready, ahead["end"] + gap) + mode["duration"]
                push = 0.0
                if after != none:
                    next_gap = max(
                        timing.gaps[timing.modes[behind["mode"]]["gaps"] + node["family"]], 0.0
                    )
                    push = max(end + next_gap - behind["start"], 0.0)
                    gap += next_gap - behind["gap"]
                cost = end + patience * push + gap / 2
                if cost < least:
                    least, best = cost, (number, max(ahead["place"] + 1, first_slot), end)
                tried += 1 if after != none else PLACES_TRIED
            before, after = after, behind["after"]
    return best
