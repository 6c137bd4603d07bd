from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from cigar_core.domains.kinds import kind_of, read_problem
from cigar_core.library.plan_memory import PlanMemory
from cigar_core.library.solving import solve_and_remember
from cigar_core.output.chart import Chart
from cigar_core.output.files import check_writable, write_atomic
from cigar_core.planning.outcome import Outcome
from cigar_core.planning.problem import UserProblem
from cigar_core.planning.solving import Limits
from cigar_core.settings.arguments import checked
from cigar_core.settings.controls import validate
from cigar_core.store import operator_workspace
from cigar_core.tables.table import Reading


@checked
@dataclass(frozen=True)
class SolvedFile(Outcome):
    reading: Reading[UserProblem]
    inputs: tuple[Path, ...] = ()

    def chart(self) -> Chart:
        """A picture of the plan, such as a Gantt chart or a map."""
        return kind_of(self.plan.problem).chart(self.plan)

    def save(self, path: str | Path) -> None:
        """As .csv or .xlsx; a schedule also as .zip, with a CSV file for each machine."""
        check_writable(path := Path(path), *self.inputs)
        write_atomic(path, kind_of(self.plan.problem).file(self.plan, path.suffix))

    def to_data(self) -> dict[str, Any]:
        """What `cigar solve --json` prints."""
        read = {"found": self.reading.found, "notes": list(self.reading.notes)}
        return read | self.as_data(numbered=self.reading.table is None)


@checked
def solve_file(
    source: str | Path | bytes | pd.DataFrame,
    *,
    seconds: float | None = None,
    evaluations: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    memory: str | None = "default",
    title: str | None = None,
    instance: str | None = None,
    columns: Mapping[str, str | None] | None = None,
    on_message: Callable[[str], None] = lambda message: None,
    on_plan: Callable[[Outcome], None] | None = None,
    stop: Callable[[], bool] = lambda: False,
) -> SolvedFile:
    """Plan a job shop or a tour, given as a path, a file's content or a data frame.

    The search takes `seconds` (10 if neither is given) or `evaluations` moves of local search.
    It starts from related plans in `memory`, and its own is stored there under `title`.
    `on_plan` gets the best plan so far; once `stop` returns true, that plan is the result.
    """
    limits = {"seconds": seconds, "evaluations": evaluations, "seed": seed, "threads": threads}
    chosen = validate(Limits, limits)
    plans = None if memory is None else plan_memory(memory)
    reading = read_problem(source, instance=instance, columns=columns)
    for message in (reading.found, *reading.notes):
        on_message(message)
    inputs = (Path(source).absolute(),) if isinstance(source, str | Path) else ()
    name = inputs[0].name if inputs else reading.problem.size
    title = title or (f"{name}, {instance}" if instance else name)
    outcome = solve_and_remember(
        reading.problem, title, chosen, plans, announce=on_message, report=on_plan, stop=stop
    )
    return SolvedFile(outcome.plan, outcome.account, reading, inputs)


@checked
def plan_memory(name: str = "default") -> PlanMemory:
    """A named memory of plans, to list, prune, export or import."""
    return PlanMemory(operator_workspace(), name)
