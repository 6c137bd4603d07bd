"""Solves as records: queueing them for the worker, and reading what they have found."""

from contextlib import suppress
from typing import Any

from cigar_core.controls import validate
from cigar_core.errors import NotFoundError
from cigar_core.jobs.plan_memory import PlanMemory, tidy_title
from cigar_core.jobs.solve_parts import pack_problem, unpack_outcome, unpack_problem
from cigar_core.solve.examples import Example
from cigar_core.solve.likeness import digest
from cigar_core.solve.outcome import Outcome
from cigar_core.solve.plans import UserProblem, described
from cigar_core.solve.readers import read_problem
from cigar_core.solve.solving import Limits
from cigar_core.store import Record, Status, Workspace, open_store

KIND = "solve"
EXAMPLE_SECONDS = 3.0
EXAMPLE_MEMORY = "Example: "


def create_solve(
    workspace: Workspace,
    problem: UserProblem,
    title: str,
    seconds: float,
    memory: str | None,
    status: Status = "queued",
    **more: Any,
) -> Record:
    request = {
        "seconds": validate(Limits, {"seconds": seconds}).time_limit,
        "memory": None if memory is None else PlanMemory(workspace, memory).name,
        "size": described(problem),
        "seed": 0,
    }
    parts = {"problem": pack_problem(problem)}
    title = tidy_title(title)
    return workspace.create(KIND, parts, title=title, request=request | more, status=status)


def search_on(workspace: Workspace, record: Record, seconds: float) -> Record:
    """A new solve that starts from this one's plan, with fresh luck."""
    problem, request = load_problem(workspace, record.id), record.request
    with workspace.transaction():
        new = create_solve(
            workspace, problem, record.title, seconds, request["memory"], seed=request["seed"] + 1
        )
        return workspace.update(new.id, {"start": workspace.part(record.id, "outcome") or b""})


def create_example(workspace: Workspace, example: Example) -> Record:
    """Queue two weeks in turn, in a memory that knows neither. Returns the second."""
    memory = PlanMemory(workspace, EXAMPLE_MEMORY + example.title)
    first, second = (
        (read_problem(week.content).problem, f"{example.title}, {week.title.lower()}")
        for week in example.weeks
    )
    with workspace.transaction():
        for problem, _ in first, second:
            with suppress(NotFoundError):
                memory.remove(digest(problem))
        earlier = create_solve(workspace, *first, EXAMPLE_SECONDS, memory.name)
        later = create_solve(
            workspace, *second, EXAMPLE_SECONDS, memory.name, "interrupted", after=earlier.id
        )
        workspace.update(earlier.id, request=earlier.request | {"then": later.id})
    return later


def last_memory(workspace: Workspace) -> str | None:
    """The name of the one that was last used, other than for an example."""
    names = (record.request.get("memory") for record in workspace.records(KIND))
    return next((name for name in names if name and not name.startswith(EXAMPLE_MEMORY)), None)


def load_problem(workspace: Workspace, record_id: str) -> UserProblem:
    return unpack_problem(workspace.part(record_id, "problem"))


def load_outcome(
    workspace: Workspace, record_id: str, problem: UserProblem, part: str = "outcome"
) -> Outcome | None:
    """The best plan so far, checked once more."""
    data = workspace.part(record_id, part)
    return unpack_outcome(problem, data) if data else None


def is_working(workspace: Workspace, record: Record) -> bool:
    """Also true for the moment after Stop in which the last plan is checked and remembered."""
    return record.active or (
        record.status == "stopped" and open_store(workspace.home).is_locked(record.id)
    )
