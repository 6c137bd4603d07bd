"""Edge assembly crossover (Nagata and Kobayashi's EAX), one alternating cycle at a time.

The legs in which two tours differ fall into cycles v0, v1, v2, ... that alternate between a leg
of the mother (v0 to v1) and one of the father (v2 to v1). Switching a cycle over to the father's
legs may split the tour; the loops are then joined by the cheapest exchange of two legs.
"""

import numpy as np

from cigar_core.numerics.compiled import inner_kernel, kernel
from cigar_core.numerics.problem import Floats, Genomes, Ints

BEFORE, AFTER = 0, 1
NONE = -1
MAX_TRIALS = 100


@kernel
def link_tours(tours: Genomes) -> Genomes:
    """For each tour, the stop before and the stop after every stop."""
    links = np.empty((len(tours), 2, tours.shape[1]), np.int16)
    for row in range(len(tours)):
        for place in range(tours.shape[1]):
            before, stop = tours[row, place - 1], tours[row, place]
            links[row, BEFORE, stop], links[row, AFTER, before] = before, stop
    return links


@kernel
def shared_legs(these: Genomes, those: Genomes, one_way: bool) -> Floats:
    """The share of its legs that each of `these` linked tours has in common with `those`."""
    count = these.shape[2]
    shares = np.empty((len(these), len(those)))
    for one in range(len(these)):
        for other in range(len(those)):
            shared = np.int16(0)
            for stop in range(count):
                after = these[one, AFTER, stop]
                along, against = those[other, AFTER, stop], those[other, BEFORE, stop]
                shared = np.int16(shared + ((after == along) | (after == against) & (not one_way)))
            shares[one, other] = shared / count
    return shares


@kernel
def assemble(
    tours: Genomes, families: Ints, starts: Ints, coins: Ints,
    distances: Floats, sources: Ints, one_way: bool,
) -> Genomes:  # fmt: skip
    """One child for each row of `families`, which names a mother and fathers in linked `tours`.

    `starts` has a random stop for each parent, and `coins` two random bits for each stop.
    """
    children = np.empty((len(families), tours.shape[2]), np.int16)
    for row in range(len(families)):
        links = tours[families[row, 0]]
        for mate in range(1, families.shape[1]):
            father = tours[families[row, mate]]
            stops, ends = _alternating_cycles(links, father, one_way, starts[row, mate], coins)
            links = _take_cycles(links, stops, ends, distances, sources, one_way)
        before, here = int(np.int64(links[BEFORE, 0])), 0
        for place in range(tours.shape[2]):
            children[row, place] = here
            before, here = here, _onward(links, before, here)
    return children


@kernel
def _take_cycles(
    links: Genomes, stops: Ints, ends: Ints, distances: Floats, sources: Ints, one_way: bool
) -> Genomes:
    """`links` with every cycle switched that shortens the tour, alone or with one partner."""
    loop_of, gains, trials = np.empty(links.shape[1], np.int64), np.empty(len(ends) - 1), 0
    for index in range(len(gains)):
        gains[index] = _gain(stops[ends[index] : ends[index + 1]], distances)
    for index in range(len(gains)):
        cycle, gain = stops[ends[index] : ends[index + 1]], gains[index]
        if gain <= 0 or trials >= MAX_TRIALS or not _fits(links, cycle, one_way):
            continue
        trials += 1
        trial = links.copy()
        _switch(trial, cycle)
        sizes, firsts = _find_loops(trial, loop_of)
        partner = _partner(trial, loop_of, stops, ends, gains, one_way, gain)
        if _join_loops(trial, loop_of, sizes, firsts, distances, sources, one_way, gain) > 0:
            links = trial
        elif partner != NONE:
            trial, gain = links.copy(), gain + gains[partner]
            _switch(trial, cycle)
            _switch(trial, stops[ends[partner] : ends[partner + 1]])
            sizes, firsts = _find_loops(trial, loop_of)
            if _join_loops(trial, loop_of, sizes, firsts, distances, sources, one_way, gain) > 0:
                links = trial
    return links


@inner_kernel
def _partner(
    links: Genomes, loop_of: Ints, stops: Ints, ends: Ints, gains: Floats, one_way: bool,
    gain: float,
) -> int:  # fmt: skip
    """The best cycle that runs through more than one loop and loses less than `gain`."""
    best, bar = NONE, -gain
    for index in range(len(gains)):
        if gains[index] > bar:
            cycle, bridges = stops[ends[index] : ends[index + 1]], False
            for stop in cycle:
                bridges |= loop_of[stop] != loop_of[cycle[0]]
            if bridges and _fits(links, cycle, one_way):
                best, bar = index, gains[index]
    return best


@kernel
def _alternating_cycles(
    mother: Genomes, father: Genomes, one_way: bool, first_stop: int, coins: Ints
) -> tuple[Ints, Ints]:
    """The stops of all cycles, one after another, and the places at which cycles start and end."""
    count = mother.shape[1]
    unused = np.empty((2, 2, count), np.int16)
    _unshared(mother, father, one_way, unused[0])
    _unshared(father, mother, one_way, unused[1])
    stops, ends = np.empty(2 * count, np.int64), np.zeros(count + 1, np.int64)
    path, seen_at = np.empty(2 * count + 1, np.int64), np.zeros((2, count), np.int64)
    cycles = drawn = 0
    for offset in range(count):
        path[0], last = first_stop + offset - (count if first_stop + offset >= count else 0), 0
        seen_at[0, path[0]] = 0
        while True:
            here, turn = path[last], last & 1
            side = AFTER - turn
            if not one_way:
                side = coins[drawn - first_stop]
                side = side if unused[turn, side, here] != NONE else 1 - side
            there = np.int64(unused[turn, side, here])
            if there == NONE:
                break
            mirror = 1 - side if unused[turn, 1 - side, there] == here else side
            unused[turn, side, here] = unused[turn, mirror, there] = NONE
            drawn += 1
            last += 1
            path[last], start = there, seen_at[1 - turn, there]
            if start < last and start & 1 != turn and path[start] == there:
                first = start + (start & 1)  # a cycle opens with a leg of the mother
                for step in range(last - start):
                    stops[ends[cycles] + step] = path[first + step]
                ends[cycles + 1] = ends[cycles] + last - start
                cycles, last = cycles + 1, start
            else:
                seen_at[1 - turn, there] = last
    return stops, ends[: cycles + 1]


@inner_kernel
def _unshared(links: Genomes, others: Genomes, one_way: bool, own: Genomes) -> None:
    for side in range(2):
        opposite = side if one_way else 1 - side
        for stop in range(links.shape[1]):
            beside = links[side, stop]
            shared = (beside == others[side, stop]) | (beside == others[opposite, stop])
            own[side, stop] = NONE if shared else beside


@inner_kernel
def _gain(cycle: Ints, distances: Floats) -> float:
    gain = 0.0
    for step in range(0, len(cycle), 2):
        gain += distances[cycle[step], cycle[step + 1]] - distances[cycle[step], cycle[step - 1]]
    return gain


@inner_kernel
def _fits(links: Genomes, cycle: Ints, one_way: bool) -> bool:
    """Whether earlier switches have left all of the mother's legs in this cycle."""
    for step in range(0, len(cycle), 2):
        tail, head = cycle[step], cycle[step + 1]
        if links[AFTER, tail] != head and (one_way or links[BEFORE, tail] != head):
            return False
    return True


@inner_kernel
def _switch(links: Genomes, cycle: Ints) -> None:
    """One-way legs keep their sides; others take whichever side of a stop is free."""
    for step in range(0, len(cycle), 2):
        tail, head = cycle[step], cycle[step + 1]
        links[AFTER if links[AFTER, tail] == head else BEFORE, tail] = NONE
        links[BEFORE if links[BEFORE, head] == tail else AFTER, head] = NONE
    for step in range(0, len(cycle), 2):
        tail, head = cycle[step], cycle[step - 1]
        links[AFTER if links[AFTER, tail] == NONE else BEFORE, tail] = head
        links[BEFORE if links[BEFORE, head] == NONE else AFTER, head] = tail


@kernel
def _find_loops(links: Genomes, loop_of: Ints) -> tuple[Ints, Ints]:
    """Fill in `loop_of`. Returns the size of each loop, and one of its stops."""
    count, loops = len(loop_of), 0
    sizes, firsts = np.empty(count // 2, np.int64), np.empty(count // 2, np.int64)
    for stop in range(count):
        loop_of[stop] = NONE
    for stop in range(count):
        if loop_of[stop] == NONE:
            sizes[loops], firsts[loops] = _label(links, loop_of, stop, loops), stop
            loops += 1
    return sizes[:loops], firsts[:loops]


@kernel
def _join_loops(
    links: Genomes, loop_of: Ints, sizes: Ints, firsts: Ints,
    distances: Floats, sources: Ints, one_way: bool, gain: float,
) -> float:  # fmt: skip
    """Join the smallest loop to another until one is left. Returns what remains of `gain`."""
    count, loops = len(loop_of), len(sizes)
    exchange = np.empty(4, np.int64)
    for _ in range(loops - 1):
        smallest = 0
        for loop in range(loops):
            smallest = loop if sizes[loop] < sizes[smallest] else smallest
        first = firsts[smallest]
        gain -= _cheapest_join(links, loop_of, distances, sources, one_way, first, exchange)
        if gain <= 0:
            break
        host = loop_of[exchange[2]]
        sizes[host] += _label(links, loop_of, first, host)
        sizes[smallest] = count + 1
        _switch(links, exchange)
    return gain


@inner_kernel
def _cheapest_join(
    links: Genomes, loop_of: Ints, distances: Floats, sources: Ints, one_way: bool,
    first: int, exchange: Ints,
) -> float:  # fmt: skip
    """The cost of joining the loop of `first` to another by the cycle put into `exchange`."""
    least, loop = np.inf, loop_of[first]
    before, here = int(np.int64(links[BEFORE, first])), first
    while True:
        for rank in range(sources.shape[1]):
            source = sources[here, rank]
            if loop_of[source] == loop:
                continue
            for own_side in range(1 if one_way else 2):
                for other_side in range(int(one_way), 2):
                    tail, head = links[own_side, here], links[other_side, source]
                    cost = distances[source, here] + distances[tail, head]
                    cost -= distances[tail, here] + distances[source, head]
                    if cost < least:
                        least = cost
                        exchange[0], exchange[1] = tail, here
                        exchange[2], exchange[3] = source, head
        before, here = here, _onward(links, before, here)
        if here == first:
            return least


@inner_kernel
def _label(links: Genomes, loop_of: Ints, first: int, loop: int) -> int:
    before, here, size = int(np.int64(links[BEFORE, first])), first, 0
    while loop_of[here] != loop:
        loop_of[here] = loop
        before, here = here, _onward(links, before, here)
        size += 1
    return size


@inner_kernel
def _onward(links: Genomes, before: int, here: int) -> int:
    return int(np.int64(links[BEFORE, here]) + links[AFTER, here] - before)
