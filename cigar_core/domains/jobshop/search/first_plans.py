"""The plans that a search starts from: the simple rule's, random ones, and variants of one."""

import numpy as np
from numpy.random import Generator

from cigar_core.domains.jobshop.search.dispatching import dispatch
from cigar_core.domains.jobshop.search.routing import Routings
from cigar_core.domains.jobshop.search.timing import Timing
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.numerics.problem import Floats, Genome

LEAD = 0.06
"""How far a job typically runs ahead or behind in mid-plan, as a share of the makespan. More
leaves whole jobs so late that tabu search takes long to fetch them."""
KEPT_SHARE = 0.6
"""The share of a plan's departures from an even pace that its variants keep."""
SLOWEST_MODE = 1.3
"""Random plans use no mode that takes longer than this many times an operation's quickest."""


class FirstPlans:
    def __init__(self, shop: Shop, routings: Routings, timing: Timing) -> None:
        self._shop, self._routings, self._timing = shop, routings, timing
        self._quickest = routing = routings.with_modes(routings.quickest())
        self._even_pace = routing.even_pace()
        self._work_left = routing.work_after() + routing.duration
        self._slow = routings.duration > SLOWEST_MODE * routing.duration[routings.operation]
        due = shop.job_due
        self._due = np.minimum(due, due[due < np.inf].max(initial=0) + routing.duration.sum())
        # The steps that lead to a fixed one go first, the earliest promise first.
        fixed = np.append(np.flatnonzero(shop.is_fixed), -1)
        following = fixed[np.searchsorted(fixed[:-1], np.arange(len(shop.job)))]
        self._promised = (following >= 0) & (shop.job[following] == shop.job)
        self._promise = timing.steps["release"][following][self._promised]

    def by_rule(self) -> Genome:
        late = self._shop.goal == "lateness"
        priority = -self._due[self._shop.job] if late else self._work_left
        return self._dispatch(priority, quick=False)

    def fresh(self, rng: Generator) -> Genome:
        """Jobs at about an even pace or, where they are due, by urgency and weight."""
        if self._shop.goal == "makespan":
            return self._near(self._even_pace, rng)
        shop, work = self._shop, np.bincount(self._shop.job, self._quickest.duration)
        weight = shop.job_weight / (shop.job_weight.mean() or 1)
        leads = work.mean() * (rng.uniform(0, 2) * np.sqrt(weight) + rng.normal(0, 0.1, len(work)))
        return self._dispatch((leads - self._due)[shop.job] + rng.random() * self._work_left)

    def variant(self, genome: Genome, rng: Generator) -> Genome:
        """A random plan near this one, so that crossover has different plans to combine."""
        order, _, routing = self._routings.split(genome)
        departures = routing.times(order) - self._even_pace
        return self._near(self._even_pace + KEPT_SHARE * departures, rng)

    def just_in_time(self) -> Floats:
        """The start of each operation at which its job, if it never waited, would end when due."""
        job, routing = self._shop.job, self._quickest
        earliest = self._shop.job_release[job] + routing.work_before()
        return np.asarray(np.maximum(earliest, self._due[job] - self._work_left))

    def _near(self, times: Floats, rng: Generator) -> Genome:
        job = self._shop.job
        leads = rng.normal(0, LEAD, job[-1] + 1)[job] * 4 * times * (1 - times)
        return self._dispatch(leads - times)

    def _dispatch(self, priority: Floats, quick: bool = True) -> Genome:
        if len(self._promise):
            priority = priority.copy()
            priority[self._promised] = priority.max() + 1 + self._promise.max() - self._promise
        by_mode = np.where(self._slow & quick, np.nan, priority[self._routings.operation])
        return dispatch(self._timing.copy(), by_mode)
