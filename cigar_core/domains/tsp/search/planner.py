"""The planner of a user's round trip."""

import numpy as np
from numpy.random import Generator

from cigar_core.domains.tsp.route import Route
from cigar_core.domains.tsp.search.breeding import EdgeAssembly
from cigar_core.domains.tsp.search.construction import tour_lengths
from cigar_core.domains.tsp.search.distances import distance_matrix
from cigar_core.domains.tsp.search.network import Network
from cigar_core.domains.tsp.search.repair import carry_over
from cigar_core.domains.tsp.stops import Stops
from cigar_core.numerics.problem import Floats, Genome, Genomes
from cigar_core.planning.planner import Halt, Planner, Strategy
from cigar_core.settings.machine import available_cores

GENERATIONS = 18
"""About how many a population needs to converge."""
STOPS_PER_KICK = 500
SMALLEST, USUAL, LARGEST = 8, 100, 300
"""Sizes of the population."""
RESTARTS = 6
"""A population grows past the usual size only if it can converge this often."""


class TourPlanner(Planner[Stops]):
    """A round trip as a `Planner`. A genome is the order of the stops.

    A move stands for one kick of local search with the descent that follows, and for a share of
    the crossover, which is most of the work and runs on `threads` threads (by default, all).
    """

    encoding: EdgeAssembly

    def __init__(self, stops: Stops, threads: int | None = None) -> None:
        self.stops = stops
        self.network = Network.of(distance_matrix(stops))
        self.encoding = EdgeAssembly(self.network, threads or available_cores())
        self.lower_bound = self.network.lower_bound
        count = len(stops.names)
        # Few kicks for each individual, because the same time does more in crossover.
        self._kicks = max(count // STOPS_PER_KICK, 1)
        self.moves_per_second = self._kicks / (1e-4 + 2.5e-7 * count + 1e-10 * count**2)

    def evaluate(self, genomes: Genomes) -> Floats:
        return tour_lengths(genomes, self.network.distances)

    def by_rule(self) -> Genome:
        """From the first stop, always on to the nearest one not yet visited."""
        return self.network.nearest_neighbour_tour.copy()

    def encode(self, plan: Route) -> Genome:
        return plan.order.astype(np.int16)

    def decode(self, genome: Genome) -> Genome:
        """The order from the file's first stop."""
        return np.roll(genome, -int(genome.argmin())).astype(np.int64)

    def carry_over(self, earlier: Stops, plan: Genome) -> Genome:
        return carry_over(earlier, plan, self.stops, self.network)

    def strategy(self, moves: int, remembered: int) -> Strategy:
        """The largest population that converges within the budget; spare moves go to restarts.

        A remembered tour is polished first, which gives a good tour long before crossover does.
        """
        affordable = moves // (self._kicks * GENERATIONS)
        population = max(SMALLEST, min(affordable, USUAL), min(affordable // RESTARTS, LARGEST))
        polish = min(self.encoding.length // 2, moves // (4 * remembered)) if remembered else 0
        return Strategy(
            population,
            self._kicks,
            survive=self.encoding.survive,
            promising=self.encoding.promising,
            polish=polish,
        )

    def improve(
        self, genome: Genome, effort: int, rng: Generator, halt: Halt, spent: float = 0
    ) -> None:
        self.network.improve(genome, effort, rng, halt)
