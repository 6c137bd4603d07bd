"""Selections of subtrees: disjoint, most promising, extinct, and those to draw."""

import heapq

import numpy as np

from cigar_core.explain.genes import Mask
from cigar_core.explain.tree import NO_NODE, Tree
from cigar_core.numerics.problem import Ints

WEIGHT_SHARE = 0.15
"""The default weight limit, as a share of all individuals."""
SMALLEST_CLUSTER = 3


def default_limit(tree: Tree) -> int:
    return max(round(WEIGHT_SHARE * len(tree.individuals)), SMALLEST_CLUSTER)


def disjoint_subtrees(tree: Tree, limit: int) -> Ints:
    """The largest subtrees of at most `limit` leaves, fittest first. Each leaf is in one."""
    return _topmost(tree, tree.cases["weight"] <= limit)


def most_promising(tree: Tree, limit: int) -> int:
    """The fittest of the disjoint subtrees, preferring the heavy and then the long-lived."""
    candidates = disjoint_subtrees(tree, limit)
    cases = tree.cases[candidates]
    light, brief = cases["weight"] < limit / 4, cases["last_alive"] == cases["low"]
    return int(candidates[np.argmin(2 * light + brief)])


def lost_clusters(tree: Tree, limit: int) -> Ints:
    """The largest subtrees within `limit` that have no member left alive, fittest first."""
    cases = tree.cases
    extinct = cases["last_alive"] < cases["last_alive"][0]
    found = _topmost(tree, extinct & (cases["weight"] <= limit))
    return found[cases["weight"][found] >= SMALLEST_CLUSTER]


def branches(tree: Tree, top: int, count: int) -> Ints:
    """At most `count` subtrees that partition the leaves of `top`, split where they differ most."""
    cases = tree.cases

    def entry(case: int) -> tuple[float, int, int]:
        return -cases["spread"][case], -cases["weight"][case], case

    heap = [entry(top)]
    while len(heap) < count and cases["left"][case := heap[0][2]] != NO_NODE:
        if cases["spread"][case] == 0 < cases["spread"][top]:
            break  # identical individuals are told apart only on zooming in
        heapq.heapreplace(heap, entry(cases["left"][case]))
        heapq.heappush(heap, entry(cases["right"][case]))
    return np.sort([case for *_, case in heap])


def _topmost(tree: Tree, chosen: Mask) -> Ints:
    """The roots of the chosen subtrees, fittest first. `chosen` must hold whole subtrees."""
    parents = tree.cases["parent"]
    found = np.flatnonzero(chosen & ((parents == NO_NODE) | ~chosen[parents]))
    return found[np.argsort(-tree.cases["fitness"][found], kind="stable")]
