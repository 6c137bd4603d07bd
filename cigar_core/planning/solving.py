"""Solving one problem: fit earlier plans to it, search from them, and check the result."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from pydantic import model_validator

from cigar_core.numerics.problem import Genome
from cigar_core.planning.kind import Kind
from cigar_core.planning.outcome import Account, Ending, Outcome, RecalledPlan
from cigar_core.planning.plan import Plan
from cigar_core.planning.planner import Planner
from cigar_core.planning.problem import UserProblem
from cigar_core.planning.search import MAX_INDIVIDUALS, ROUNDING, descent, search_plan
from cigar_core.settings.controls import Validated, setting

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
    kind: Kind,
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
    planner = kind.planner(problem, limits.threads)

    def checked(genome: Genome, value: float) -> Plan:
        return kind.checked_plan(problem, planner.decode(genome), value)

    earlier = [one._replace(plan=one.plan.spelled_as_in(problem)) for one in earlier]
    seeds = [_Seed.of(planner, one.plan, one) for one in earlier]
    if start:
        own = _Seed.of(planner, start, None)
        seeds += [own] if all(own.value < seed.value for seed in seeds) else []
    likenesses = [seed.earlier.likeness if seed.earlier else np.inf for seed in seeds]
    seeds = [seeds[row] for row in pick_seeds(likenesses, [one.value for one in seeds])]
    by_rule = _value(planner, planner.by_rule())
    recalled = [seed.recalled(0) for seed in seeds if seed.earlier]
    reporter = _Reporter(
        checked, Account(by_rule, by_rule, planner.lower_bound, recalled=recalled), report
    )

    run = search_plan(
        planner,
        [seed.genome for seed in seeds],
        seed=limits.seed,
        seconds=limits.time_limit,
        moves=limits.evaluations,
        threads=limits.threads,
        on_best=reporter.note,
        stop=lambda: reporter.tick() or stop(),
    )

    outcome = reporter.outcome(run.best_genome, run.best)
    shares = descent(run, len(seeds)).tolist()
    ranked = sorted(
        zip(seeds, shares, strict=True), key=lambda pair: (-pair[1], pair[0].value >= by_rule)
    )
    ending: Ending = "exhausted" if run.evaluations == MAX_INDIVIDUALS else "limit"
    ending = "stopped" if stop() else ending
    account = replace(
        outcome.account,
        ending="optimal" if run.best <= planner.lower_bound * (1 + ROUNDING) else ending,
        recalled=[seed.recalled(share) for seed, share in ranked if seed.earlier],
    )
    return Outcome(outcome.plan, account)


def pick_seeds(likenesses: list[float], values: list[float]) -> list[int]:
    """The two fitted plans to start from: that of the most alike problem, and the best other.

    How long a fitted plan is says little of how good it will be after local search.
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
        genome = planner.carry_over(plan.problem, planner.encode(plan))
        return cls(genome, _value(planner, genome), earlier)

    def recalled(self, share: float) -> RecalledPlan:
        assert self.earlier
        earlier = self.earlier
        return RecalledPlan(earlier.id, earlier.title, earlier.likeness, self.value, share)


@dataclass
class _Reporter:
    """Turns the search's genomes into checked plans, and passes the best on now and then."""

    checked: Callable[[Genome, float], Plan]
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
        return Outcome(self.checked(genome, value), account)


def _value(planner: Planner[Any], genome: Genome) -> float:
    return float(planner.evaluate(genome[None])[0])
