"""The compiled tabu search, and its insertion moves at both ends of the critical blocks."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cigar_core.domains.jobshop.search.draws import below, following
from cigar_core.domains.jobshop.search.graph import (
    AFTER,
    BEFORE,
    NO_MOVE,
    NOISE_BITS,
    Operations,
    forbidden,
    job_times,
)
from cigar_core.domains.jobshop.search.machine_moves import Choices, change_machine, choose_machine
from cigar_core.numerics.compiled import kernel
from cigar_core.numerics.problem import Genome, Table
from cigar_core.numerics.wrapping import wrapped

TABU_SLOTS = 1 << 14
Expiries: TypeAlias = NDArray[np.int64]
Move: TypeAlias = tuple[int, int, int]
"""A score, the index in the path of an operation, and that of the last one it jumps."""


@kernel
def search(
    graph: Table,
    order: Operations,
    best_order: Genome,
    choices: Choices,
    last_of_jobs: Operations,
    scratch: Operations,
    tabu: Expiries,
    moves: int,
    tenure: int,
    bound: int,
    random: int,
    halt: NDArray[np.bool_],
) -> None:
    """Search from `order`, a topological order of `graph`, and leave the best in `best_order`.

    Every array comes from the caller. The compiler must then assume that a write to any of them
    may change `halt`, and cannot lift the reading of the flag out of the loop.
    """
    path, delayed = scratch[0], scratch[1]
    best, low, high = NO_MOVE, 0, len(order) - 1
    for now in range(1, moves + 2):
        _update_reach(graph, order, low, high)
        random = following(random)
        makespan, last = _latest(graph, last_of_jobs, random)
        if makespan < best:
            best = makespan
            for place in range(len(order)):
                best_order[place] = choices.chosen[order[place]]
        if best <= bound or halt[0]:
            break
        length = _trace_critical_path(graph, last, path, random)
        score, source, target = _choose(graph, path, length, tabu, now, best, random)
        random = following(random)
        if len(choices.modes):
            rival, operation, mode, before, after = choose_machine(
                graph, choices, path[:length], now, random
            )
            if rival < score:
                wait = 5 + length // 3
                expiry = now + wait + below(wait + 1, random)
                change_machine(graph, choices, operation, mode, before, after, expiry)
                low, high = _sort_in(graph, operation, order, delayed)
                continue
        if score == NO_MOVE:
            break
        side, step = (AFTER, -1) if target < source else (BEFORE, 1)
        # Any way back jumps the old neighbour, so forbidding that one pair is enough.
        way_back = _slot(path[source], path[source + step], -step)
        tabu[way_back] = now + tenure + below(tenure + 1, random)
        _relink(graph, side, path[source], path[target])
        low, high = _reorder(graph, side, path[source], path[target], order, delayed)


@kernel
def _update_reach(graph: Table, order: Operations, low: int, high: int) -> None:
    """Update the ends from place `low` on and the tails up to `high`. The others still hold."""
    for place in range(low, len(order)):
        _update_node(graph, BEFORE, order[np.uint32(place)])
    for place in range(high, -1, -1):
        _update_node(graph, AFTER, order[np.uint32(place)])


@kernel
def _update_node(graph: Table, side: int, operation: int) -> None:
    node = graph[side, operation]
    node["reach"] = node["duration"] + max(
        graph[side, node["in_job"]]["reach"], graph[side, node["on_machine"]]["reach"]
    )


@kernel
def _latest(graph: Table, last_of_jobs: Operations, random: int) -> tuple[int, int]:
    """The makespan, and one of the operations that end at it."""
    latest = 0
    for index in range(len(last_of_jobs)):
        last = int(np.int64(last_of_jobs[index]))
        tie_break = (wrapped(random, 2 * last + 1, 0) >> 50) & 0xFF
        latest = max(latest, graph[BEFORE, last]["reach"] << 24 | tie_break << 16 | last)
    return latest >> 24, latest & 0xFFFF


@kernel
def _trace_critical_path(graph: Table, last: int, path: Operations, random: int) -> int:
    """Fill `path` from the end of the plan to its start, and give its length."""
    none, operation, length = graph.shape[1] - 1, np.uint16(last), 0
    while operation != none:
        path[length] = operation
        node = graph[BEFORE, operation]
        in_job, on_machine = node["in_job"], node["on_machine"]
        lead = graph[BEFORE, in_job]["reach"] - graph[BEFORE, on_machine]["reach"]
        coin = (random >> (32 + (length & 31))) & 1
        operation = in_job if lead + coin > 0 else on_machine
        length += 1
    return length


@kernel
def _choose(
    graph: Table, path: Operations, length: int, tabu: Expiries, now: int, best: int, random: int
) -> Move:
    """The most promising move. A change at either end of the whole path cannot shorten it."""
    choice, first = (NO_MOVE, 0, 0), 0
    for last in range(length):
        node = graph[BEFORE, path[last]]
        if (
            last + 1 < length
            and node["on_machine"] == path[last + 1]
            and node["job"] != graph[BEFORE, path[last + 1]]["job"]
        ):
            continue
        if last > first:
            if last + 1 < length:
                random = following(random)
                choice = _scan(graph, BEFORE, path, last, first, tabu, now, best, random, choice)
            if first > 0 and (last > first + 1 or last + 1 == length):
                random = following(random)
                choice = _scan(graph, AFTER, path, first, last, tabu, now, best, random, choice)
        first = last + 1
    return choice


@kernel
def _scan(
    graph: Table,
    side: int,
    path: Operations,
    edge: int,
    far_edge: int,
    tabu: Expiries,
    now: int,
    best: int,
    random: int,
    choice: Move,
) -> Move:
    """Try a block's first operation behind each other one, and each other one in front of it.

    A move is scored by the longest path through the operations it shifts. Running maxima over the
    stretch that is jumped make that constant work for each move.
    """
    other, step = 1 - side, 2 * side - 1
    head = path[np.uint32(edge)]
    head_ready, head_time, head_rest = job_times(graph, side, head)
    free = graph[side, graph[side, head]["on_machine"]]["reach"]
    # The stretch without the head, moved up: its end, and the longest path that leaves it by a job.
    moved_end, moved_out = free, 0
    # The stretch with the head: its work, and the longest paths from its start or from a job (in)
    # to its end or to a job (out).
    work, start_out = head_time, head_time + head_rest
    in_end, in_out = head_ready + head_time, head_ready + head_time + head_rest
    for distance in range(1, abs(far_edge - edge) + 1):
        index = edge + step * distance
        operation = path[np.uint32(index)]
        ready, time, rest = job_times(graph, side, operation)
        behind = graph[other, graph[other, operation]["on_machine"]]["reach"]
        random = following(random)

        moved_end = max(moved_end, ready) + time
        moved_out = max(moved_out, moved_end + rest)
        span = max(moved_out, max(moved_end, head_ready) + head_time + max(head_rest, behind))
        score = span << NOISE_BITS | below(1 << NOISE_BITS, random)
        if score < choice[0] and (distance == 1 or _can_jump(graph, other, head, operation)):
            if span >= best and _is_tabu(path, edge, index, tabu, now):
                score = forbidden(random)
            if score < choice[0]:
                choice = (score, edge, index)

        end = max(free, ready) + time
        span = max(end + max(rest, start_out, work + behind), in_out, in_end + behind)
        score = span << NOISE_BITS | below(1 << NOISE_BITS, random << 10)
        if distance > 1 and score < choice[0] and _can_jump(graph, side, operation, head):
            if span >= best and _is_tabu(path, index, edge, tabu, now):
                score = forbidden(random << 10)
            if score < choice[0]:
                choice = (score, index, edge)

        work += time
        start_out = max(start_out, work + rest)
        in_end = max(in_end, ready) + time
        in_out = max(in_out, in_end + rest)
    return choice


@kernel
def _can_jump(graph: Table, side: int, operation: int, target: int) -> bool:
    """Whether a move makes no cycle: no path leads from the job's step on `side` to `target`."""
    neighbour = graph[side, operation]["in_job"]
    beyond = graph[side, neighbour]["reach"] - graph[side, neighbour]["duration"]
    return bool((neighbour != target) & (beyond < graph[side, target]["reach"]))


@kernel
def _slot(mover: int, jumped: int, step: int) -> int:
    """A pair's slot in the tabu table. A clash of two pairs only forbids one move too many."""
    ahead, behind = (mover, jumped) if step > 0 else (jumped, mover)
    return int((np.int64(ahead) << 16 | behind) * 0x9E3779B1 >> 18) & (TABU_SLOTS - 1)


@kernel
def _is_tabu(path: Operations, source: int, target: int, tabu: Expiries, now: int) -> bool:
    index, step = source, 1 if source < target else -1
    while index != target:
        index += step
        if tabu[_slot(path[np.uint32(source)], path[np.uint32(index)], step)] > now:
            return True
    return False


@kernel
def _relink(graph: Table, side: int, operation: int, target: int) -> None:
    """Take an operation out of its machine's sequence and put it on `side` of `target`."""
    other = 1 - side
    near, far = graph[other, operation]["on_machine"], graph[side, operation]["on_machine"]
    graph[side, near]["on_machine"] = far
    graph[other, far]["on_machine"] = near
    beyond = graph[side, target]["on_machine"]
    graph[side, target]["on_machine"] = operation
    graph[other, operation]["on_machine"] = target
    graph[side, operation]["on_machine"] = beyond
    graph[other, beyond]["on_machine"] = operation


@kernel
def _reorder(
    graph: Table, side: int, operation: int, target: int, order: Operations, delayed: Operations
) -> tuple[int, int]:
    """Repair the topological order: the operation and all that depends on it go past `target`.

    Gives the range of places that changed. Side BEFORE's `place` is an operation's place in the
    order; side AFTER's marks it as delayed.
    """
    other, step = 1 - side, 2 * side - 1
    start = int(np.int64(graph[BEFORE, operation]["place"]))
    stop = int(np.int64(graph[BEFORE, target]["place"]))
    delayed[0], count, free = operation, 1, start
    graph[AFTER, operation]["place"] = 1
    for distance in range(1, abs(stop - start) + 1):
        current = order[np.uint32(start + step * distance)]
        node = graph[other, current]
        late = graph[AFTER, node["in_job"]]["place"] | graph[AFTER, node["on_machine"]]["place"]
        # Written to both lists and kept by one: a branch here would be mispredicted often.
        graph[AFTER, current]["place"] = late
        delayed[np.uint32(count)] = order[np.uint32(free)] = current
        graph[BEFORE, current]["place"] = free
        count += late != 0
        free += step * (late == 0)
    for index in range(count):
        current = order[np.uint32(free)] = delayed[index]
        graph[BEFORE, current]["place"] = free
        graph[AFTER, current]["place"] = 0
        free += step
    return min(start, stop), max(start, stop)


@kernel
def _sort_in(
    graph: Table, operation: int, order: Operations, delayed: Operations
) -> tuple[int, int]:
    """As `_reorder`, for an operation that has new neighbours on both sides."""
    place = int(np.int64(graph[BEFORE, operation]["place"]))
    for side in range(2):
        neighbour = graph[side, operation]["on_machine"]
        if neighbour < len(order) and (graph[BEFORE, neighbour]["place"] > place) == (
            side == BEFORE
        ):
            # Read from `order`, it has the type for which `_reorder` is compiled already.
            return _reorder(graph, 1 - side, order[place], neighbour, order, delayed)
    return place, place
