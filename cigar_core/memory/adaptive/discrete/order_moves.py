"""Moves on an order: new neighbours for an item, at random or as a donor has them."""

import numpy as np

from cigar_core.memory.adaptive.discrete.draws import block_size, draw, nearby
from cigar_core.numerics.compiled import inner_kernel
from cigar_core.numerics.problem import Genome, Ints

REVERSE, INSERT, INSERT_RUN, SWAP = range(4)
ANYWHERE, NEARBY, DONOR_EDGE, DONOR_NEARBY = range(4)
"""A kind of move is 4 × one of these sources of a new neighbour + one of those ways to join it."""
DONOR_ORDER, DONOR_PATH, DONOR_PLACE = range(16, 19)
PRIORS = np.ones(DONOR_PLACE + 1)
"""The weight of each kind before anything is known."""


@inner_kernel
def change_order(child: Genome, kind: int, item: int, donor: Genome, state: Ints) -> None:
    length, here = len(child), _place(child, item)
    side = 2 * draw(state, 2) - 1
    if kind == DONOR_PLACE:
        there = _place(donor, item)
        if side > 0:
            move_run(child, here, 1, there)
        else:
            child[here], child[there] = child[there], child[here]
    elif kind == DONOR_PATH:
        there = _place(donor, item)
        for step in range(1, 2 + block_size(state, length // 2)):
            following = donor[(there + side * step) % length]
            _join(child, _place(child, item), _place(child, following), side, INSERT, state)
            item = following
    elif kind == DONOR_ORDER:
        end, filled = min(here + 2 + block_size(state, length), length), here
        for wanted in donor:
            for place in range(filled, end):
                if child[place] == wanted:
                    child[place], child[filled] = child[filled], child[place]
                    filled += 1
                    break
    else:
        source, way = kind >> 2, kind & 3
        if source == ANYWHERE:
            there = draw(state, length)
        elif source == NEARBY:
            there = nearby(state, here, length)
        else:
            steps = 1 if source == DONOR_EDGE else 2 + draw(state, 3)
            steps *= side if draw(state, 4) else -side
            there = _place(child, donor[(_place(donor, item) + steps) % length])
        _join(child, there, here, -side, way, state)


@inner_kernel
def _join(order: Genome, fixed: int, moved: int, side: int, way: int, state: Ints) -> None:
    """Bring the item at `moved` beside the one at `fixed`: after it if `side` is 1, else before."""
    length = len(order)
    if fixed == moved:
        return
    if way == REVERSE:
        low, high = min(fixed, moved), max(fixed, moved)
        _reverse(order, low + (side > 0), high - (side < 0))
    elif way == SWAP:
        beside = (fixed + side) % length
        order[beside], order[moved] = order[moved], order[beside]
    else:
        size = 1 if way == INSERT else 1 + block_size(state, length // 2)
        leads = side if way == INSERT or draw(state, 3) else -side
        room = (fixed - moved) * leads
        size = min(size, room if room > 0 else length - moved if leads > 0 else moved + 1)
        start = moved if leads > 0 else moved - size + 1
        if leads != side:
            _reverse(order, start, start + size - 1)
        move_run(order, start, size, fixed + (side > 0) - size * (start < fixed))


@inner_kernel
def move_run(genes: Genome, start: int, size: int, to: int) -> None:
    """Move `size` genes so that they begin at `to`."""
    low, high = min(start, to), max(start, to) + size - 1
    cut = start + size if start < to else start
    _reverse(genes, low, cut - 1)
    _reverse(genes, cut, high)
    _reverse(genes, low, high)


@inner_kernel
def _reverse(genes: Genome, low: int, high: int) -> None:
    while low < high:
        genes[low], genes[high] = genes[high], genes[low]
        low, high = low + 1, high - 1


@inner_kernel
def _place(order: Genome, item: int) -> int:
    found = 0
    for place in range(len(order)):  # no early exit, so that it is vectorised
        found += place * (order[place] == item)
    return found
