"""A user's shop: a plant with all its rules, of which the classic job shop is the plain case."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cigar_core.errors import CigarError
from cigar_core.numerics.problem import Floats, Ints, Table
from cigar_core.output.wording import counted
from cigar_core.planning.fields import (
    Amounts,
    Indices,
    Names,
    Rows,
    Texts,
    Times,
    distinct,
    require,
)
from cigar_core.planning.likeness import hashed, named_items
from cigar_core.planning.problem import UserProblem, name_key
from cigar_core.tables.limits import FIRST_YEAR, LAST_YEAR
from cigar_core.tables.values import distinct_names

Goal: TypeAlias = Literal["makespan", "lateness"]
EVERY_MACHINE = -1
MINUTES_A_DAY = 1440
MAX_CHANGEOVER_CELLS = 10_000_000
"""The square of the number of families, for each machine that has changeovers of its own."""


class Modes(NamedTuple):
    """The ways to do the operations, sorted by operation: one for each machine that can do it."""

    operation: Ints
    machine: Ints
    duration: Floats


@dataclass(frozen=True, eq=False)
class Shop(UserProblem):
    """Operations, sorted by job and then by their order within it.

    Times are in the unit of the durations, counted on the wall clock from the plan's start.
    A field is None if the shop has no such rule.
    """

    job_names: Names
    machine_names: Names
    job: Indices
    machine: Indices
    duration: Amounts
    step_names: Names
    """What the file calls each operation within its job; its position from 0 if nothing."""
    alternatives: Rows | None = None
    """Operation, machine and duration of each other way to do an operation."""
    release: Amounts | None = None
    due: Times | None = None
    weight: Amounts | None = None
    """This, `release` and `due` are by job."""
    family_names: Names | None = None
    family: Indices | None = None
    """By operation. One without a family has the number after the last name."""
    changeovers: Rows | None = None
    """Machine or `EVERY_MACHINE`, family before, family after, and the least gap between them."""
    fixed_start: Times | None = None
    """By operation; before 0 for one that is running. A fixed one has no alternatives."""
    downtime: Rows | None = None
    """Machine, from and to."""
    shifts: Rows | None = None
    """Machine or `EVERY_MACHINE`, day, and from and to in minutes after that day's midnight.

    The day is 0 to 6 from Monday, or a date's ordinal. A shift of no length closes its day.
    """
    start: str | None = None
    """The plan's start on the plant's wall clock, in ISO form. It needs a unit."""
    unit: Literal["seconds", "minutes", "hours", "days"] | None = None
    chosen_goal: Goal | None = None
    """Only where it is not the default."""
    other_headings: Names | None = None
    other_cells: Texts | None = None
    """The file's other columns, for the downloads: a cell for each operation, column by column."""

    kind = "jobshop"
    name_fields = ("job_names", "machine_names")

    @property
    def size(self) -> str:
        jobs, machines = len(self.job_names), len(self.machine_names)
        return f"{counted(jobs, 'job')} on {counted(machines, 'machine')}"

    def __str__(self) -> str:
        return (
            f"A job shop of {counted(len(self.job_names), 'job')}, "
            f"{counted(len(self.machine_names), 'machine')} and "
            f"{counted(len(self.job), 'operation')}"
        )

    @property
    def goal(self) -> Goal:
        return self.chosen_goal or ("makespan" if self.due is None else "lateness")

    @cached_property
    def modes(self) -> Modes:
        rows = np.column_stack([np.arange(len(self.job)), self.machine, self.duration])
        if self.alternatives is not None:
            rows = np.concatenate([rows, self.alternatives])
        operation, machine, duration = rows[np.argsort(rows[:, 0], kind="stable")].T
        return Modes(operation.astype(np.int64), machine.astype(np.int64), duration.copy())

    def mode_on(self, machine: Ints) -> Ints:
        """The mode of each operation on the machine given for it, or -1 if it has none there."""
        found, modes = np.full(len(self.job), -1), self.modes
        fitting = np.flatnonzero(modes.machine == machine[modes.operation])
        found[modes.operation[fitting]] = fitting
        return found

    @property
    def job_release(self) -> Floats:
        return np.zeros(len(self.job_names)) if self.release is None else self.release

    @property
    def job_due(self) -> Floats:
        """Infinite for a job that has no due time."""
        due = np.full(len(self.job_names), np.nan) if self.due is None else self.due
        return np.where(np.isnan(due), np.inf, due)

    @property
    def job_weight(self) -> Floats:
        return np.ones(len(self.job_names)) if self.weight is None else self.weight

    @property
    def is_fixed(self) -> NDArray[np.bool_]:
        if self.fixed_start is None:
            return np.zeros(len(self.job), np.bool_)
        return ~np.isnan(self.fixed_start)

    @property
    def is_last_step(self) -> NDArray[np.bool_]:
        return np.append(np.diff(self.job) > 0, True)

    @property
    def families(self) -> Ints:
        return np.zeros(len(self.job), np.int64) if self.family is None else self.family

    @cached_property
    def changeover_tables(self) -> tuple[Ints, Floats]:
        """The number of each machine's table, and the tables, by family before and after."""
        rows = np.empty((0, 4)) if self.changeovers is None else self.changeovers
        machine, before, after = rows[:, :3].astype(np.int64).T
        own = np.unique(machine[machine != EVERY_MACHINE])
        size = len(self.family_names or ()) + 1
        if (len(own) + 1) * size**2 > MAX_CHANGEOVER_CELLS:
            raise CigarError(f"There are too many families to plan changeovers: {size - 1:,}.")
        table_of = np.zeros(len(self.machine_names), np.int64)
        table_of[own] = 1 + np.arange(len(own))
        tables, shared = np.zeros((len(own) + 1, size, size)), machine == EVERY_MACHINE
        tables[:, before[shared], after[shared]] = rows[shared, 3]
        tables[table_of[machine[~shared]], before[~shared], after[~shared]] = rows[~shared, 3]
        return table_of, tables

    def changeover(self, machine: Ints, before: Ints, after: Ints) -> Floats:
        """The least gap between pairs of operations that are neighbours on these machines."""
        table_of, tables = self.changeover_tables
        return tables[table_of[machine], self.families[before], self.families[after]]

    def named(self, operation: int) -> str:
        return f"step {self.step_names[operation]!r} of job {self.job_names[self.job[operation]]!r}"

    def operations(self) -> list[tuple[str, str, str, float]]:
        """The job, step, machine and duration of each operation, in its first mode."""
        jobs = [self.job_names[job] for job in self.job.tolist()]
        machines = [self.machine_names[machine] for machine in self.machine.tolist()]
        return list(zip(jobs, self.step_names, machines, self.duration.tolist(), strict=True))

    def other_columns(self, taken: Sequence[str]) -> dict[str, tuple[str, ...]]:
        """The file's other columns, under headings that differ from those that are `taken`."""
        cells, count = self.other_cells or (), len(self.job)
        headings = distinct_names([*taken, *(self.other_headings or ())])[len(taken) :]
        return {one: cells[at * count : (at + 1) * count] for at, one in enumerate(headings)}

    def positions(self) -> Indices:
        """The position of each operation within its job, from 0."""
        return np.arange(len(self.job)) - np.searchsorted(self.job, self.job)

    def validate(self) -> None:
        job = self.job.tolist()
        lengths = {len(job), len(self.machine), len(self.duration), len(self.step_names)}
        require(len(lengths) == 1, "the lists of operations differ in length")
        require(distinct(self.job_names), "two jobs have one name")
        require(distinct(self.machine_names), "two machines have one name")
        require(job == sorted(job), "the operations are not sorted by job")
        require(set(job) == set(range(len(self.job_names))), "jobs and names do not match")
        require(self.machine.max() < len(self.machine_names), "a machine has no name")
        require(distinct([row[:2] for row in self.operations()]), "a job has the same step twice")
        self._validate_rules()

    def _validate_rules(self) -> None:
        jobs, count, machines = len(self.job_names), len(self.job), len(self.machine_names)
        by_job, by_operation = ("release", "due", "weight"), ("family", "fixed_start")
        for name in by_job + by_operation:
            values, length = getattr(self, name), jobs if name in by_job else count
            require(values is None or len(values) == length, f"{name} has the wrong length")
        headings = self.other_headings or ()
        filled = len(self.other_cells or ()) == len(headings) * count
        require(filled and distinct(headings), "the other columns do not match their headings")
        families = len(self.family_names or ())
        require(self.families.max() <= families, "a family has no name")
        operation, machine, shared = range(count), range(machines), range(EVERY_MACHINE, machines)
        for name, numbered in {
            "alternatives": (operation, machine),
            "changeovers": (shared, range(families), range(families)),
            "downtime": (machine,),
            "shifts": (shared, range(date(LAST_YEAR, 12, 31).toordinal())),
        }.items():
            if (rows := getattr(self, name)) is not None:
                width = 3 if name in ("alternatives", "downtime") else 4
                require(rows.shape[1] == width, f"{name} needs {width} numbers in a row")
                known = map(_is_among, rows.T, numbered)
                require(all(map(np.all, known)), f"{name} names something that does not exist")
                least = rows[:, -2] if name in ("downtime", "shifts") else 0
                require((rows[:, -1] >= least).all(), f"{name} has a negative duration")
        operations, machine_of, _ = self.modes
        require(distinct((operations * machines + machine_of).tolist()), "a mode is listed twice")
        require((np.bincount(operations)[self.is_fixed] == 1).all(), "a fixed step has a choice")
        require(self.chosen_goal != "lateness" or self.due is not None, "nothing is due")
        if self.start is not None:
            require(self.unit and _is_wall_clock(self.start), "start needs a unit and an ISO time")
        if self.shifts is not None:
            require(self.start, "shifts need a start")
            within = (self.shifts[:, 2] >= 0) & (self.shifts[:, 3] <= 2 * MINUTES_A_DAY)
            require(within.all(), "a shift lies outside its day and the next")

    def sketch_items(self) -> Table:
        jobs, machines = (list(map(name_key, n)) for n in (self.job_names, self.machine_names))
        pairs = zip(self.job.tolist(), self.machine.tolist(), strict=True)
        items = named_items([(jobs[job], machines[machine]) for job, machine in pairs])
        items["group"] = np.array([hashed(name) for name in machines], "<u8")[self.machine]
        items["amount"], items["position"] = self.duration, self.positions()
        return items

    def in_canonical_order(self) -> tuple[bytes, tuple[str, ...]]:
        rows = sorted(self.operations(), key=lambda row: row[0])
        covered = "job_names", "machine_names", "job", "machine", "duration", "step_names"
        shown_only = ("other_headings", "other_cells", *(() if self.start else ("unit",)))
        if any(value is not None for value in self.values((*covered, *shown_only)).values()):
            return b"", shown_only  # the other fields refer to the rows by their numbers
        return json.dumps(rows).encode(), (*covered, *shown_only)


def _is_among(values: Floats, numbers: range) -> NDArray[np.bool_]:
    return np.asarray((values % 1 == 0) & (values >= numbers.start) & (values < numbers.stop))


def _is_wall_clock(text: str) -> bool:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return False
    return moment.tzinfo is None and FIRST_YEAR <= moment.year <= LAST_YEAR
