"""Subgradient ascent on the penalties of a 1-tree, over a sparse set of legs.

Penalties change for whole clusters of stops as well as for single ones, each in proportion to the
empty space around it. One size of step would suit either short legs or long ones, never both.
"""

from typing import NamedTuple

import numpy as np

from cigar_core.numerics.compiled import kernel
from cigar_core.numerics.problem import Floats, Ints

LEAVE, ENTER = 0, 1
"""The rows of a table of penalties."""
MOMENTUM = 0.5


class Clusters(NamedTuple):
    """Single-linkage clusters: first the stops themselves, last the one that holds them all."""

    parent: Ints
    moat: Floats
    """By how much the leg out of a cluster is longer than the longest leg within it."""


def cluster(tree: Ints, lengths: Floats) -> Clusters:
    """The clusters that the legs of a minimum spanning tree join."""
    shortest_first = np.argsort(lengths, kind="stable")
    parent = _merge_in_order(tree[shortest_first])
    height = np.concatenate([np.zeros(len(tree) + 1), lengths[shortest_first]])
    return Clusters(parent, height[parent] - height)


@kernel
def _merge_in_order(tree: Ints) -> Ints:
    parent, group = np.arange(2 * len(tree) + 1), np.arange(2 * len(tree) + 1)
    for row in range(len(tree)):
        for end in range(2):
            merged = _root(group, tree[row, end])
            parent[merged] = group[merged] = len(tree) + 1 + row
    return parent


@kernel
def ascend(
    legs: Ints, lengths: Floats, start: Floats, clusters: Clusters, sizes: Floats, one_way: bool
) -> Floats:
    """The best penalties met in a step of each of the `sizes`, from the penalties `start`."""
    count, (parent, moat) = start.shape[1], clusters
    penalties, best_penalties, best = start.copy(), start, -np.inf
    drift, weights = np.zeros((2, len(parent))), np.empty(len(legs))
    for size in sizes:
        for leg in range(len(legs)):
            weights[leg] = (
                lengths[leg] + penalties[LEAVE, legs[leg, 0]] + penalties[ENTER, legs[leg, 1]]
            )
        excess, bound = np.zeros((2, len(parent))), 0.0
        for row, leg in enumerate(_sparse_one_tree(legs, weights, count)):
            bound += weights[leg] - penalties[LEAVE, row] - penalties[ENTER, row]
            for side in range(2):
                excess[side, row] -= 2
                excess[side, legs[leg, side]] += 1
                excess[side, legs[leg, side if one_way else 1 - side]] += 1
        if bound > best:
            best, best_penalties = bound, penalties.copy()
        for side in range(2):
            for member in range(len(parent) - 1):
                excess[side, parent[member]] += excess[side, member]
                pull = min(max(excess[side, member], -2.0), 2.0)
                drift[side, member] = MOMENTUM * drift[side, member] + (1 - MOMENTUM) * pull
            shift = np.zeros(len(parent))
            for member in range(len(parent) - 2, -1, -1):
                shift[member] = shift[parent[member]] + size * moat[member] * drift[side, member]
            for stop in range(count):
                penalties[side, stop] += shift[stop]
    return best_penalties


@kernel
def _sparse_one_tree(legs: Ints, weights: Floats, count: int) -> Ints:
    """Borůvka's method: every group of stops takes its lightest leg out, until one is left."""
    chosen, open_legs = np.empty(count, np.int64), np.empty(len(legs), np.int64)
    group, lightest = np.empty(count, np.int64), np.empty(count, np.int64)
    least = np.empty(count)
    first, second, remaining = -1, -1, 0
    for leg in range(len(legs)):
        if legs[leg, 0] and legs[leg, 1]:
            open_legs[remaining] = leg
            remaining += 1
        elif first < 0 or weights[leg] < weights[first]:
            first, second = leg, first
        elif second < 0 or weights[leg] < weights[second]:
            second = leg
    chosen[0], chosen[1], size = first, second, 2
    for stop in range(count):
        group[stop], least[stop] = stop, np.inf
    while size < count:
        crossing = 0
        for leg in open_legs[:remaining]:
            one, other = group[legs[leg, 0]], group[legs[leg, 1]]
            if one != other:
                open_legs[crossing] = leg
                crossing += 1
                if weights[leg] < least[one]:
                    least[one], lightest[one] = weights[leg], leg
                if weights[leg] < least[other]:
                    least[other], lightest[other] = weights[leg], leg
        remaining = crossing
        for stop in range(count):
            if least[stop] < np.inf:
                least[stop], leg = np.inf, lightest[stop]
                one, other = _root(group, legs[leg, 0]), _root(group, legs[leg, 1])
                if one != other:
                    group[max(one, other)], chosen[size] = min(one, other), leg
                    size += 1
        for stop in range(count):
            group[stop] = group[group[stop]]
    return chosen


@kernel
def _root(group: Ints, stop: int) -> int:
    while group[stop] != stop:
        group[stop] = group[group[stop]]
        stop = group[stop]
    return stop
