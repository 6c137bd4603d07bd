"""The plan of a job shop."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cigar_core.domains.jobshop.calendar import Calendar
from cigar_core.domains.jobshop.checker import check_schedule
from cigar_core.domains.jobshop.late_orders import LateOrders
from cigar_core.domains.jobshop.machine_time import machine_load
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.domains.jobshop.time_words import TimeWords
from cigar_core.numerics.problem import Floats, Ints
from cigar_core.planning.plan import PlanOf

MOST_EXPLAINED = 3


class Schedule(PlanOf[Shop]):
    """Its decisions are the starts, followed by the machines if the shop has alternatives."""

    @property
    def rule(self) -> str:
        late = self.problem.goal == "lateness"
        return "earliest due goes first" if late else "most work left goes first"

    @property
    def measure(self) -> str:
        return "Weighted lateness" if self.problem.goal == "lateness" else "Finishing time"

    @property
    def better(self) -> str:
        return "less late" if self.problem.goal == "lateness" else "shorter"

    @property
    def unit(self) -> str:
        return self.problem.unit or ""

    @cached_property
    def calendar(self) -> Calendar:
        return Calendar(self.problem)

    @property
    def start(self) -> Floats:
        """The start of each operation, in the shop's order."""
        return np.asarray(self.decisions[: len(self.problem.job)], np.float64)

    @cached_property
    def machine(self) -> Ints:
        chosen = self.decisions[len(self.problem.job) :]
        return chosen.astype(np.int64) if len(chosen) else self.problem.machine

    @cached_property
    def duration(self) -> Floats:
        """Each operation's work on its machine, without pauses."""
        return self.problem.modes.duration[self.problem.mode_on(self.machine)]

    @cached_property
    def end(self) -> Floats:
        return self.calendar.ends(self.machine, self.start, self.duration)

    @cached_property
    def queued(self) -> Ints:
        """The operations that take time on a machine, by machine and then in the order of work."""
        order = np.lexsort((self.end, self.start, self.machine))
        return order[self.duration[order] > 0]

    @property
    def changeover_before(self) -> Floats:
        """The changeover that each operation's machine needs before it."""
        before, after, gaps = self.queued[:-1], self.queued[1:], np.zeros(len(self.start))
        machine = self.machine[after]
        neighbours = self.machine[before] == machine
        gaps[after] = self.problem.changeover(machine, before, after) * neighbours
        return gaps

    @property
    def makespan(self) -> float:
        return float(self.end.max())

    @property
    def finish(self) -> Floats:
        """When each job ends."""
        return self.end[self.problem.is_last_step]

    @property
    def late_by(self) -> Floats:
        """Each job's time past its due time."""
        late = self.finish - self.problem.job_due
        return np.where(late > 1e-12 * np.abs(self.finish), late, 0.0)

    @property
    def lateness(self) -> float:
        return float(self.problem.job_weight @ self.late_by)

    @property
    def objective(self) -> float:
        return self.lateness if self.problem.goal == "lateness" else self.makespan

    @property
    def bottleneck(self) -> str:
        """The machine with the highest load."""
        return self.problem.machine_names[int(self.machine_load()["load"].argmax())]

    def check(self, claimed: float) -> None:
        check_schedule(self.problem, self.decisions, claimed)

    def operations(self) -> list[tuple[str, str, str, float]]:
        """The job, step, machine and duration of each operation, as it is planned."""
        return replace(self.problem, machine=self.machine, duration=self.duration).operations()

    def table(self) -> pd.DataFrame:
        """A row for each operation. `late_by` is its job's, and the file's other columns follow."""
        table, shop = self._times(), self.problem
        if shop.unit:
            table.insert(5, "unit", shop.unit)
        if shop.due is not None:
            table["late_by"] = self.late_by[shop.job]
        others = pd.DataFrame(shop.other_columns(list(table.columns)), table.index, dtype="str")
        return pd.concat([table, others], axis=1)

    def as_data(self, *, numbered: bool) -> dict[str, Any]:
        shop, operations = self.problem, self._times()
        operations = operations.assign(step=shop.positions(), step_name=list(shop.step_names))
        for heading in ("start_at", "end_at") if shop.start else ():
            operations[heading] = np.datetime_as_string(operations[heading].to_numpy(), "s")
        if numbered:
            operations = operations.astype({"job": int, "machine": int})
        return {
            "goal": shop.goal,
            "makespan": self.makespan,
            "lateness": self.lateness,
            "bottleneck": int(self.bottleneck) if numbered else self.bottleneck,
            "operations": operations.to_dict("records"),
        }

    def _times(self) -> pd.DataFrame:
        rows = [operation[:3] for operation in self.operations()]
        table = pd.DataFrame(rows, columns=["job", "step", "machine"])
        table = table.assign(start=self.start, end=self.end)
        if self.problem.start:
            clock = self.calendar.clock
            table = table.assign(start_at=clock(self.start), end_at=clock(self.end))
        return table

    def remarks(self) -> list[str]:
        shop, load = self.problem, self.machine_load()["load"].max()
        lines = [f"The bottleneck is machine “{self.bottleneck}”, {load:.0%} busy."]
        if shop.start or shop.goal == "lateness":
            ends = ("on " if shop.start else "at ") + TimeWords(shop).moment(self.makespan)
            lines.insert(0, f"The last job ends {ends}.")
        if shop.due is None:
            return lines
        late = LateOrders(self)
        worst = (f"{late.headline(job)} {late.reason(job)}" for job in late.jobs[:MOST_EXPLAINED])
        return [late.summary, *worst, *lines]

    def machine_load(self) -> pd.DataFrame:
        """A row for each machine. `load` is the share of its open time, from the plan's start to
        its end and without downtime, that goes to work and changeovers."""
        return machine_load(self)
