"""The planner of a user's job shop."""

import math

import numpy as np
from numpy.random import Generator

from cigar_core.domains.jobshop.moved import match_operations
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.search.job_insertion import JobInsertion
from cigar_core.domains.jobshop.search.orders import OperationOrders
from cigar_core.domains.jobshop.search.repair import repair
from cigar_core.domains.jobshop.search.routing import Routing
from cigar_core.domains.jobshop.search.rules import dispatch, lower_bound
from cigar_core.domains.jobshop.search.survival import SpacedSurvival
from cigar_core.domains.jobshop.search.tabu import TabuSearch
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.numerics.problem import Floats, Genome, Genomes
from cigar_core.planning.planner import Halt, Planner, Strategy

LARGEST_POPULATION = 32
GENERATIONS = 20
LEAST_MOVES_PER_OPERATION = 6
LONGEST_SEARCH_SECONDS = 0.4


class ShopPlanner(Planner[Shop]):
    """A job shop as a `Planner`. A genome is an order of its operations; the aim is makespan."""

    encoding: OperationOrders

    def __init__(self, shop: Shop) -> None:
        self.shop = shop
        self._routing = Routing.of(shop.job, shop.machine, shop.duration)
        self.encoding = OperationOrders(self._routing)
        self.lower_bound = lower_bound(self._routing)
        self.moves_per_second = 1e9 / (450 + 1.4 * len(shop.job))
        self._insertion = JobInsertion(self._routing)
        self._tabu = TabuSearch(self._routing, self.lower_bound)

    def evaluate(self, genomes: Genomes) -> Floats:
        return self._routing.makespans(genomes)

    def encode(self, plan: Schedule) -> Genome:
        routing = Routing.of(plan.problem.job, plan.problem.machine, plan.problem.duration)
        return routing.in_step_order(np.argsort(plan.start, kind="stable"))

    def decode(self, genome: Genome) -> Floats:
        """The start time of each operation, in the shop's own order."""
        return self._routing.starts(genome)

    def by_rule(self) -> Genome:
        return dispatch(*self._routing, self._routing.work_after() + self._routing.duration)

    def carry_over(self, earlier: Shop, plan: Genome) -> Genome:
        routing = Routing.of(earlier.job, earlier.machine, earlier.duration)
        matches = match_operations(earlier, self.shop)
        if (matches < 0).all():
            return self.by_rule()
        known = np.bincount(self._routing.job, matches >= 0) > 0
        return self._insertion.insert_new_jobs(
            repair(self._routing, matches, routing.times(plan)), known
        )

    def strategy(self, moves: int, remembered: int) -> Strategy:
        """A population and an effort for each individual that both grow with the budget.

        Half of the first population starts afresh even with memory: a week with another
        bottleneck needs a plan of another shape, which tabu search is slow to reach.
        """
        operations = self.encoding.length
        population = min(2 * max(round(math.sqrt(moves / operations) / 8), 1), LARGEST_POPULATION)
        effort = max(moves // (population * GENERATIONS), LEAST_MOVES_PER_OPERATION * operations)
        return Strategy(
            population,
            effort=min(effort, int(LONGEST_SEARCH_SECONDS * self.moves_per_second)),
            survive=SpacedSurvival(self.encoding),
            seeded=population // 2 if remembered else 0,
            variant=self.encoding.variant,
        )

    def improve(
        self, genome: Genome, effort: int, rng: Generator, halt: Halt, spent: float = 0
    ) -> None:
        spent = self._insertion.improve(genome, effort, rng, halt)
        self._tabu.improve(genome, effort - spent, rng, halt)
