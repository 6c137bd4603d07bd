"""Held and Karp's lower bound, and the short lists of promising legs that come with it.

A 1-tree spans all stops but stop 0, which joins it by two legs. Every tour is a 1-tree, so the
lightest one is a lower bound, whatever the penalties for leaving and entering each stop.
The ascent adjusts the penalties until the 1-tree looks as much like a tour as it can.
"""

from typing import NamedTuple

import numpy as np

from cigar_core.domains.tsp.search.ascent import ENTER, LEAVE, ascend, cluster
from cigar_core.numerics.compiled import kernel
from cigar_core.numerics.problem import Floats, Genome, Ints

SHORTLIST = 6
FIRST_STEP, LAST_STEP = 0.2, 0.005
"""Changes of a penalty, as shares of the empty space around a cluster."""
SCHEDULES = ((300, 16, 30), (2_000, 5, 16), (np.inf, 3, 24))
"""Up to so many stops: rounds, each checked on the full graph, and steps in a round."""


class _OneTree(NamedTuple):
    bound: float
    legs: Ints
    weights: Floats
    penalties: Floats


def relax(distances: Floats, inbound: Floats, tour: Genome) -> tuple[float, Ints]:
    """The lower bound, and for each stop the stops that likely come before it, nearest first.

    `inbound` is the transpose of `distances`, and the same object if they are symmetric.
    """
    count, one_way = len(distances), inbound is not distances
    width = min(SHORTLIST, count - 1)
    penalties = np.zeros((2, count))
    best = latest = _OneTree(*_lightest_one_tree(distances, inbound, penalties), penalties)
    clusters = cluster(best.legs[:-1], best.weights[:-1])
    if one_way:  # a stop that is cheap to leave may be dear to enter, and need a large penalty
        clusters.moat[:count] += np.median(best.weights)
    sources = _candidates(inbound, penalties, best.legs, best.weights, width)
    shortlisted = np.column_stack([sources.ravel(), np.repeat(np.arange(count), width)])
    # The legs of one whole tour keep the ascent on a sparse graph from running away.
    legs = np.vstack([shortlisted, np.column_stack([tour, np.roll(tour, -1)])])
    rounds, steps = next((rounds, steps) for most, rounds, steps in SCHEDULES if count <= most)
    for sizes in np.geomspace(FIRST_STEP, LAST_STEP, rounds * steps).reshape(rounds, steps):
        legs = _distinct(np.vstack([legs, latest.legs, latest.legs[:, ::-1]]), count, one_way)
        penalties = ascend(
            legs, distances[legs[:, 0], legs[:, 1]], penalties, clusters, sizes, one_way
        )
        latest = _OneTree(*_lightest_one_tree(distances, inbound, penalties), penalties)
        best = latest if latest.bound > best.bound else best
    sources = _candidates(inbound, best.penalties, best.legs, best.weights, width)
    nearest_first = np.argsort(np.take_along_axis(inbound, sources, 1), axis=1, kind="stable")
    return best.bound, np.take_along_axis(sources, nearest_first, 1)


def _distinct(legs: Ints, count: int, one_way: bool) -> Ints:
    legs = legs if one_way else np.sort(legs, axis=1)
    codes = np.sort(legs[:, 0] * count + legs[:, 1])
    return np.column_stack(np.divmod(codes[np.diff(codes, prepend=-1) > 0], count))


@kernel
def _lightest_one_tree(
    distances: Floats, inbound: Floats, penalties: Floats
) -> tuple[float, Ints, Floats]:
    """Prim's method on the full graph: the bound, then (stop, parent) rows and their weights.

    Parents come before their children. The last two rows are those of stop 0.
    """
    count = len(distances)
    tree, weights = np.empty((count, 2), np.int64), np.empty(count)
    outside, parent = np.empty(count, np.int64), np.empty(count, np.int64)
    reach = np.empty(count)
    for slot in range(count - 2):
        outside[slot], reach[slot] = slot + 2, np.inf
    newest = 1
    for row in range(count - 2):
        left, best, least = count - 2 - row, 0, np.inf
        for slot in range(left):
            weight = _lighter_direction(distances, inbound, penalties, newest, outside[slot])
            if weight <= reach[slot]:
                reach[slot], parent[slot] = weight, newest
            if reach[slot] < least:
                best, least = slot, reach[slot]
        newest = outside[best]
        tree[row, 0], tree[row, 1], weights[row] = newest, parent[best], least
        for slot in range(best, left - 1):
            outside[slot] = outside[slot + 1]
            reach[slot], parent[slot] = reach[slot + 1], parent[slot + 1]
    taken = 0
    for row in range(count - 2, count):
        weights[row], tree[row, 0] = np.inf, 0
        for stop in range(1, count):
            weight = _lighter_direction(distances, inbound, penalties, 0, stop)
            if weight < weights[row] and stop != taken:
                weights[row], tree[row, 1] = weight, stop
        taken = tree[row, 1]
    bound = 0.0
    for row in range(count):
        bound += weights[row] - penalties[LEAVE, row] - penalties[ENTER, row]
    return bound, tree, weights


@kernel
def _lighter_direction(
    distances: Floats, inbound: Floats, penalties: Floats, one: int, other: int
) -> float:
    there = distances[one, other] + penalties[LEAVE, one] + penalties[ENTER, other]
    back = inbound[one, other] + penalties[LEAVE, other] + penalties[ENTER, one]
    return float(min(there, back))


@kernel
def _candidates(
    inbound: Floats, penalties: Floats, tree: Ints, weights: Floats, width: int
) -> Ints:
    """The legs into each stop that would add least to the 1-tree (Helsgaun's α-nearness)."""
    count = len(inbound)
    sources = np.empty((count, width), np.int64)
    row_of, on_path = np.empty(count, np.int64), np.empty(count, np.int64)
    for row in range(count):
        row_of[tree[row, 0]], on_path[row] = row, -1
    displaced, regrets = np.empty(count), np.empty(width)
    for stop in range(count):
        # A new leg displaces the heaviest one on the tree's path between its ends.
        displaced[stop], on_path[stop], here = -np.inf, stop, stop
        while here > 1:
            above = tree[row_of[here], 1]
            displaced[above], on_path[above] = max(displaced[here], weights[row_of[here]]), stop
            here = above
        for row in range(count - 2):
            if on_path[tree[row, 0]] != stop:
                displaced[tree[row, 0]] = max(displaced[tree[row, 1]], weights[row])
        displaced[0] = weights[-1]
        for rank in range(width):
            regrets[rank] = np.inf
        for offset in range(1, count):
            other = stop + offset - (count if stop + offset >= count else 0)
            weight = inbound[stop, other] + penalties[LEAVE, other] + penalties[ENTER, stop]
            regret = weight - displaced[other if stop else 0]
            rank = width
            while rank and regret < regrets[rank - 1]:
                rank -= 1
                if rank + 1 < width:
                    regrets[rank + 1], sources[stop, rank + 1] = regrets[rank], sources[stop, rank]
            if rank < width:
                regrets[rank], sources[stop, rank] = regret, other
    return sources
