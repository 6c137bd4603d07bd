"""The solver's local search, on the tours of an experiment."""

from numpy.random import Generator

from cigar_core.domains.tsp.problem import Cities
from cigar_core.problem import Genomes, Improve
from cigar_core.solve.tour import tour_improver


def kick_step(cities: Cities, kicks: int) -> Improve:
    shorten = tour_improver(cities.distances)

    def improve(tours: Genomes, rng: Generator) -> None:
        for tour in tours:
            shorten(tour, kicks, rng)

    return improve
