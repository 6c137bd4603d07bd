"""Solving with a stored memory: the same steps for the worker, the command line and the API."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import inf

from cigar_core.domains.kinds import kind_of
from cigar_core.errors import CigarError, NotFoundError, SettingsError
from cigar_core.library.plan_memory import PlanMemory
from cigar_core.planning.changes import Changes
from cigar_core.planning.outcome import Outcome
from cigar_core.planning.plan import Plan
from cigar_core.planning.previous import StoredPlan, previous_plan
from cigar_core.planning.problem import UserProblem
from cigar_core.planning.solving import EarlierPlan, Limits, solve
from cigar_core.planning.warming import noticing_compilation, warm
from cigar_core.store import Record

PREPARING = "Getting ready. The clock has not started."
NOTHING_TO_KEEP = "The memory has no earlier plan of this work to keep close to."
COMPILING = (
    "Compiling the solver. This happens once after installing, can take up to a minute, and "
    "does not count against the time limit."
)


def solve_and_remember(
    problem: UserProblem,
    title: str,
    limits: Limits,
    memory: PlanMemory | None,
    *,
    record: Record | None = None,
    start: Plan | None = None,
    steady: bool | EarlierPlan = False,
    announce: Callable[[str], None] = lambda stage: None,
    report: Callable[[Outcome], None] | None = None,
    stop: Callable[[], bool] = lambda: False,
) -> Outcome:
    """Solve with the memory's help, and add the plan. `record` is the stored solve, if any.

    `steady` keeps close to the plan that is given, or else to the memory's latest related one.
    """
    kind = kind_of(problem)
    if steady and not kind.steady_planner:
        raise SettingsError(f"A plan of {kind.subject} cannot be kept steady.")
    if steady is True and not memory:
        raise SettingsError("A steady plan needs a memory, which holds the plan to keep close to.")
    first_id = (record and record.request.get("memory_id")) or memory_id(memory)
    with noticing_compilation(lambda: announce(COMPILING)):
        warm(kind)
        announce(PREPARING)
        earlier = memory.recall(problem) if memory else []
        kept = steady if isinstance(steady, EarlierPlan) else None
        if steady is True and memory and not (kept := memory.latest(earlier)):
            announce(NOTHING_TO_KEEP)
        outcome = solve(
            kind, problem, limits, earlier, start=start, steady=kept, report=report, stop=stop
        )
    if not memory:
        return outcome
    account = outcome.account
    if not record:  # a stored solve must not hold the names of other problems
        with suppress(CigarError):
            account = replace(account, warning=memory.warning())
            changes = kept and kind.changes_since(kept.plan, outcome.plan, kept.title)
            changes = changes or _changes(outcome.plan, title, memory, earlier)
            account = replace(account, changes=changes)
    try:
        with memory.workspace.transaction():
            if record:
                memory.workspace.own(record.id)  # raises if it has been deleted
            if first_id not in (None, memory_id(memory)):
                raise NotFoundError(f"The memory “{memory.name}” was deleted in the meantime.")
            # Tomorrow's plan must keep close to the one that is handed out today.
            memory.remember(outcome.plan, title, even_if_worse=bool(kind.steady_planner))
    except CigarError as error:  # a full store must not cost the user the plan
        account = replace(account, warning=f"The plan was not remembered. {error}")
    else:
        account = replace(account, memory=memory.name)
    return Outcome(outcome.plan, account)


def memory_id(memory: PlanMemory | None) -> str | None:
    """The id of its record, if it has one. A memory that is deleted and begun again has another."""
    with suppress(CigarError):
        return memory.require().id if memory else None
    return None


def remembered_plans(memory: PlanMemory, kind: str) -> list[StoredPlan]:
    return [
        StoredPlan(e.id, e.id, e.title, e.size, e.saved, partial(memory.plan, e.id))
        for e in memory.entries()
        if e.kind == kind
    ]


def _changes(
    plan: Plan, title: str, memory: PlanMemory, recalled: list[EarlierPlan]
) -> Changes | None:
    problem = plan.problem
    today = StoredPlan("", problem.digest(), title, problem.size, inf, lambda: plan)
    others = remembered_plans(memory, problem.kind)
    then = previous_plan(today, others, {one.id for one in recalled})
    return kind_of(problem).changes_since(then.load(), plan, then.title) if then else None
