"""Solving with a stored memory: the same steps for the worker, the command line and the API."""

from collections.abc import Callable
from dataclasses import replace

from cigar_core.errors import CigarError
from cigar_core.jobs.plan_memory import PlanMemory
from cigar_core.solve.outcome import Outcome
from cigar_core.solve.plans import Plan, UserProblem, kind_of
from cigar_core.solve.solving import Limits, solve
from cigar_core.solve.warming import noticing_compilation, warm

PREPARING = "Getting ready. The clock has not started."
COMPILING = (
    "Compiling the solver. This happens once after installing, can take a minute or two, and "
    "does not count against the time limit."
)


def solve_and_remember(
    problem: UserProblem,
    title: str,
    limits: Limits,
    memory: PlanMemory | None,
    *,
    start: Plan | None = None,
    announce: Callable[[str], None] = lambda stage: None,
    report: Callable[[Outcome], None] | None = None,
    stop: Callable[[], bool] = lambda: False,
) -> Outcome:
    with noticing_compilation(lambda: announce(COMPILING)):
        warm(kind_of(problem))
    announce(PREPARING)
    earlier = memory.recall(problem) if memory else []
    outcome = solve(problem, limits, earlier, start=start, report=report, stop=stop)
    if not memory:
        return outcome
    try:
        memory.remember(outcome.plan, title)
    except CigarError as error:  # a full store must not cost the user the plan
        account = replace(outcome.account, warning=f"The plan was not remembered. {error}")
    else:
        account = replace(outcome.account, memory=memory.name)
    return Outcome(outcome.plan, account)
