"""A schedule, explained by its critical path and by the order of jobs on each machine."""

from collections.abc import Iterator

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from cigar_core.domains.jobshop.critical import critical_path
from cigar_core.domains.jobshop.gantt import gantt
from cigar_core.domains.jobshop.problem import Workshop
from cigar_core.domains.parts import AnswerParts, PartEvidence, Remark
from cigar_core.numerics.problem import Floats, Genome
from cigar_core.output.wording import counted

REACH = 14
"""Two tasks of a machine are compared if they are at most this many places apart."""
MOST_MARKED = 10
ROW_PIXELS = 34


class MachineOrders(AnswerParts):
    """A part is that one job comes before another on a machine."""

    noun, solution = "machine order", "schedule"
    caption = (
        "Each row is a machine and each bar a task, with its job's number. The outlined bars are "
        "the critical path. A bracket joins two jobs whose order on that machine is one of the "
        f"clearest findings, up to {MOST_MARKED}; its symbol says where that order came from."
    )

    def __init__(self, shop: Workshop, answer: Genome) -> None:
        self._shop = shop
        self._jobs, self._machines = shop.machines.shape
        self._job, self._machine = (
            np.arange(self._jobs).repeat(self._machines),
            shop.machines.ravel(),
        )
        self._start = shop.starts(answer).ravel().astype(np.float64)
        self._duration = shop.durations.ravel().astype(np.float64)
        queues = np.lexsort((self._start, self._machine)).reshape(self._machines, self._jobs)
        earlier, later = np.triu_indices(self._jobs, 1)
        near = later - earlier <= REACH
        self._first, self._second = queues[:, earlier[near]].ravel(), queues[:, later[near]].ravel()
        self.names = [
            f"job {self._job[first] + 1} before job {self._job[second] + 1} on machine "
            f"{self._machine[first] + 1}"
            for first, second in zip(self._first, self._second, strict=True)
        ]

    def held_by(self, genome: Genome) -> NDArray[np.bool_]:
        start = self._shop.starts(genome).ravel()
        return np.asarray(start[self._first] < start[self._second])

    def remarks(self) -> Iterator[Remark]:
        path = critical_path(self._job, self._machine, self._start, self._duration)
        makespan = self._duration[path].sum()
        on_path = np.bincount(self._machine[path], self._duration[path])
        bounds = {
            f"{kind} {work.argmax() + 1}": work.max()
            for kind, owner in (("machine", self._machine), ("job", self._job))
            for work in [np.bincount(owner, self._duration)]
        }
        busiest = max(bounds, key=bounds.__getitem__)
        yield Remark(
            f"A chain of {counted(len(path), 'task')} sets the finishing time, {makespan:,.0f}",
            "This is the critical path: each task waits for the one before, so a delay to any of "
            f"them delays the finish. It spends longest on machine {on_path.argmax() + 1}, "
            f"{on_path.max() / makespan:.0%} of the time. No schedule can finish before "
            f"{bounds[busiest]:,.0f}, since {busiest} alone has that much work.",
        )

    def figure(self, evidence: PartEvidence) -> go.Figure:
        jobs = [str(job + 1) for job in range(self._jobs)]
        machines = [f"Machine {machine + 1}" for machine in range(self._machines)]
        figure = gantt(self._job, self._machine, self._start, self._duration, jobs, machines)
        marked = evidence.notable[:MOST_MARKED].tolist()
        self.mark(figure, evidence, {part: self._bracket(part) for part in marked})
        height = 130 + ROW_PIXELS * max(self._machines, 4)
        return figure.update_layout(height=height, yaxis_range=[self._machines - 0.5, -0.8])

    def _bracket(self, part: int) -> Floats:
        tasks = [self._first[part], self._second[part]]
        x = (self._start[tasks] + self._duration[tasks] / 2).repeat(2)
        return np.column_stack([x, self._machine[tasks[0]] - np.array([0.2, 0.5, 0.5, 0.2])])
