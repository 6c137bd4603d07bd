"""The state of an annealing sweep, and the trial of one move in it.

A sweep walks a cursor through the operations in the order of their starts, and tries moves that
change nothing before the cursor. A trial retimes operations only until the change has died away,
or until a lower bound shows that it costs too much. The bound comes from `flow`: what it would cost
to delay an operation by one unit, through all the late jobs that wait for it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cigar_core.domains.jobshop.search.scoring import AIM_FIELDS
from cigar_core.domains.jobshop.search.timing import STEP_FIELDS, Timing, start_and_end
from cigar_core.numerics.compiled import inlined_kernel, inner_kernel
from cigar_core.numerics.problem import Floats, Ints, Table

NODE = np.dtype(
    [
        *((name, "f8") for name in ("trial_end", "end", "start", "cost", "gap", "overtime")),
        *(
            (name, "f8")
            for name in ("flow", "job_flow", "machine_flow", "job_share", "queue_share")
        ),
        *((name, "u4") for name in ("mode", "before", "after", "home_before", "home_after")),
        *((name, "i4") for name in ("place", "felt_until", "key")),
        *STEP_FIELDS,
        *AIM_FIELDS,
        ("at_home", "?"),
    ],
    align=True,
)
"""An operation. After those come one node for "none", and one for the head of each queue.

`before` and `after` are its neighbours in the queue. `job_flow` and `machine_flow` are the parts of
its flow that it passes back to its job and to its queue. `key` is above 0 while a move holds it.
"""
CHANGE = np.dtype(
    [("operation", "u4"), ("mode", "u4"), ("slot", "i4"), ("old_mode", "u4"), ("was_home", "?")],
    align=True,
)
"""Part of a move: an operation gets this mode, and goes in front of the one now at place `slot`."""
MOST_CHANGES = 63
HORIZON = 1_000
"""A trial looks no further ahead than this, and takes its bound for the rest."""
CURSOR, FRONTIER, CHANGES, RANDOM = range(4)
TARGET, GAP_PRICE, MOVE_PRICE = range(3)


class Sweep(NamedTuple):
    nodes: Table
    order: NDArray[np.uint32]
    trial_order: NDArray[np.uint32]
    last: NDArray[np.uint32]
    """Each machine's last node before the cursor."""
    trial_last: NDArray[np.uint32]
    move: Table
    counters: Ints
    """The cursor; the place up to which times are kept exact; the move's length; random state."""
    prices: Floats
    """The time past which a job's end costs `overtime`; a unit of changeover; a moved operation."""

    @classmethod
    def of(cls, nodes: Table, operations: int, random: int) -> "Sweep":
        order, trial_order = np.empty((2, operations), np.uint32)
        last, trial_last = np.empty((2, len(nodes) - operations - 1), np.uint32)
        move, counters = np.zeros(MOST_CHANGES, CHANGE), np.array([0, 0, 0, random], np.int64)
        return cls(nodes, order, trial_order, last, trial_last, move, counters, np.zeros(3))


@inlined_kernel
def _cost(node: Table, end: float, target: float) -> float:
    lateness = node["weight"] * max(end - node["due"], 0.0)
    return float(lateness + node["overtime"] * max(end - target, 0.0))


@inner_kernel
def lay_out(timing: Timing, sweep: Sweep) -> None:
    """Link and time the whole of `sweep.order`, and put the cursor at its start."""
    nodes, count = sweep.nodes, len(sweep.order)
    for machine in range(len(sweep.last)):
        sweep.last[machine] = sweep.trial_last[machine] = count + 1 + machine
        nodes[count + 1 + machine]["after"] = count
    for place in range(count):
        operation = sweep.trial_order[place] = sweep.order[place]
        _enqueue(timing, sweep, operation)
        nodes[operation]["place"] = place
    _refresh(timing, sweep, 0, count)
    sweep.counters[CURSOR], sweep.counters[FRONTIER] = 0, min(HORIZON, count)


@inlined_kernel
def advance(timing: Timing, sweep: Sweep) -> None:
    """Move the cursor on, and the frontier with it."""
    operation = sweep.order[sweep.counters[CURSOR]]
    sweep.last[timing.modes[sweep.nodes[operation]["mode"]]["machine"]] = operation
    sweep.counters[CURSOR] += 1
    if sweep.counters[FRONTIER] < len(sweep.order):
        _retime(timing, sweep, sweep.order[sweep.counters[FRONTIER]])
        sweep.counters[FRONTIER] += 1


@inlined_kernel
def _enqueue(timing: Timing, sweep: Sweep, operation: int) -> None:
    """Link an operation in behind its machine's `trial_last`, which it then is."""
    nodes, machine = sweep.nodes, timing.modes[sweep.nodes[operation]["mode"]]["machine"]
    before = sweep.trial_last[machine]
    after = nodes[before]["after"]
    nodes[operation]["before"], nodes[operation]["after"] = before, after
    nodes[before]["after"] = nodes[after]["before"] = sweep.trial_last[machine] = operation


@inlined_kernel
def _retime(timing: Timing, sweep: Sweep, operation: int) -> None:
    nodes = sweep.nodes
    node = nodes[operation]
    before = nodes[node["before"]]
    gap = timing.gaps[timing.modes[node["mode"]]["gaps"] + before["family"]]
    by_job, by_queue = nodes[node["previous"]]["end"], before["end"] + gap
    start, end = start_and_end(timing, node["mode"], max(node["release"], by_job, by_queue))
    node["start"], node["end"], node["trial_end"], node["gap"] = start, end, end, max(gap, 0.0)
    node["cost"] = _cost(node, end, sweep.prices[TARGET])
    share = 0.5 if by_job == by_queue else 1.0
    node["job_share"], node["queue_share"] = share * (by_job == start), share * (by_queue == start)


@inlined_kernel
def _refresh(timing: Timing, sweep: Sweep, low: int, high: int) -> None:
    """Bring times and flows up to date between two places."""
    nodes, target = sweep.nodes, sweep.prices[TARGET]
    for place in range(low, high):
        _retime(timing, sweep, sweep.order[np.uint32(place)])
    for place in range(high - 1, low - 1, -1):
        node = nodes[sweep.order[np.uint32(place)]]
        in_job, in_queue = nodes[node["next"]], nodes[node["after"]]
        node["flow"] = in_job["job_flow"] + in_queue["machine_flow"]
        flow = node["flow"] + node["weight"] * (node["end"] > node["due"])
        flow += node["overtime"] * (node["end"] > target)
        node["job_flow"] = flow * node["job_share"]
        node["machine_flow"] = flow * node["queue_share"]
        node["felt_until"] = max(in_job["place"], in_queue["place"]) + 1


@inlined_kernel
def try_move(timing: Timing, sweep: Sweep, allowance: float) -> None:
    """Make `sweep.move` if it costs less than `allowance`."""
    nodes, order, cursor = sweep.nodes, sweep.order, sweep.counters[CURSOR]
    move = sweep.move[: sweep.counters[CHANGES]]
    if sweep.prices[MOVE_PRICE]:
        allowance -= sweep.prices[MOVE_PRICE] * _leave_home(timing, sweep, move)
    window = safe = felt = cursor
    for change in move:
        node, mode = nodes[change["operation"]], timing.modes[change["mode"]]
        allowance -= sweep.prices[GAP_PRICE] * (
            mode["duration"] - timing.modes[node["mode"]]["duration"]
        )
        node["mode"], window = change["mode"], max(window, change["slot"], node["place"] + 1)
        old, new = nodes[node["after"]], nodes[nodes[sweep.last[mode["machine"]]]["after"]]
        while 0 <= new["place"] < change["slot"]:
            new = nodes[new["after"]]
        felt = max(felt, old["place"] + 1, new["place"] + 1)
        if old["machine_flow"]:  # the bound counts on a link that the move cuts
            safe = max(safe, old["place"] + 1)
    _merge(sweep, move, window)
    reached, cost = _trial(timing, sweep, max(window, safe), max(window, felt), allowance)
    if cost < allowance:
        _commit(timing, sweep, move, window)
        _refresh(timing, sweep, cursor, reached)
    else:
        for place in range(cursor, reached):
            operation = sweep.trial_order[np.uint32(place)] = order[np.uint32(place)]
            nodes[operation]["trial_end"] = nodes[operation]["end"]
        for change in move:
            node = nodes[change["operation"]]
            node["mode"], node["at_home"] = change["old_mode"], change["was_home"]


@inlined_kernel
def _merge(sweep: Sweep, move: Table, window: int) -> None:
    """Write the order after the move into `trial_order`."""
    nodes, filled = sweep.nodes, sweep.counters[CURSOR]
    for place in range(filled, window):
        operation = sweep.trial_order[np.uint32(filled)] = sweep.order[np.uint32(place)]
        filled += nodes[operation]["key"] == 0
    for change in move:
        key, place = nodes[change["operation"]]["key"], filled
        while place > sweep.counters[CURSOR] and _key(nodes[sweep.trial_order[place - 1]]) > key:
            sweep.trial_order[place] = sweep.trial_order[place - 1]
            place -= 1
        sweep.trial_order[place], filled = change["operation"], filled + 1


@inlined_kernel
def _key(node: Table) -> int:
    """A number that sorts operations as they would stand after the move."""
    if node["key"]:
        return int(np.int64(node["key"]))
    return int((node["place"] + 1) * (MOST_CHANGES + 1))


@inlined_kernel
def _trial(
    timing: Timing, sweep: Sweep, safe: int, felt: int, allowance: float
) -> tuple[int, float]:
    """The place that retiming reached, and the move's cost or a lower bound on it."""
    nodes, last, order = sweep.nodes, sweep.trial_last, sweep.trial_order
    target, gap_price = sweep.prices[TARGET], sweep.prices[GAP_PRICE]
    for machine in range(len(last)):
        last[machine] = sweep.last[machine]
    cost, place, frontier = 0.0, sweep.counters[CURSOR], sweep.counters[FRONTIER]
    settled, safe = place, min(safe, frontier)
    while place < min(felt, frontier):
        operation = order[np.uint32(place)]
        node = nodes[operation]
        mode = timing.modes[node["mode"]]
        before = nodes[last[mode["machine"]]]
        last[mode["machine"]] = operation
        gap = timing.gaps[mode["gaps"] + before["family"]]
        ready = max(
            node["release"], nodes[node["previous"]]["trial_end"], before["trial_end"] + gap
        )
        end = node["trial_end"] = start_and_end(timing, node["mode"], ready)[1]
        cost += _cost(node, end, target) - node["cost"] + node["flow"] * (end - node["end"])
        cost += gap_price * (max(gap, 0.0) - node["gap"])
        felt = max(felt, node["felt_until"] * (end != node["end"]))
        place += 1
        if place >= safe:
            while settled < place:
                node, settled = nodes[order[np.uint32(settled)]], settled + 1
                in_job, in_queue = nodes[node["previous"]], nodes[node["before"]]
                cost -= node["job_flow"] * (in_job["trial_end"] - in_job["end"])
                cost -= node["machine_flow"] * (in_queue["trial_end"] - in_queue["end"])
            if cost >= allowance:
                break
    return place, cost


@inlined_kernel
def _commit(timing: Timing, sweep: Sweep, move: Table, window: int) -> None:
    nodes = sweep.nodes
    for change in move:
        node = nodes[change["operation"]]
        nodes[node["before"]]["after"] = node["after"]
        nodes[node["after"]]["before"] = node["before"]
    for machine in range(len(sweep.last)):
        sweep.trial_last[machine] = sweep.last[machine]
    for place in range(sweep.counters[CURSOR], window):
        operation = sweep.order[np.uint32(place)] = sweep.trial_order[np.uint32(place)]
        node = nodes[operation]
        node["place"] = place
        if node["key"]:
            _enqueue(timing, sweep, operation)
        else:
            sweep.trial_last[timing.modes[node["mode"]]["machine"]] = operation


@inlined_kernel
def _leave_home(timing: Timing, sweep: Sweep, move: Table) -> int:
    """Mark which of a move's operations are then at home. Returns how many fewer those are."""
    nodes, none, left = sweep.nodes, len(sweep.order), 0
    for change in move:
        left += change["was_home"]
        nodes[change["operation"]]["at_home"] = False
    for change in move:
        node = nodes[change["operation"]]
        if node["home"] == timing.modes[change["mode"]]["machine"]:
            before, after = node["home_before"], node["home_after"]
            while before != none and not nodes[before]["at_home"]:
                before = nodes[before]["home_before"]
            while after != none and not nodes[after]["at_home"]:
                after = nodes[after]["home_after"]
            in_place = after == none or node["key"] < _key(nodes[after])
            node["at_home"] = in_place and _key(nodes[before]) < node["key"]
            left -= node["at_home"]
    return left
