"""Building, completing and measuring tours."""

import numpy as np

from cigar_core.numerics.compiled import kernel
from cigar_core.numerics.problem import Floats, Genome, Genomes, Ints

DETOUR_CHANCE = 0.1


@kernel
def tour_lengths(tours: Genomes, distances: Floats) -> Floats:
    """The lengths, summed by stop so that rounding depends on neither start nor direction."""
    lengths, legs = np.zeros(len(tours)), np.empty((2, tours.shape[1]))
    for row in range(len(tours)):
        for place in range(tours.shape[1]):
            before, stop = tours[row, place - 1], tours[row, place]
            legs[0, before] = legs[1, stop] = distances[before, stop]
        for stop in range(tours.shape[1]):
            lengths[row] += (legs[0, stop] + legs[1, stop]) / 2
    return lengths


@kernel
def nearest_neighbour(distances: Floats, first: int, shortlists: Ints, draws: Floats) -> Genome:
    """Go to the first unvisited stop of a shortlist, else to the nearest of all.

    Now and then, by `draws`, the head of a shortlist is passed over. Empty shortlists give the
    textbook rule.
    """
    count = len(distances)
    tour, place_of = np.empty(count, np.int16), np.empty(count, np.int16)
    for stop in range(count):
        tour[stop] = place_of[stop] = stop
    chosen = first
    for place in range(count):
        if place:
            here, chosen = tour[place - 1], -1
            for rank in range(int(draws[place] < DETOUR_CHANCE), shortlists.shape[1]):
                if place_of[shortlists[here, rank]] >= place:
                    chosen = shortlists[here, rank]
                    break
            if chosen < 0:
                nearest = np.inf
                for stop in range(count):
                    if distances[here, stop] < nearest and place_of[stop] >= place:
                        chosen, nearest = stop, distances[here, stop]
        displaced, slot = tour[place], place_of[chosen]
        tour[slot], place_of[displaced] = displaced, slot
        tour[place], place_of[chosen] = chosen, place
    return tour


@kernel
def insert_cheaply(kept: Ints, missing: Ints, distances: Floats, inbound: Floats) -> Genome:
    """The round trip `kept`, with each missing stop put where it adds least."""
    tour = np.empty(len(kept) + len(missing), np.int16)
    legs = np.empty(len(tour))  # the leg that arrives at each place
    size = len(kept)
    for place in range(size):
        tour[place], legs[place] = kept[place], distances[kept[place - 1], kept[place]]
    for stop in missing:
        best, least, before = 0, np.inf, tour[size - 1]
        for place in range(size):
            detour = inbound[stop, before] + distances[stop, tour[place]] - legs[place]
            if detour < least:
                best, least = place, detour
            before = tour[place]
        legs[best] = distances[stop, tour[best]]
        arriving = inbound[stop, tour[best - 1 if best else size - 1]]
        for place in range(size, best, -1):
            tour[place], legs[place] = tour[place - 1], legs[place - 1]
        tour[best], legs[best] = stop, arriving
        size += 1
    return tour
