"""A solve as one long task, which writes its plans to the store as it finds them."""

from collections.abc import Callable
from typing import Any

from cigar_core.domains.kinds import kind_of, kinds, read_problem
from cigar_core.library.solve_history import kept_close_to, plan_key
from cigar_core.library.solve_parts import pack_outcome
from cigar_core.library.solves import load_outcome, load_problem, memory_of
from cigar_core.library.solving import solve_and_remember
from cigar_core.planning.likeness import likeness, sketch
from cigar_core.planning.outcome import Outcome
from cigar_core.planning.problem import UserProblem
from cigar_core.planning.solving import EarlierPlan, Limits, solve
from cigar_core.planning.warming import warm
from cigar_core.store import Record, Workspace


def warm_up(stop: Callable[[], bool]) -> None:
    """A task that compiles, or loads, every solver."""
    for kind in kinds().values():
        if not stop():
            warm(kind)


def plan_examples(stop: Callable[[], bool]) -> None:
    """A task that compiles what only some problems need, such as the search for plants."""
    for kind in kinds().values():
        for example in kind.examples().values():
            problem = read_problem(example.weeks[0].content).problem
            solve(kind, problem, Limits(evaluations=1, threads=1), stop=stop)


def run_solve(workspace: Workspace, record_id: str, stop: Callable[[], bool]) -> None:
    record = workspace.own(record_id)
    problem, seconds = load_problem(workspace, record.id), record.request["seconds"]
    # A task that runs again, after a crash or a stop, must not lose the plan that it had.
    known = load_outcome(workspace, record.id, problem)
    known = known or load_outcome(workspace, record.id, problem, "start")
    steady = (
        _plan_to_keep(workspace, record, problem, known) if record.request.get("steady") else None
    )
    if steady:
        workspace.update(record.id, request=record.request | {"close_to": plan_key(steady.plan)})

    def announce(stage: str) -> None:
        workspace.update(record.id, summary=record.summary | {"stage": stage}, progress=0.0)

    def report(outcome: Outcome, **more: Any) -> None:
        parts = {"outcome": pack_outcome(outcome)}
        summary = {"headline": outcome.headline, **more}
        progress = min(outcome.account.seconds / seconds, 1.0)
        workspace.update(record.id, parts, summary=summary, progress=progress)

    outcome = solve_and_remember(
        problem,
        record.title,
        Limits(seconds=seconds, seed=record.request["seed"]),
        memory_of(workspace, record),
        record=record,
        start=known.plan if known else None,
        steady=steady or False,
        announce=announce,
        report=report,
        stop=stop,
    )
    changes = steady and kind_of(problem).changes_since(steady.plan, outcome.plan)
    report(outcome, **({"moved": changes.moved} if changes else {}))


def _plan_to_keep(
    workspace: Workspace, record: Record, problem: UserProblem, known: Outcome | None
) -> EarlierPlan | None:
    """The plan that the request names, or its own if that is gone; else the latest."""
    if named := kept_close_to(workspace, record):
        plan = named.load()
        alike = likeness(sketch(plan.problem), sketch(problem))
        return EarlierPlan(named.digest, named.title, alike, plan)
    if known and "close_to" in record.request:
        return EarlierPlan(problem.digest(), record.title, 1.0, known.plan)
    memory = memory_of(workspace, record)
    return memory.latest(memory.recall(problem)) if memory else None
