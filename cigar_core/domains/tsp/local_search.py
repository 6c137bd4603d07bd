"""The solver's local search, on the tours of an experiment."""

from numpy.random import Generator

from cigar_core.domains.tsp.problem import Cities
from cigar_core.domains.tsp.search.planner import tour_improver
from cigar_core.numerics.problem import Genomes, Improve


def kick_step(cities: Cities, kicks: int) -> Improve:
    shorten = tour_improver(cities.distances)

    def improve(tours: Genomes, rng: Generator) -> None:
        for tour in tours:
            shorten(tour, kicks, rng)

    return improve
