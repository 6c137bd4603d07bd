"""What-ifs: solves of a changed problem, which no memory knows of until they are kept."""

from dataclasses import replace

from cigar_core.errors import CigarError
from cigar_core.library.solve_history import plan_key, stored_plan
from cigar_core.library.solve_parts import pack_outcome
from cigar_core.library.solves import (
    KIND,
    ON_TRIAL,
    create_solve,
    is_working,
    load_outcome,
    load_problem,
    memory_of,
)
from cigar_core.library.solving import memory_id
from cigar_core.planning.outcome import Outcome
from cigar_core.planning.problem import UserProblem
from cigar_core.planning.solving import DEFAULT_SECONDS
from cigar_core.store import Record, Workspace


def create_what_if(workspace: Workspace, record: Record, problem: UserProblem, told: str) -> Record:
    """Queue a solve of `problem` that keeps close to this one's plan. `told` says what changed."""
    with workspace.transaction():
        more = {
            ON_TRIAL: workspace.own(record.id).id,
            "what_if": told,
            "steady": True,
            "close_to": plan_key(stored_plan(workspace, record).load()),
            "read": record.request.get("read", {}),
        }
        seconds = min(record.request["seconds"], DEFAULT_SECONDS)
        return create_solve(workspace, problem, record.title, seconds, None, **more)


def keep_what_if(workspace: Workspace, record_id: str) -> None:
    """Make it a plan like any other, and the latest in the memory of the plan that it replaces."""
    with workspace.transaction():
        record = workspace.own(record_id, KIND)
        if ON_TRIAL not in record.request:
            return
        outcome = load_outcome(workspace, record.id, load_problem(workspace, record.id))
        if not outcome or is_working(workspace, record):
            raise CigarError("This has no finished plan to keep.")
        request = dict(record.request)
        original = workspace.own(request.pop(ON_TRIAL), KIND)
        memory, account = memory_of(workspace, original), outcome.account
        if memory and memory_id(memory):
            memory.remember(outcome.plan, record.title, even_if_worse=True)
            account = replace(account, memory=memory.name)
        elif memory:
            gone = f"The plan was not remembered. The memory “{memory.name}” has been deleted."
            account = replace(account, warning=gone)
        request |= {"memory": original.request["memory"], "memory_id": memory_id(memory)}
        parts = {"outcome": pack_outcome(Outcome(outcome.plan, account))}
        workspace.update(record.id, parts, request=request)
