"""One problem from start to finish: carry earlier plans over, search, check and account."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import model_validator

from cigar_core.controls import Validated, setting
from cigar_core.problem import Genome
from cigar_core.solve.models import Shop
from cigar_core.solve.outcome import Account, Ending, Outcome, Recollection
from cigar_core.solve.planner import Planner
from cigar_core.solve.plans import Plan, Route, UserProblem, checked_plan, problem_of, spelled_as_in
from cigar_core.solve.search import MAX_INDIVIDUALS, ROUNDING, descent, search_plan
from cigar_core.solve.shop import ShopPlanner
from cigar_core.solve.shop.routing import Routing
from cigar_core.solve.tour import TourPlanner

DEFAULT_SECONDS = 10.0
REPORT_SECONDS = 0.5
REPORTING_SHARE = 0.05
"""The most of the time that goes to checking and storing plans while the search runs."""


class Limits(Validated):
    seconds: Annotated[
        float | None, setting("Time limit", "Seconds of search.", "basic", (0.01, 86_400))
    ] = None
    evaluations: Annotated[
        int | None,
        setting("Moves", "Moves of local search, in place of a time limit.", "hidden", (1, 10**12)),
    ] = None
    seed: Annotated[int, setting("Random seed", "Decides the luck.", "hidden", (0, 2**32 - 1))] = 0
    threads: Annotated[
        int | None, setting("Threads", "Empty means one for each core.", "hidden", (1, 512))
    ] = None

    @property
    def time_limit(self) -> float | None:
        return None if self.evaluations else self.seconds or DEFAULT_SECONDS

    @model_validator(mode="after")
    def _one_limit(self) -> Self:
        if self.seconds and self.evaluations:
            raise ValueError("Give either seconds or evaluations, not both.")
        return self


class Earlier(NamedTuple):
    id: str
    title: str
    likeness: float
    plan: Plan


def solve(
    problem: UserProblem,
    limits: Limits,
    earlier: Sequence[Earlier] = (),
    *,
    start: Plan | None = None,
    report: Callable[[Outcome], None] | None = None,
    stop: Callable[[], bool] = lambda: False,
) -> Outcome:
    """Never worse than the rule, `start` (a plan of this problem) or any repaired `earlier` plan.

    `report` gets the best plan so far, checked: at once, and then about twice a second.
    """
    planner: Planner[Any] = (
        ShopPlanner(problem) if isinstance(problem, Shop) else TourPlanner(problem, limits.threads)
    )
    earlier = [one._replace(plan=spelled_as_in(problem, one.plan)) for one in earlier]
    seeds = [_Seed.of(planner, one.plan, one) for one in earlier]
    if start:
        own = _Seed.of(planner, start, None)
        seeds += [own] if all(own.value < seed.value for seed in seeds) else []
    likenesses = [seed.earlier.likeness if seed.earlier else np.inf for seed in seeds]
    seeds = [seeds[row] for row in pick_seeds(likenesses, [one.value for one in seeds])]
    by_rule = _value(planner, planner.by_rule())
    recalled = [seed.recollection(0) for seed in seeds if seed.earlier]
    watch = _Watch(
        planner, Account(by_rule, by_rule, planner.lower_bound, recalled=recalled), report
    )

    run = search_plan(
        planner,
        [seed.genome for seed in seeds],
        seed=limits.seed,
        seconds=limits.time_limit,
        moves=limits.evaluations,
        threads=limits.threads,
        on_best=watch.note,
        stop=lambda: watch.tick() or stop(),
    )

    outcome = watch.outcome(run.best_genome, run.best)
    shares = descent(run, len(seeds)).tolist()
    ranked = sorted(
        zip(seeds, shares, strict=True), key=lambda pair: (-pair[1], pair[0].value >= by_rule)
    )
    ending: Ending = "exhausted" if run.evaluations == MAX_INDIVIDUALS else "limit"
    ending = "stopped" if stop() else ending
    account = replace(
        outcome.account,
        ending="optimal" if run.best <= planner.lower_bound * (1 + ROUNDING) else ending,
        recalled=[seed.recollection(share) for seed, share in ranked if seed.earlier],
    )
    return Outcome(outcome.plan, account)


def pick_seeds(likenesses: list[float], values: list[float]) -> list[int]:
    """The two fitted plans to start from: that of the most alike problem, and the best other.

    How long a fitted schedule is says little of how good it will be after local search.
    """
    by_value = sorted(range(len(values)), key=values.__getitem__)
    most_alike = sorted(by_value, key=lambda row: -likenesses[row])[:1]
    return list(dict.fromkeys(most_alike + by_value))[:2]


class _Seed(NamedTuple):
    """A known plan, fitted to today's problem."""

    genome: Genome
    value: float
    earlier: Earlier | None

    @classmethod
    def of(cls, planner: Planner[Any], plan: Plan, earlier: Earlier | None) -> "_Seed":
        genome = planner.carry_over(problem_of(plan), _genome_of(plan))
        return cls(genome, _value(planner, genome), earlier)

    def recollection(self, share: float) -> Recollection:
        assert self.earlier
        earlier = self.earlier
        return Recollection(earlier.id, earlier.title, earlier.likeness, self.value, share)


@dataclass
class _Watch:
    """Turns the search's genomes into checked plans, and passes the best on now and then."""

    planner: Planner[Any]
    account: Account
    report: Callable[[Outcome], None] | None

    def __post_init__(self) -> None:
        self._started = self._due = time.monotonic()
        self._best: tuple[Genome, float] | None = None

    def note(self, genome: Genome, value: float) -> None:
        self._best = genome, value
        self.tick()

    def tick(self) -> bool:
        """Never asks the search to stop."""
        if self.report and self._best and (now := time.monotonic()) >= self._due:
            self.report(self.outcome(*self._best))
            self._due = now + max(REPORT_SECONDS, (time.monotonic() - now) / REPORTING_SHARE)
        return False

    def outcome(self, genome: Genome, value: float) -> Outcome:
        account = replace(self.account, objective=value, seconds=time.monotonic() - self._started)
        planner = self.planner
        if isinstance(planner, ShopPlanner):
            return Outcome(checked_plan(planner.shop, planner.starts(genome), value), account)
        assert isinstance(planner, TourPlanner)
        from_first_stop = np.roll(genome, -int(genome.argmin())).astype(np.int64)
        return Outcome(checked_plan(planner.stops, from_first_stop, value), account)


def _value(planner: Planner[Any], genome: Genome) -> float:
    return float(planner.evaluate(genome[None])[0])


def _genome_of(plan: Plan) -> Genome:
    if isinstance(plan, Route):
        return plan.order.astype(np.int16)
    routing = Routing.of(plan.shop.job, plan.shop.machine, plan.shop.duration)
    return routing.in_step_order(np.argsort(plan.start, kind="stable"))
