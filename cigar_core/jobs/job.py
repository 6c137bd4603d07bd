"""The interface between the scheduler and each kind of work."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from cigar_core.store import Record, Workspace

KINDS = {
    "experiment": "cigar_core.jobs.experiment_job:ExperimentJob",
    "solve": "cigar_core.jobs.solve_job:SolveJob",
    "computation": "cigar_core.jobs.computations:ComputationJob",
}
"""The `Job` class of each kind of queued record. It is imported when first needed."""

Stop = Callable[[], bool]
Task = Callable[[Stop], Any]
"""Picklable and repeatable. It runs in another process, and asks its argument whether to stop."""


@dataclass
class Progress:
    """The share of a job that is done, and the parts that a task has produced."""

    share: float
    parts: dict[str, bytes] = field(default_factory=dict)


class Job(ABC):
    """A record's work, cut into tasks. Its methods run in the coordinating process."""

    brief_tasks = False
    """Whether tasks end within a second or so, and need no store: such may go to a cluster."""
    needs_room = False
    """Whether its task takes so much memory, for so long, that idle children should end."""

    def __init__(self, workspace: Workspace, record: Record) -> None:
        self.workspace = workspace
        self.record = record

    @abstractmethod
    def next_task(self) -> Task | None:
        """The next task, or None. The job is finished when there is none and none is running."""

    @abstractmethod
    def accept(self, result: Any) -> Progress: ...

    def summary(self) -> dict[str, Any]:
        """The summary to store on the finished record."""
        return {}


class SingleTaskJob(Job):
    """A job that is one long task. A copy of the job runs it, in a child process."""

    _started = False

    @abstractmethod
    def run(self, stop: Stop) -> dict[str, bytes] | None:
        """Do the work, and return any parts that are to be stored."""

    def next_task(self) -> Task | None:
        started, self._started = self._started, True
        return None if started else self.run

    def accept(self, result: dict[str, bytes] | None) -> Progress:
        return Progress(1.0, result or {})
