"""Lin-Kernighan chains of 3-opt moves, Or-opt among them, restarted by local double bridges.

A move is named by the stops t1 to t6 as in the literature: the legs t1-t2, t3-t4 and t5-t6 give
way to t3-t2, t5-t4 and t1-t6. On one-way distances only the move that swaps two stretches is
made, because it reverses neither. `inbound[b, a]` is the distance from a to b.
"""

import numpy as np

from cigar_core.numerics.compiled import inner_kernel, kernel
from cigar_core.numerics.problem import Floats, Genome, Ints
from cigar_core.numerics.wrapping import wrapped
from cigar_core.planning.planner import Halt

ORDER, PLACE, QUEUE, QUEUED, CHAINED = range(5)
"""Rows of `state`: the tour, its inverse, the stops to look at, and two flags for each stop."""
HEAD, WAITING, LOGGED, RANDOM = range(4)
"""The first entries of `book`; the log of reversals, by which moves are undone, follows."""
LOG_START, LOG_END = 4, 4096
NO_MOVE, TWO_OPT, TWO_OPT_TWICE, REVERSE_BOTH, SWAP = range(5)
DEPTH = 2
LOG_RESERVE = 6 * DEPTH
WALK = 8
SAMPLE = 6
TOLERANCE = 1e-12


@kernel
def kick_and_descend(
    tour: Genome, inbound: Floats, sources: Ints, one_way: bool, kicks: int, seed: int, halt: Halt
) -> None:
    """Descend from `tour`, then keep each of `kicks` kicks that ends in a tour no longer."""
    count = len(tour)
    state, book = np.zeros((5, count), np.int64), np.zeros(LOG_END, np.int64)
    move, chain = np.empty(5, np.int64), np.empty((DEPTH, 5), np.int64)
    book[RANDOM], book[LOGGED] = seed, LOG_START
    for place in range(count):
        state[ORDER, place], state[PLACE, tour[place]] = tour[place], place
    epsilon = TOLERANCE * _length(state, inbound)
    # Most children of good parents have nothing to gain, which a sample shows at little cost.
    stride = max(count // (SAMPLE * (kicks + 1)), 1)
    for stop in range(_draw(book, stride), count, stride):
        _enqueue(state, book, stop)
    _enqueue_unlisted(state, book, sources)
    if _descend(state, book, move, chain, inbound, sources, one_way, epsilon) > 0:
        for place in range(count):
            _enqueue(state, book, state[ORDER, place])
        while book[WAITING] and not halt[0]:
            book[LOGGED] = LOG_START
            _descend(state, book, move, chain, inbound, sources, one_way, epsilon)
        epsilon = TOLERANCE * _length(state, inbound)
    for _ in range(kicks):
        if halt[0]:
            break
        book[LOGGED] = LOG_START
        gain = _kick(state, book, move, inbound, sources)
        gain += _descend(state, book, move, chain, inbound, sources, one_way, epsilon)
        if gain < 0:
            _undo(state, book, LOG_START)
    for place in range(count):
        tour[place] = state[ORDER, place]


@inner_kernel
def _length(state: Ints, inbound: Floats) -> float:
    length = 0.0
    for place in range(state.shape[1]):
        length += inbound[state[ORDER, place], state[ORDER, place - 1]]
    return length


@inner_kernel
def _descend(
    state: Ints, book: Ints, move: Ints, chain: Ints,
    inbound: Floats, sources: Ints, one_way: bool, epsilon: float,
) -> float:  # fmt: skip
    """Start chains at the waiting stops until none waits or the log is full. Returns the gain."""
    total = 0.0
    while book[WAITING] and book[LOGGED] < LOG_END - LOG_RESERVE:
        t1 = state[QUEUE, book[HEAD]]
        book[HEAD] = _wrap(book[HEAD] + 1, state.shape[1])
        book[WAITING] -= 1
        state[QUEUED, t1] = 0
        for side in range(1 if one_way else 2):
            t2 = _beside(state, t1, 1 - 2 * side)
            gain, logged, depth, closed = inbound[t2, t1], book[LOGGED], 0, False
            while depth < DEPTH and not closed:
                kind, gain, closed = _best_move(
                    state, move, inbound, sources, one_way, t1, t2, gain, epsilon
                )
                if kind == NO_MOVE or (depth == DEPTH - 1 and not closed):
                    break
                _make(state, book, move, kind, t1)
                for index in range(5):
                    chain[depth, index], state[CHAINED, move[index]] = move[index], 1
                t2 = move[4]
                depth += 1
            for link in range(depth):
                for index in range(5):
                    state[CHAINED, chain[link, index]] = 0
                    if closed:
                        _enqueue(state, book, chain[link, index])
            if closed:
                total += gain
                _enqueue(state, book, t1)
                break
            _undo(state, book, logged)
    return total


@inner_kernel
def _best_move(
    state: Ints, move: Ints, inbound: Floats, sources: Ints, one_way: bool,
    t1: int, t2: int, gain: float, epsilon: float,
) -> tuple[int, float, bool]:  # fmt: skip
    """The first move that closes a shorter tour, else the one that leaves most gain open.

    Writes t2 to t6 into `move`; returns its kind, its gain and whether it closes.
    """
    count = state.shape[1]
    ahead = 1 if _beside(state, t1, 1) == t2 else -1
    best_kind, best_gain = NO_MOVE, 0.0
    for rank3 in range(sources.shape[1]):
        t3 = sources[t2, rank3]
        gain1 = gain - inbound[t2, t3]
        if gain1 <= epsilon:
            break
        span = _wrap(ahead * (state[PLACE, t3] - state[PLACE, t2]), count)
        if t3 == t1 or (span == 1 and not one_way):
            continue
        for splits in range(int(one_way), 2):
            t4 = _beside(state, t3, ahead if splits else -ahead)
            gain2 = gain1 + inbound[t4, t3]
            if not splits and gain2 - inbound[t4, t1] > epsilon:
                move[0], move[1], move[2], move[3], move[4] = t2, t3, t4, t4, t4
                return TWO_OPT, gain2 - inbound[t4, t1], True
            for rank5 in range(sources.shape[1]):
                t5 = sources[t4, rank5]
                gain3 = gain2 - inbound[t4, t5]
                if gain3 <= epsilon:
                    break
                offset = _wrap(ahead * (state[PLACE, t5] - state[PLACE, t2]), count)
                if t5 == t3 or (offset > span if splits else t5 == t1 or offset == span - 2):
                    continue
                for option in range(2 if splits and offset and not one_way else 1):
                    kind = SWAP - option if splits else TWO_OPT_TWICE
                    t6 = _beside(state, t5, ahead if offset < span and not option else -ahead)
                    gain4 = gain3 + inbound[t6, t5]
                    closes = gain4 - inbound[t6, t1] > epsilon
                    if closes or (
                        gain4 > best_gain
                        and gain4 > inbound[t6, sources[t6, 0]]
                        and not (state[CHAINED, t5] and state[CHAINED, t6])
                    ):
                        best_kind, best_gain = kind, gain4
                        move[0], move[1], move[2], move[3], move[4] = t2, t3, t4, t5, t6
                        if closes:
                            return kind, gain4 - inbound[t6, t1], True
    return best_kind, best_gain, False


@inner_kernel
def _make(state: Ints, book: Ints, move: Ints, kind: int, t1: int) -> None:
    t2, t3, t4, t5, t6 = move[0], move[1], move[2], move[3], move[4]
    if kind == SWAP:
        if _beside(state, t1, 1) == t2:
            one, two, three = state[PLACE, t2], state[PLACE, t6], state[PLACE, t4]
        else:
            one, two, three = state[PLACE, t3], state[PLACE, t5], state[PLACE, t1]
        _reorder(state, book, one, two, two, three)
    elif kind == REVERSE_BOTH:
        _two_opt(state, book, t1, t2, t6)
        _two_opt(state, book, t2, t5, t3)
    else:
        _two_opt(state, book, t1, t2, t4)
        if kind == TWO_OPT_TWICE:
            _two_opt(state, book, t1, t4, t6)


@inner_kernel
def _kick(state: Ints, book: Ints, cuts: Ints, inbound: Floats, sources: Ints) -> float:
    """A double bridge between four stops that a short random walk meets. Returns the gain."""
    count = state.shape[1]
    stop, found = _draw(book, count), 0
    while found < 4:
        place, fresh = state[PLACE, stop], True
        for index in range(found):
            fresh &= cuts[index] != place
        if not fresh:
            stop = _beside(state, stop, 1)
            continue
        index = found
        while index and cuts[index - 1] > place:
            cuts[index] = cuts[index - 1]
            index -= 1
        cuts[index] = place
        found += 1
        for _ in range(WALK):
            stop = sources[stop, _draw(book, sources.shape[1])]
    gain = 0.0
    for index in range(4):
        before, after = state[ORDER, cuts[index] - 1], state[ORDER, cuts[index]]
        gain += inbound[after, before] - inbound[state[ORDER, cuts[index ^ 2]], before]
        _enqueue(state, book, before)
        _enqueue(state, book, after)
    _reorder(state, book, cuts[0], cuts[1], cuts[2], cuts[3])
    return gain


@inner_kernel
def _reorder(state: Ints, book: Ints, one: int, two: int, three: int, four: int) -> None:
    """Put the stretches that start at these places in the opposite order, reversing none."""
    count = state.shape[1]
    for _ in range(4):
        if 3 * _wrap(one - four, count) >= count:  # the stretch that stays should be long
            break
        one, two, three, four = two, three, four, one
    _reverse(state, book, one, _wrap(two - one, count))
    _reverse(state, book, two, _wrap(three - two, count))
    _reverse(state, book, three, _wrap(four - three, count))
    _reverse(state, book, one, _wrap(four - one, count))


@inner_kernel
def _two_opt(state: Ints, book: Ints, before: int, first: int, last: int) -> None:
    """Reverse the stretch from `first`, which lies beside `before`, to `last`; or all the rest."""
    count = state.shape[1]
    if _beside(state, before, 1) != first:
        first, last = last, first
    start = state[PLACE, first]
    size = _wrap(state[PLACE, last] - start, count) + 1
    if 2 * size > count:
        start, size = _wrap(start + size, count), count - size
    _reverse(state, book, start, size)


@inner_kernel
def _reverse(state: Ints, book: Ints, start: int, size: int) -> None:
    if size > 1:
        book[book[LOGGED]], book[book[LOGGED] + 1] = start, size
        book[LOGGED] += 2
        _mirror(state, start, size)


@inner_kernel
def _undo(state: Ints, book: Ints, logged: int) -> None:
    while book[LOGGED] > logged:
        book[LOGGED] -= 2
        _mirror(state, book[book[LOGGED]], book[book[LOGGED] + 1])


@inner_kernel
def _mirror(state: Ints, low: int, size: int) -> None:
    count = state.shape[1]
    high, pairs = _wrap(low + size - 1, count), size >> 1
    while pairs:
        unwrapped = min(pairs, count - low, high + 1)
        for step in range(unwrapped):
            # Unsigned indices spare numba's test for a negative one.
            left, right = np.uint64(low + step), np.uint64(high - step)
            one, other = np.uint64(state[ORDER, left]), np.uint64(state[ORDER, right])
            state[ORDER, left], state[PLACE, other] = other, left
            state[ORDER, right], state[PLACE, one] = one, right
        low, high = _wrap(low + unwrapped, count), _wrap(high - unwrapped, count)
        pairs -= unwrapped


@inner_kernel
def _enqueue_unlisted(state: Ints, book: Ints, sources: Ints) -> None:
    """Queue the stops that are reached by a leg on no shortlist."""
    for place in range(state.shape[1]):
        before, stop, listed = state[ORDER, place - 1], state[ORDER, place], False
        for rank in range(sources.shape[1]):
            listed |= sources[stop, rank] == before
        if not listed:
            _enqueue(state, book, before)


@inner_kernel
def _enqueue(state: Ints, book: Ints, stop: int) -> None:
    slot = _wrap(book[HEAD] + book[WAITING], state.shape[1])
    if not state[QUEUED, stop]:
        state[QUEUE, slot], state[QUEUED, stop] = stop, 1
        book[WAITING] += 1


@inner_kernel
def _beside(state: Ints, stop: int, step: int) -> int:
    return int(state[ORDER, _wrap(state[PLACE, stop] + step, state.shape[1])])


@inner_kernel
def _wrap(place: int, count: int) -> int:
    return place + (count if place < 0 else 0) - (count if place >= count else 0)


@inner_kernel
def _draw(book: Ints, below: int) -> int:
    """Knuth's 64-bit linear congruential generator, of which the high bits are used."""
    book[RANDOM] = wrapped(book[RANDOM], 6364136223846793005, 1442695040888963407)
    return int(((book[RANDOM] >> 33) & 0x7FFFFFFF) * below >> 31)
