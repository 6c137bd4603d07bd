"""The earlier plans that a solve can be compared with, and their titles."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from hashlib import blake2b

from cigar_core.errors import CigarError
from cigar_core.library.plan_memory import PlanMemory
from cigar_core.library.solves import (
    KIND,
    ON_TRIAL,
    load_outcome,
    load_problem,
    memory_of,
    problem_key,
    solve_records,
)
from cigar_core.library.solving import remembered_plans
from cigar_core.planning.outcome import Outcome
from cigar_core.planning.plan import Plan
from cigar_core.planning.previous import StoredPlan
from cigar_core.store import Record, Workspace

REMOVED = "a problem that has been removed"


def stored_plan(workspace: Workspace, record: Record) -> StoredPlan:
    _, digest = problem_key(workspace, record)
    time = record.request.get("first_solved", record.created)
    load = partial(_plan, workspace, record.id)
    return StoredPlan(record.id, digest, record.title, record.request["size"], time, load)


def other_plans(workspace: Workspace, record: Record) -> list[StoredPlan]:
    """The plans of its kind that were solved with its memory or are held by it, newest first.

    For an undecided what-if, only the plan that it changes. Undecided what-ifs are never listed.
    """
    if original := record.request.get(ON_TRIAL):
        return [stored_plan(workspace, workspace.own(original, KIND))]
    kind, _ = problem_key(workspace, record)
    name = record.request["memory"] or ""
    plans = [stored_plan(workspace, record)]
    for other in solve_records(workspace):
        same_memory = (other.request["memory"] or "").casefold() == name.casefold()
        in_force = "headline" in other.summary and ON_TRIAL not in other.request
        if same_memory and other.id != record.id and in_force:
            with suppress(CigarError):
                if problem_key(workspace, other)[0] == kind:
                    plans.append(stored_plan(workspace, other))
    known = {(plan.digest, plan.title) for plan in plans}
    with suppress(CigarError):
        held = remembered_plans(PlanMemory(workspace, name), kind) if name else []
        plans += [plan for plan in held if (plan.digest, plan.title) not in known]
    return sorted(plans[1:], key=lambda plan: -plan.time)


def plan_key(plan: Plan) -> list[str]:
    """Digests of a plan's problem and decisions, which identify it without any of its names."""
    return [plan.problem.digest(), blake2b(plan.decisions.tobytes(), digest_size=8).hexdigest()]


def kept_close_to(workspace: Workspace, record: Record) -> StoredPlan | None:
    """The plan that a steady solve keeps close to; None if it is no longer stored."""
    if not (key := record.request.get("close_to")):
        return None
    plans = other_plans(workspace, record)[::-1]
    with suppress(CigarError):
        if memory := memory_of(workspace, record):
            plans += remembered_plans(memory, problem_key(workspace, record)[0])
    for other in plans:
        with suppress(CigarError):
            once = other._replace(load=cache(other.load))
            if once.digest == key[0] and plan_key(once.load()) == key:
                return once
    return None


def with_titles(outcome: Outcome, today: StoredPlan, others: Sequence[StoredPlan]) -> Outcome:
    """The outcome with the titles of the problems that it recalled, which are not stored."""
    likeliest_last = sorted((today, *others), key=lambda plan: (plan.time < today.time, plan.time))
    titles = {plan.digest: plan.title for plan in likeliest_last}
    recalled = [
        replace(one, title=one.title or titles.get(one.id, REMOVED))
        for one in outcome.account.recalled
    ]
    return Outcome(outcome.plan, replace(outcome.account, recalled=recalled))


def _plan(workspace: Workspace, record_id: str) -> Plan:
    if outcome := load_outcome(workspace, record_id, load_problem(workspace, record_id)):
        return outcome.plan
    raise CigarError("This has no plan yet.")
