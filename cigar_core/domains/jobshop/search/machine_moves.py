"""The moves of tabu search that take a critical operation to another machine."""

from typing import NamedTuple

import numpy as np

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
from cigar_core.numerics.compiled import inner_kernel
from cigar_core.numerics.problem import Genome, Ints, Table

MODE = np.dtype([("duration", "i4"), ("machine", "u4"), ("expiry", "i8")])


class Choices(NamedTuple):
    """The machines that operations may move to. `modes` is empty if there is no choice."""

    modes: Table
    first: Ints
    """Each operation's first mode."""
    chosen: Genome
    somewhere_on: Operations
    """Any one operation of each machine's queue."""


@inner_kernel
def choose_machine(
    graph: Table, choices: Choices, path: Operations, now: int, random: int
) -> tuple[int, int, int, int, int]:
    """The most promising move: its score, operation and mode, and the new neighbours.

    As Mastrolilli and Gambardella showed, a best place lies after all that end before the operation
    is ready, and before all with a shorter path to the end, and no such place makes a cycle. Half
    of any work that a move adds counts against it, since others must then wait longer.
    """
    choice = (NO_MOVE, 0, 0, 0, 0)
    for operation in path:
        ready, time, rest = job_times(graph, BEFORE, operation)
        without_it = graph[BEFORE, graph[BEFORE, operation]["on_machine"]]["reach"]
        without_it += graph[AFTER, graph[AFTER, operation]["on_machine"]]["reach"]
        for number in range(choices.first[operation], choices.first[operation + 1]):
            mode, random = choices.modes[number], following(random)
            duration, tabu = mode["duration"], mode["expiry"] > now
            added = (duration - time) >> 1
            least = (max(without_it, ready + duration + rest) + added) << NOISE_BITS
            if (forbidden(random) if tabu else least) >= choice[0]:
                continue
            if number == choices.chosen[operation] or time == 0 or duration == 0:
                continue
            before, after = _first_gap(graph, choices.somewhere_on, mode["machine"], ready)
            while True:
                behind, random = graph[AFTER, after]["reach"], following(random)
                span = max(ready, graph[BEFORE, before]["reach"]) + duration + max(rest, behind)
                score = (max(span, without_it) + added) << NOISE_BITS
                score = forbidden(random) if tabu else score | below(1 << NOISE_BITS, random)
                if score < choice[0]:
                    choice = (score, int(np.int64(operation)), number, before, after)
                if behind <= rest:
                    break
                before, after = after, int(np.int64(graph[AFTER, after]["on_machine"]))
    return choice


@inner_kernel
def _first_gap(graph: Table, somewhere_on: Operations, machine: int, ready: int) -> tuple[int, int]:
    """The last operation on a machine that ends by `ready`, and the one after it."""
    none = np.uint16(graph.shape[1] - 1)
    before = after = somewhere_on[machine]
    if graph[BEFORE, before]["reach"] > ready:
        while graph[BEFORE, before]["reach"] > ready:
            before, after = graph[BEFORE, before]["on_machine"], before
    else:
        while after != none and graph[BEFORE, after]["reach"] <= ready:
            before, after = after, graph[AFTER, after]["on_machine"]
    somewhere_on[machine] = min(before, after)
    return int(np.int64(before)), int(np.int64(after))


@inner_kernel
def change_machine(
    graph: Table, choices: Choices, operation: int, mode: int, before: int, after: int, expiry: int
) -> None:
    """Make the move, and forbid the way back until `expiry`."""
    old, new = choices.modes[choices.chosen[operation]], choices.modes[mode]
    ahead, behind = graph[BEFORE, operation]["on_machine"], graph[AFTER, operation]["on_machine"]
    graph[AFTER, ahead]["on_machine"], graph[BEFORE, behind]["on_machine"] = behind, ahead
    choices.somewhere_on[old["machine"]], old["expiry"] = min(ahead, behind), expiry
    choices.somewhere_on[new["machine"]], choices.chosen[operation] = operation, mode
    graph[BEFORE, operation]["on_machine"], graph[AFTER, operation]["on_machine"] = before, after
    graph[AFTER, before]["on_machine"] = graph[BEFORE, after]["on_machine"] = operation
    for side in BEFORE, AFTER:
        graph[side, operation]["duration"] = new["duration"]
