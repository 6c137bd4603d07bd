"""Solves as records: queueing them for the worker, and reading what they have found."""

from contextlib import suppress
from typing import Any

from cigar_core.domains.kinds import kind_of, read_problem
from cigar_core.errors import CigarError, NotFoundError
from cigar_core.library.plan_memory import PlanMemory, tidy_title
from cigar_core.library.solve_parts import (
    pack_outcome,
    pack_problem,
    unpack_outcome,
    unpack_problem,
    without_other_names,
)
from cigar_core.library.solving import memory_id
from cigar_core.planning.examples import Example
from cigar_core.planning.outcome import Outcome
from cigar_core.planning.problem import UserProblem
from cigar_core.planning.solving import Limits
from cigar_core.settings.controls import validate
from cigar_core.store import Record, Status, Workspace, open_store
from cigar_core.tables.table import Reading

KIND = "solve"
EXAMPLE_SECONDS = 3.0
EXAMPLE_MEMORY = "Example: "
ON_TRIAL = "on_trial_against"
"""In the request of a what-if that is neither kept nor dropped: the id of the solve it changes."""


def create_solve(
    workspace: Workspace,
    problem: UserProblem,
    title: str,
    seconds: float,
    memory: str | None,
    status: Status = "queued",
    **more: Any,
) -> Record:
    plans = None if memory is None else PlanMemory(workspace, memory)
    request = {
        "seconds": validate(Limits, {"seconds": seconds}).time_limit,
        "memory": plans and plans.name,
        "memory_id": memory_id(plans),
        "problem": [problem.kind, problem.digest()],
        "size": problem.size,
        "seed": 0,
    }
    parts = {"problem": pack_problem(problem)}
    title = tidy_title(title)
    return workspace.create(KIND, parts, title=title, request=request | more, status=status)


def search_on(workspace: Workspace, record: Record, seconds: float) -> Record:
    """A new solve that starts from this one's plan, with a new seed and its memory if not gone.

    It keeps close to the same plan as this one did, if any.
    """
    problem, request = load_problem(workspace, record.id), record.request
    more = {
        **{key: request[key] for key in ("close_to", "what_if", ON_TRIAL) if key in request},
        "steady": "close_to" in request,
        "seed": request["seed"] + 1,
        "first_solved": request.get("first_solved", record.created),
        "read": request.get("read", {}),
    }
    with workspace.transaction():
        memory = request["memory"] if memory_id(memory_of(workspace, record)) else None
        new = create_solve(workspace, problem, record.title, seconds, memory, **more)
        start = load_outcome(workspace, record.id, problem)
        return workspace.update(new.id, {"start": pack_outcome(start) if start else b""})


def what_was_read(reading: Reading) -> dict[str, Any]:
    """The `read` of a request: what the page says of the file beside its plan."""
    return {"unit": reading.unit, "not_modelled": list(reading.not_modelled)}


def create_example(workspace: Workspace, example: Example) -> Record:
    """Queue an example's two weeks, after removing both from its memory. Returns the second."""
    memory = PlanMemory(workspace, EXAMPLE_MEMORY + example.title)
    readings = [read_problem(week.content) for week in example.weeks]

    def create(week: int, status: Status, **more: Any) -> Record:
        title = f"{example.title}, {example.weeks[week].title.lower()}"
        problem, more["read"] = readings[week].problem, what_was_read(readings[week])
        return create_solve(workspace, problem, title, EXAMPLE_SECONDS, memory.name, status, **more)

    with workspace.transaction():
        for reading in readings:
            with suppress(NotFoundError):
                memory.remove(reading.problem.digest())
        earlier = create(0, "queued")
        steady = bool(kind_of(readings[1].problem).steady_planner)
        later = create(1, "interrupted", after=earlier.id, steady=steady)
        workspace.update(earlier.id, request=earlier.request | {"then": later.id})
    return later


def solve_records(workspace: Workspace) -> list[Record]:
    return workspace.sound_records(KIND)


def memory_of(workspace: Workspace, record: Record) -> PlanMemory | None:
    name = record.request["memory"]
    return PlanMemory(workspace, name) if name else None


def problem_key(workspace: Workspace, record: Record) -> tuple[str, str]:
    """The kind and the digest of its problem."""
    if key := record.request.get("problem"):
        return key[0], key[1]
    problem = load_problem(workspace, record.id)
    return problem.kind, problem.digest()


def is_remembered(workspace: Workspace, record: Record) -> bool:
    """Whether its memory holds its problem now."""
    with suppress(CigarError):
        _, wanted = problem_key(workspace, record)
        memory = memory_of(workspace, record)
        return any(entry.id == wanted for entry in (memory.entries() if memory else ()))
    return False


def delete_solve(workspace: Workspace, record: Record, *, from_memory: bool = False) -> None:
    """Delete a solve, its undecided what-ifs and, with `from_memory`, its problem in its memory."""
    with workspace.transaction():
        for other in solve_records(workspace):
            if other.request.get(ON_TRIAL) == record.id:
                workspace.delete(other.id)
        if from_memory and (memory := memory_of(workspace, record)):
            with suppress(NotFoundError):
                memory.remove(problem_key(workspace, record)[1])
        workspace.delete(record.id)
    drop_copied_names(workspace)


def drop_copied_names(workspace: Workspace) -> None:
    """Remove other problems' names from the outcomes that earlier versions stored."""
    for record in solve_records(workspace):
        for part in () if "problem" in record.request else ("outcome", "start"):
            with suppress(CigarError), workspace.transaction():
                data = workspace.part(record.id, part)
                if data and (cleaned := without_other_names(data)):
                    workspace.update(record.id, {part: cleaned})


def load_problem(workspace: Workspace, record_id: str) -> UserProblem:
    return unpack_problem(workspace.part(record_id, "problem"))


def load_outcome(
    workspace: Workspace, record_id: str, problem: UserProblem, part: str = "outcome"
) -> Outcome | None:
    """The best plan so far, checked once more."""
    data = workspace.part(record_id, part)
    return unpack_outcome(problem, data) if data else None


def is_working(workspace: Workspace, record: Record) -> bool:
    """Whether it is active, or stopped but still checking and remembering its last plan."""
    return record.active or (
        record.status == "stopped" and open_store(workspace.home).is_locked(record.id)
    )
