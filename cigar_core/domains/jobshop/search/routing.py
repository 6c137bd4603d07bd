"""A shop's routes as arrays, and the timing of any order of them where no other rule holds."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cigar_core.domains.jobshop.shop import Shop
from cigar_core.numerics.compiled import inner_kernel, kernel
from cigar_core.numerics.problem import Floats, Genome, Ints


class Routing(NamedTuple):
    """Operations, sorted by job and then by step. A plan is an order of them that keeps each job's.

    Each starts as early as its job and its machine allow; one of no duration needs no machine.
    """

    job: Ints
    machine: Ints
    duration: Floats

    @classmethod
    def of(cls, job: Ints, machine: Ints, duration: Floats | Ints) -> "Routing":
        """The routing with jobs and machines numbered from 0 without gaps."""
        jobs, machines = (np.unique(ids, return_inverse=True)[1] for ids in (job, machine))
        return cls(jobs, machines, np.array(duration, np.float64))

    def in_step_order(self, order: Genome) -> Genome:
        """The same sequence of jobs, with each job's steps in their own order."""
        repaired = np.empty(len(order), np.int16)
        repaired[np.argsort(self.job[order], kind="stable")] = np.arange(len(order))
        return repaired

    def starts(self, order: Genome) -> Floats:
        """The start of each operation. A reversed order gives the longest path after its end."""
        return _starts(*self, np.array(order, np.int16))

    def makespan(self, order: Genome) -> float:
        return float((self.starts(order) + self.duration).max())

    def times(self, order: Genome) -> Floats:
        """The middle of each operation's window of possible times, as a share of the makespan."""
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
        return self._replace(machine=self.job).starts(np.arange(len(self.job)))

    def work_after(self) -> Floats:
        return self._replace(machine=self.job).starts(np.arange(len(self.job))[::-1])


class Routings(NamedTuple):
    """All the routings that a choice of machines gives. A genome is an order of modes."""

    job: Ints
    """By operation. The other fields are by mode."""
    operation: Ints
    machine: Ints
    duration: Floats

    @classmethod
    def of(cls, shop: Shop) -> "Routings":
        operation, machine, duration = shop.modes
        return cls(shop.job, operation, np.unique(machine, return_inverse=True)[1], duration)

    @property
    def has_choice(self) -> bool:
        return len(self.operation) > len(self.job)

    def with_modes(self, modes: Genome) -> Routing:
        return Routing(self.job, self.machine[modes], self.duration[modes])

    def split(self, genome: Genome) -> tuple[Genome, Genome, Routing]:
        """A genome's order of operations, the mode of each operation, and the routing of those."""
        if not self.has_choice:
            return genome.copy(), self.operation, Routing(self.job, self.machine, self.duration)
        order, modes = self.operation[genome], np.empty(len(genome), np.int32)
        modes[order] = genome
        return order, modes, self.with_modes(modes)

    def quickest(self) -> Genome:
        """The shortest mode of each operation."""
        firsts = np.searchsorted(self.operation, np.arange(len(self.job)))
        return np.lexsort((self.duration, self.operation))[firsts].astype(np.int32)


def sorted_by(order: Genome, key: NDArray[Any]) -> Genome:
    """`order` sorted by its operations' keys, with ties left as they are."""
    return np.asarray(order[np.argsort(key[order], kind="stable")])


@kernel
def _starts(job: Ints, machine: Ints, duration: Floats, order: Genome) -> Floats:
    starts = np.empty(len(job))
    free = np.empty((2, max(job[-1], machine.max()) + 1))
    time_operations(job, machine, duration, order, free, starts)
    return starts


@inner_kernel
def time_operations(
    job: Ints, machine: Ints, duration: Floats, order: Genome, free: Floats, starts: Floats | None
) -> float:
    """The makespan of `order`. Fills in `starts`, if given; `free` is a work array of two rows.

    This is the plain case of `timing.time_modes`. For speed alone, `moves._update_reach` keeps the
    same times up to date, and the experiments' decoder has its own loop in whole numbers.
    """
    for slot in range(free.shape[1]):
        free[0, slot] = free[1, slot] = 0.0
    latest = 0.0
    for place in range(len(order)):
        operation = np.uint16(order[place])
        its_job, its_machine = np.uint32(job[operation]), np.uint32(machine[operation])
        start = free[0, its_job]
        if duration[operation] > 0:
            start = max(start, free[1, its_machine])
            end = free[0, its_job] = free[1, its_machine] = start + duration[operation]
            latest = max(latest, end)
        if starts is not None:
            starts[operation] = start
    return latest
