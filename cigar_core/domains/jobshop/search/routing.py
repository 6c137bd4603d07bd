"""A shop's operations as bare arrays, and the schedule that an order of them stands for."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cigar_core.errors import CigarError
from cigar_core.numerics.compiled import kernel
from cigar_core.numerics.problem import Floats, Genome, Genomes, Ints

MAX_OPERATIONS = 30_000


class Routing(NamedTuple):
    """Operations, sorted by job and then by step. A plan is an order of them that keeps each job's.

    Each starts as early as its job and its machine allow; one of no duration needs no machine.
    """

    job: Ints
    machine: Ints
    duration: Floats

    @classmethod
    def of(cls, job: Ints, machine: Ints, duration: Floats) -> "Routing":
        """Checked, with jobs and machines numbered from 0 without gaps."""
        if not 1 <= len(job) <= MAX_OPERATIONS:
            raise CigarError(
                f"A shop must have from 1 to {MAX_OPERATIONS:,} operations; got {len(job):,}."
            )
        if not len(job) == len(machine) == len(duration) or (np.diff(job) < 0).any():
            raise CigarError("Operations need a job, a machine and a duration, sorted by job.")
        duration = np.array(duration, np.float64)
        if not ((duration >= 0).all() and np.isfinite(duration.sum())):
            raise CigarError("Durations must be numbers from 0 up, with a finite total.")
        jobs, machines = (np.unique(ids, return_inverse=True)[1] for ids in (job, machine))
        return cls(jobs, machines, duration)

    def check(self, order: Genome) -> None:
        """Kernels trust their indices, so an order from outside passes here first."""
        if not (
            order.shape == self.job.shape
            and order.dtype.kind in "iu"
            and np.array_equal(np.sort(order), np.arange(len(order)))
            and np.array_equal(self.in_step_order(order), order)
        ):
            raise CigarError("A plan must list every operation once, and each job's in order.")

    def in_step_order(self, order: Genome) -> Genome:
        """The same sequence of jobs, with each job's steps in their own order."""
        mended = np.empty(len(order), np.int16)
        mended[np.argsort(self.job[order], kind="stable")] = np.arange(len(order))
        return mended

    def starts(self, order: Genome) -> Floats:
        """By operation. A reversed order gives the longest path after each operation's end."""
        return _starts(*self, np.array(order, np.int16))

    def makespans(self, orders: Genomes) -> Floats:
        return np.array([(self.starts(order) + self.duration).max() for order in orders])

    def times(self, order: Genome) -> Floats:
        """The middle of the window in which each operation can run, as a share of the makespan."""
        starts = self.starts(order)
        makespan = float((starts + self.duration).max()) or 1.0
        return (starts + makespan - self.starts(order[::-1])) / makespan / 2

    def even_pace(self) -> Floats:
        """The `times` of a plan in which every job moves steadily from the start to the end."""
        work = np.bincount(self.job, self.duration)[self.job]
        return np.asarray((self.work_before() + self.duration / 2) / np.where(work > 0, work, 1))

    def by_time(self, order: Genome) -> Genome:
        """The same plan, with operations that run at about the same time near each other."""
        return sorted_by(order, self.starts(order) - self.starts(order[::-1]))

    def queues(self, order: Genome) -> Genome:
        """The operations that need a machine, by machine and then as in `order`."""
        # NumPy sorts 16-bit keys by radix, in linear time.
        return sorted_by(order[self.duration[order] > 0], self.machine.astype(np.int16))

    def work_before(self) -> Floats:
        """The time that each operation's job needs ahead of it."""
        return self._alone().starts(np.arange(len(self.job)))

    def work_after(self) -> Floats:
        return self._alone().starts(np.arange(len(self.job))[::-1])

    def _alone(self) -> "Routing":
        return self._replace(machine=self.job)


def sorted_by(order: Genome, key: NDArray[Any]) -> Genome:
    """`order` sorted by its operations' keys, with ties left as they are."""
    return np.asarray(order[np.argsort(key[order], kind="stable")])


@kernel
def _starts(job: Ints, machine: Ints, duration: Floats, order: Genome) -> Floats:
    starts, job_free, machine_free = np.zeros(len(job)), np.zeros(len(job)), np.zeros(len(job))
    for operation in order:
        start = job_free[job[operation]]
        if duration[operation] > 0:
            start = max(start, machine_free[machine[operation]])
            machine_free[machine[operation]] = start + duration[operation]
        starts[operation] = start
        job_free[job[operation]] = start + duration[operation]
    return starts
