"""The planner of a user's shop."""

import math
from dataclasses import replace

import numpy as np
from numpy.random import Generator, default_rng

from cigar_core.domains.jobshop.conflicts import ImpossibleShopError, refuse_conflicts
from cigar_core.domains.jobshop.moved import earlier_places, match_operations
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.search.annealing import MOVES_PER_SECOND, Annealing
from cigar_core.domains.jobshop.search.bounds import least_possible
from cigar_core.domains.jobshop.search.first_plans import FirstPlans
from cigar_core.domains.jobshop.search.job_insertion import JobInsertion
from cigar_core.domains.jobshop.search.orders import OperationOrders, SplicedOrders
from cigar_core.domains.jobshop.search.repair import repair
from cigar_core.domains.jobshop.search.routing import Routing, Routings
from cigar_core.domains.jobshop.search.scoring import Score, Scoring, score
from cigar_core.domains.jobshop.search.survival import SpacedSurvival
from cigar_core.domains.jobshop.search.tabu import TabuSearch
from cigar_core.domains.jobshop.search.timing import Timing
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.numerics.problem import Floats, Genome, Genomes
from cigar_core.planning.planner import Halt, Planner, Strategy

LARGEST_POPULATION = 32
GENERATIONS = 20
LEAST_MOVES_PER_OPERATION = 6
LONGEST_SEARCH_SECONDS = 0.4
MOVES_TO_FIT = 500_000
"""Of annealing, to make a plan keep its fixed starts and end within the shifts."""
MOVES_TO_SETTLE = 50
"""For each operation, to fit new work into a plan that is to stay steady."""
NEVER = np.zeros(1, np.bool_)
ANNEALING_MOVES, ANNEALING_GENERATIONS = 40, 10
"""One line of plans needs this many moves for each pair of operations. More go to more lines."""


class ShopPlanner(Planner[Shop]):
    """A shop as a `Planner`. A genome is an order of modes, one for each operation.

    Tabu search improves the makespan where only jobs and queues decide the times. Annealing does
    the rest: lateness, changeovers, calendars, and staying close to an `earlier` plan.
    """

    encoding: OperationOrders

    def __init__(self, shop: Shop, earlier: Schedule | None = None) -> None:
        refuse_conflicts(shop)
        self.shop, self._routings, self._timing = shop, Routings.of(shop), Timing.of(shop)
        self._scoring = Scoring.of(shop, self._timing, earlier)
        self._first_plans = FirstPlans(shop, self._routings, self._timing)
        self._least_lateness, self._least_makespan = least_possible(shop, self._timing)
        late = shop.goal == "lateness"
        self.lower_bound = self._least_lateness if late else self._least_makespan
        rules = shop.changeovers, shop.fixed_start, shop.downtime, shop.shifts
        plain = not late and all(rule is None for rule in rules) and not shop.job_release.any()
        self._tabu = TabuSearch(self._routings, self.lower_bound) if plain else None
        self._annealing = self._insertion = None
        if plain and not self._routings.has_choice:
            self._insertion = JobInsertion(Routing.of(shop.job, shop.machine, shop.duration))
        if self._tabu and not earlier:
            self.moves_per_second = self._tabu.moves_per_second
        else:
            self._annealing = Annealing(self._timing, self._scoring, self._least_lateness)
            self.moves_per_second = MOVES_PER_SECOND
        orders = OperationOrders if plain else SplicedOrders
        self.encoding = orders(self._routings, self._first_plans.fresh)
        self._by_rule = self._fitted(self._first_plans.by_rule())
        if self._score(self._by_rule).overrun:
            raise self._why_nothing_fits()

    @property
    def least_score(self) -> float:
        scoring = self._scoring
        return scoring.least + self._least_lateness + scoring.makespan_weight * self._least_makespan

    def evaluate(self, genomes: Genomes) -> Floats:
        if self._annealing:
            return np.array([self._score(genome).total for genome in genomes])
        plans = map(self._routings.split, genomes)  # the same scores, several times as fast
        return np.array([routing.makespan(order) for order, _, routing in plans])

    def objective(self, genome: Genome) -> float:
        found = self._score(genome)
        return found.lateness if self.shop.goal == "lateness" else found.makespan

    def encode(self, plan: Schedule) -> Genome:
        modes = plan.problem.mode_on(plan.machine).astype(np.int32)
        routing = Routings.of(plan.problem).with_modes(modes)
        return modes[routing.in_step_order(np.argsort(plan.start, kind="stable"))]

    def decode(self, genome: Genome) -> Floats:
        return _decisions(self.shop, self._timing, genome)

    def by_rule(self) -> Genome:
        return self._by_rule.copy()

    def carry_over(self, earlier: Shop, plan: Genome) -> Genome:
        """Operations keep their order and, if they may, their machine.

        A new job that is due runs just in time. Any other is spread evenly over the plan, which
        disturbs every machine a little, and is mended far sooner than one packed into early gaps.
        """
        shop, matches = self.shop, match_operations(earlier, self.shop)
        if (matches < 0).all():
            return self.by_rule()
        then = Schedule(earlier, _decisions(earlier, Timing.of(earlier), plan))
        kept = shop.mode_on(earlier_places(then, shop, matches)[0])
        modes = np.where(kept >= 0, kept, self._routings.split(self._by_rule)[1]).astype(np.int32)
        routing = self._routings.with_modes(modes)
        if self._tabu:
            order, _, old_routing = Routings.of(earlier).split(plan)
            order = repair(routing, matches, old_routing.times(order), routing.even_pace())
            known = np.bincount(shop.job, matches >= 0) > 0
            return modes[JobInsertion(Routing.of(*routing)).insert_new_jobs(order, known)]
        waiting = matches[(matches >= 0) & ~shop.is_fixed]
        now = then.start[waiting].min(initial=then.makespan)
        length = then.makespan - now or 1.0
        due = self._first_plans.just_in_time() / length
        new_times = due if shop.goal == "lateness" else routing.even_pace()
        carried = modes[repair(routing, matches, (then.start - now) / length, new_times)]
        if self._annealing and self._scoring.price:  # or the rule's plan seems the better start
            moves = min(MOVES_TO_SETTLE * len(carried), MOVES_TO_FIT)
            self._annealing.improve(carried, moves, default_rng(0), NEVER, spent=0.8)
        return self.by_rule() if self._score(self._fitted(carried)).overrun else carried

    def strategy(self, moves: int, remembered: int) -> Strategy:
        """A population and an effort for each individual that both grow with the budget.

        Half of the first population starts afresh even with memory: a week with another
        bottleneck needs a plan of another shape, which tabu search is slow to reach.
        """
        operations = self.encoding.length
        pairs, generations = math.sqrt(moves / operations) / 8, GENERATIONS
        if self._annealing:
            pairs, generations = moves / operations**2 / ANNEALING_MOVES / 2, ANNEALING_GENERATIONS
        population = min(2 * max(round(pairs), 1), LARGEST_POPULATION)
        effort = max(moves // (population * generations), LEAST_MOVES_PER_OPERATION * operations)
        effort = min(effort, int(LONGEST_SEARCH_SECONDS * self.moves_per_second))
        seeded = (population if self._scoring.price else population // 2) if remembered else 0
        strategy = Strategy(population, effort, SpacedSurvival(self.encoding), seeded)
        return strategy if self._annealing else replace(strategy, variant=self._first_plans.variant)

    def improve(
        self, genome: Genome, effort: int, rng: Generator, halt: Halt, spent: float = 0
    ) -> None:
        if self._tabu and self._annealing:
            # Tabu search does not count changes, so its plan is taken only if it pays for them.
            trial, effort = genome.copy(), effort // 2
            moves = int(effort * self._tabu.moves_per_second / self.moves_per_second)
            self._shorten(self._tabu, trial, moves, rng, halt)
            genome[:] = min(genome, trial, key=lambda one: self._score(one).total)
        if self._annealing:
            self._annealing.improve(genome, effort, rng, halt, spent)
        elif self._tabu:
            self._shorten(self._tabu, genome, effort, rng, halt)

    def _shorten(
        self, tabu: TabuSearch, genome: Genome, effort: int, rng: Generator, halt: Halt
    ) -> None:
        order, modes, routing = self._routings.split(genome)
        insertion = self._insertion or JobInsertion(Routing.of(*routing))
        effort -= insertion.improve(order, effort, rng, halt)
        genome[:] = modes[order]
        tabu.improve(genome, effort, rng, halt)

    def _score(self, genome: Genome) -> Score:
        genome = np.array(genome, np.int32)
        return score(self._timing, self._scoring, genome, self._timing.times(genome)[1])

    def _fitted(self, genome: Genome) -> Genome:
        """Anneal in place until the plan keeps its fixed starts and the shifts, if it can.

        One round runs in any case, so that the kernels are compiled before the clock starts.
        """
        rng = default_rng(0)
        if self._annealing:
            self._annealing.improve(genome, 0, rng, NEVER, 0)
            for spent in np.linspace(0, 1, 10):
                if self._score(genome).overrun:
                    self._annealing.improve(genome, MOVES_TO_FIT, rng, NEVER, spent)
        return genome

    def _why_nothing_fits(self) -> ImpossibleShopError:
        shop, ends = self.shop, self._timing.times(self._by_rule)[1]
        one = int((ends > self._scoring.aims["deadline"] + self._timing.rounding).argmax())
        if ends[one] > self._timing.horizon:
            return ImpossibleShopError(
                f"the shifts end before {shop.named(one)} can be done", [one]
            )
        cause = f"no plan was found that ends {shop.named(one)} before its next step's fixed start"
        return ImpossibleShopError(cause, [one, one + 1])


def _decisions(shop: Shop, timing: Timing, genome: Genome) -> Floats:
    """The start of each operation and, if there is a choice, its machine."""
    starts = timing.times(genome)[0]
    if shop.alternatives is None:
        return starts
    return np.append(starts, shop.modes.machine[np.sort(genome)])
