"""A distance matrix with its candidate legs, nearest-neighbour tour and lower bound."""

import math
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.random import Generator

from cigar_core.domains.tsp.search.construction import nearest_neighbour, tour_lengths
from cigar_core.domains.tsp.search.local_search import kick_and_descend
from cigar_core.domains.tsp.search.one_trees import relax
from cigar_core.numerics.problem import Floats, Genome, Ints
from cigar_core.planning.planner import Halt

ROUNDING = 5e-13
"""More than the relative error of a sum over a tour."""


@dataclass(frozen=True, eq=False)
class Network:
    distances: Floats
    inbound: Floats
    """The transpose of `distances`; the same object if that is symmetric."""
    sources: Ints
    """For each stop, the few stops from which a good tour most likely comes."""
    nearest_neighbour_tour: Genome
    lower_bound: float

    @classmethod
    def of(cls, distances: Floats) -> "Network":
        count = len(distances)
        symmetric = scipy.linalg.issymmetric(distances)
        inbound = distances if symmetric else np.ascontiguousarray(distances.T)
        no_shortlists = np.empty((count, 0), np.int64)
        tour = nearest_neighbour(distances, 0, no_shortlists, np.ones(count))
        if count <= 3:
            shortest = float(tour_lengths(np.array([tour, tour[::-1]]), distances).min())
            return cls(distances, inbound, no_shortlists, tour, shortest)
        bound, sources = relax(distances, inbound, tour)
        bound *= 1 - ROUNDING
        whole = all((row == np.floor(row)).all() for row in distances)
        return cls(distances, inbound, sources, tour, float(math.ceil(bound)) if whole else bound)

    @property
    def one_way(self) -> bool:
        return self.inbound is not self.distances

    def improve(self, tour: Genome, kicks: int, rng: Generator, halt: Halt) -> None:
        if len(tour) > 3:
            seed = int(rng.integers(1, 2**31))
            kick_and_descend(tour, self.inbound, self.sources, self.one_way, kicks, seed, halt)
        else:
            both_ways = np.array([tour, tour[::-1]])
            tour[:] = both_ways[tour_lengths(both_ways, self.distances).argmin()]
