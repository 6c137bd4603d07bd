"""A user's job shop."""

import json
from dataclasses import dataclass

import numpy as np

from cigar_core.numerics.problem import Table
from cigar_core.output.wording import counted
from cigar_core.planning.fields import Amounts, Indices, Names, distinct, require
from cigar_core.planning.likeness import hashed, named_items
from cigar_core.planning.problem import UserProblem, name_key


@dataclass(frozen=True, eq=False)
class Shop(UserProblem):
    """Operations, sorted by job and then by their order within it."""

    job_names: Names
    machine_names: Names
    job: Indices
    machine: Indices
    duration: Amounts
    step_names: Names
    """What the file calls each operation within its job; its position from 0 if nothing."""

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

    def operations(self) -> list[tuple[str, str, str, float]]:
        """The job, step, machine and duration of each operation."""
        jobs = [self.job_names[job] for job in self.job.tolist()]
        machines = [self.machine_names[machine] for machine in self.machine.tolist()]
        return list(zip(jobs, self.step_names, machines, self.duration.tolist(), strict=True))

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
        return json.dumps(rows).encode(), covered
