"""Planning a user's file from Python."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from cigar_core.domains.kinds import kind_of, read_problem
from cigar_core.library.plan_memory import DEFAULT_MEMORY, PlanMemory
from cigar_core.library.solving import solve_and_remember
from cigar_core.output.chart import Chart
from cigar_core.output.files import check_writable, write_atomic
from cigar_core.planning.outcome import Outcome
from cigar_core.planning.solving import Limits
from cigar_core.settings.arguments import checked
from cigar_core.settings.controls import validate
from cigar_core.store import operator_workspace
from cigar_core.tables.table import Reading


@checked
@dataclass(frozen=True)
class SolvedFile(Outcome):
    """The outcome of `solve_file`, with what was read."""

    reading: Reading
    inputs: tuple[Path, ...] = ()

    def __str__(self) -> str:
        left_out = (f"Not in this plan: {sentence}" for sentence in self.reading.not_modelled)
        return "\n".join([super().__str__(), *left_out])

    def chart(self) -> Chart:
        """A picture of the plan, such as a Gantt chart or a map."""
        return kind_of(self.plan.problem).chart(self.plan)

    def save(self, path: str | Path) -> None:
        """Write the plan as .csv, .xlsx or another download of its kind, by the suffix."""
        check_writable(path := Path(path), *self.inputs)
        write_atomic(path, kind_of(self.plan.problem).file(self.plan, path.suffix))

    def to_data(self) -> dict[str, Any]:
        """What `cigar solve --json` prints."""
        account = self.account
        return {
            "found": self.reading.found,
            "notes": list(self.reading.notes),
            "not_modelled": list(self.reading.not_modelled),
            "unit": self.reading.unit or None,
            "kind": self.plan.problem.kind,
            **vars(account),
            "gain": self.gain,
            "gap": self.gap,
            "helped_by": self.helped_by and self.helped_by.title,
            "recalled": [vars(earlier) for earlier in account.recalled],
            "changes": account.changes and account.changes.summary,
            "moved": account.changes and account.changes.moved,
            **self.plan.as_data(numbered=self.reading.table is None),
        }


@checked
def solve_file(
    source: str | Path | bytes | pd.DataFrame,
    *more: str | Path | bytes | pd.DataFrame,
    objective: Literal["makespan", "lateness"] | None = None,
    start: str | date | None = None,
    steady: bool = False,
    seconds: float | None = None,
    evaluations: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    memory: str | None = DEFAULT_MEMORY,
    title: str | None = None,
    instance: str | None = None,
    columns: Mapping[str, str | None] | None = None,
    answers: Mapping[str, str] | None = None,
    on_message: Callable[[str], None] = lambda message: None,
    on_plan: Callable[[Outcome], None] | None = None,
    stop: Callable[[], bool] = lambda: False,
) -> SolvedFile:
    """Plan a problem of any kind, given as a path, a file's content or a data frame.

    `more` are a plant's other tables. `start` is when its plan begins, on the wall clock.
    `steady` keeps close to the memory's latest plan of that plant.
    A file that can be read in several ways raises a question, which `answers` settles.
    The search takes `seconds` (10 if neither is given) or `evaluations` moves of local search.
    It starts from related plans in `memory`, and its own is stored there under `title`.
    `on_plan` gets the best plan so far; once `stop` returns true, that plan is the result.
    """
    limits = {"seconds": seconds, "evaluations": evaluations, "seed": seed, "threads": threads}
    chosen = validate(Limits, limits)
    plans = None if memory is None else plan_memory(memory)
    reading = read_problem(
        source,
        *more,
        instance=instance,
        columns=columns,
        answers=answers,
        start=start,
        objective=objective,
    )
    summary = kind_of(reading.problem).summary(reading.problem, reading.unit)
    for message in filter(None, (reading.found, summary.text, *reading.notes)):
        on_message(message)
    inputs = tuple(Path(one).absolute() for one in (source, *more) if isinstance(one, str | Path))
    name = inputs[0].name if isinstance(source, str | Path) else reading.problem.size
    title = title or (f"{name}, {instance}" if instance else name)
    outcome = solve_and_remember(
        reading.problem,
        title,
        chosen,
        plans,
        steady=steady,
        announce=on_message,
        report=on_plan,
        stop=stop,
    )
    return SolvedFile(outcome.plan, outcome.account, reading, inputs)


@checked
def plan_memory(name: str = DEFAULT_MEMORY) -> PlanMemory:
    """A named memory of plans, to list, prune, export or import."""
    return PlanMemory(operator_workspace(), name)
