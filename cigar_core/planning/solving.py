"""Solving one problem: fit earlier plans to it, search from them, and check the result."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Annotated, Any, NamedTuple, Self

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
    """How long to search, and with which seed and threads."""

    seconds: Annotated[
        float | None, setting("Time limit", "Seconds of search.", "basic", (0.01, 86_400))
    ] = None
    evaluations: Annotated[
        int | None,
        setting("Moves", "Moves of local search, in place of a time limit.", "hidden", (1, 10**12)),
    ] = None
    seed: Annotated[int, setting("Random seed", "Of the search.", "hidden", (0, 2**32 - 1))] = 0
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


class EarlierPlan(NamedTuple):
    """A remembered plan of a related problem."""

    id: str
    title: str
    likeness: float
    plan: Plan


def solve(
    kind: Kind,
    problem: UserProblem,
    limits: Limits,
    earlier: Sequence[EarlierPlan] = (),
    *,
    start: Plan | None = None,
    steady: EarlierPlan | None = None,
    report: Callable[[Outcome], None] | None = None,
    stop: Callable[[], bool] = lambda: False,
) -> Outcome:
    """A plan no worse than the rule's, `start` (of this problem) or any repaired `earlier` one.

    With `steady`, that plan is the only earlier one, and each change from it has a price.
    `report` gets the best plan so far, checked: at once, and then about twice a second.
    """
    if steady and kind.steady_planner:
        planner = kind.steady_planner(problem, steady.plan.spelled_as_in(problem))
        earlier, kept_close_to = [steady], steady.id
    else:
        planner, kept_close_to = kind.planner(problem, limits.threads), None
    seeds = _seeds(planner, problem, earlier, start)
    by_rule = planner.objective(planner.by_rule())
    tried = [seed.origin for seed in seeds if seed.origin]
    bound = planner.lower_bound
    account = Account(by_rule, by_rule, bound, recalled=tried, kept_close_to=kept_close_to)
    started = report_due = time.monotonic()
    best: Genome | None = None

    def checked(genome: Genome, **more: Any) -> Outcome:
        value = planner.objective(genome)
        now = replace(account, objective=value, seconds=time.monotonic() - started, **more)
        return Outcome(kind.checked_plan(problem, planner.decode(genome), value), now)

    def report_if_due() -> None:
        nonlocal report_due
        if report and best is not None and (now := time.monotonic()) >= report_due:
            report(checked(best))
            report_due = now + max(REPORT_SECONDS, (time.monotonic() - now) / REPORTING_SHARE)

    def on_best(genome: Genome, score: float) -> None:
        nonlocal best
        best = genome
        report_if_due()

    def poll() -> bool:
        report_if_due()
        return stop()

    run = search_plan(
        planner,
        [seed.genome for seed in seeds],
        seed=limits.seed,
        seconds=limits.time_limit,
        moves=limits.evaluations,
        threads=limits.threads,
        on_best=on_best,
        stop=poll,
    )
    shares = zip(seeds, descent(run, len(seeds)).tolist(), strict=True)
    recalled = [replace(seed.origin, share=share) for seed, share in shares if seed.origin]
    recalled.sort(key=lambda one: (-one.share, one.repaired >= by_rule))
    ending: Ending = "exhausted" if run.evaluations == MAX_INDIVIDUALS else "limit"
    ending = "stopped" if stop() else ending
    ending = "optimal" if planner.objective(run.best_genome) <= bound * (1 + ROUNDING) else ending
    return checked(run.best_genome, ending=ending, recalled=recalled)


def pick_seeds(likenesses: list[float], values: list[float]) -> list[int]:
    """The two fitted plans to start from: that of the most alike problem, and the best other.

    A fitted plan's objective says little of how good it will be after local search.
    """
    by_value = sorted(range(len(values)), key=values.__getitem__)
    most_alike = sorted(by_value, key=lambda row: -likenesses[row])[:1]
    return list(dict.fromkeys(most_alike + by_value))[:2]


class _Seed(NamedTuple):
    """A known plan, fitted to today's problem."""

    genome: Genome
    origin: RecalledPlan | None
    """None for a plan of this very problem."""


def _seeds(
    planner: Planner[Any], problem: UserProblem, earlier: Sequence[EarlierPlan], start: Plan | None
) -> list[_Seed]:
    def fitted(plan: Plan) -> tuple[Genome, float]:
        genome = planner.carry_over(plan.problem.spelled_as_in(problem), planner.encode(plan))
        return genome, float(planner.evaluate(genome[None])[0])

    seeds, values, likenesses = [], [], [one.likeness for one in earlier]
    for one in earlier:
        genome, value = fitted(one.plan)
        origin = RecalledPlan(one.id, one.title, one.likeness, planner.objective(genome))
        seeds.append(_Seed(genome, origin))
        values.append(value)
    if start and (own := fitted(start))[1] < min(values, default=math.inf):
        seeds.append(_Seed(own[0], None))
        values.append(own[1])
        likenesses.append(math.inf)
    return [seeds[row] for row in pick_seeds(likenesses, values)]
