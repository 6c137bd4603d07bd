"""Fitting the tour of an earlier problem to today's stops."""

import numpy as np

from cigar_core.domains.tsp.search.construction import insert_cheaply
from cigar_core.domains.tsp.search.network import Network
from cigar_core.domains.tsp.stops import Stops
from cigar_core.numerics.problem import Floats, Genome, Ints

GONE = -1
MOVED_FACTOR = 1.5
"""In a matrix, a stop has moved if both of its legs have grown by this factor."""


def carry_over(earlier: Stops, plan: Genome, stops: Stops, network: Network) -> Genome:
    """Known stops keep their order; new and moved ones go where they add least."""
    number_of = {name: stop for stop, name in enumerate(stops.names)}
    matches = np.array([number_of.pop(name, GONE) for name in earlier.names])
    then = plan[matches[plan] != GONE]
    now = matches[then]
    if not len(now):
        return network.nearest_neighbour_tour.copy()
    if earlier.metric == "matrix" and earlier.matrix is not None:
        moved = _moved_in_matrix(_legs(earlier.matrix, then), _legs(network.distances, now))
    elif stops.metric != "matrix" and earlier.points is not None and stops.points is not None:
        moved = (earlier.points[then] != stops.points[now]).any(axis=1)
    else:
        moved = np.zeros(len(now), np.bool_)
    # Stops that moved only a little are best left in place, so both ways are tried.
    orders = [now] if moved.all() or not moved.any() else [now, now[~moved]]
    tours = [_complete(order, network) for order in orders]
    return min(tours, key=lambda tour: _legs(network.distances, tour).sum())


def _complete(order: Ints, network: Network) -> Genome:
    missing = np.setdiff1d(np.arange(len(network.distances)), order)
    return insert_cheaply(order, missing, network.distances, network.inbound)


def _legs(distances: Floats, order: Genome) -> Floats:
    return distances[order, np.roll(order, -1)]


def _moved_in_matrix(legs_then: Floats, legs_now: Floats) -> Genome:
    grown = legs_now > MOVED_FACTOR * legs_then
    return np.logical_and(grown, np.roll(grown, 1))
