"""A job shop in Fang's encoding.

A gene picks one of the unfinished jobs, modulo their number, and that job's next task starts as
soon as the job and its machine are both free.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cigar_core.encodings import Sequence
from cigar_core.encodings.sequences import SequenceOperators
from cigar_core.numerics.compiled import inlined_kernel, jitable_methods, kernel
from cigar_core.numerics.problem import CompiledProblem, Floats, Genome, Genomes, Ints

LONGEST_TASK = 99
Words: TypeAlias = NDArray[np.uint32]
Times: TypeAlias = NDArray[np.int32]
BYTE, LAST = 255, 1 << 31
TOGETHER = 8
"""How many schedules are timed side by side."""


@jitable_methods
class Scorer(NamedTuple):
    tasks: Words
    """From the lowest byte: the job, the machine (numbered on from the jobs), the duration, and
    LAST if it ends its job."""
    remainders: NDArray[np.uint8]
    """Each gene modulo each number of unfinished jobs."""

    def evaluate(self, genomes: Genomes) -> Floats:
        return _makespans(genomes, self.tasks, self.remainders)


@dataclass(frozen=True, eq=False)
class Workshop(CompiledProblem):
    machines: Ints
    """The machine of each task, by job and step."""
    durations: Ints
    maximise = False
    memoise = True

    @property
    def encoding(self) -> Sequence:
        return Sequence(self.machines.size, len(self.machines), resets=False)

    @property
    def signature(self) -> Floats:
        # Moving a task from one end of its route to the other counts like the longest duration.
        steps = np.argsort(self.machines, axis=1)
        places = steps * (LONGEST_TASK / self.machines.shape[1])
        return np.append(np.take_along_axis(self.durations, steps, axis=1), places)

    @property
    def operators(self) -> SequenceOperators:
        return SequenceOperators(self.machines.size)

    def starts(self, genome: Genome) -> Ints:
        """When each task starts, by job and step."""
        _, tasks, ends = _schedule(genome[None], *self.scorer)
        by_job = np.argsort(tasks[:, 0] & BYTE, kind="stable")
        return ends[by_job].reshape(self.durations.shape) - self.durations

    @cached_property
    def scorer(self) -> Scorer:
        jobs = np.arange(len(self.machines))
        tasks = jobs[:, None] | (len(jobs) + self.machines) << 8 | self.durations << 16
        tasks[:, -1] |= LAST
        return Scorer(tasks.astype(np.uint32).ravel(), _remainders(len(jobs)))


@cache
def _remainders(jobs: int) -> NDArray[np.uint8]:
    return (np.arange(jobs) % np.maximum(np.arange(jobs + 1), 1)[:, None]).astype(np.uint8)


@kernel
def _makespans(genomes: Genomes, tasks: Words, remainders: NDArray[np.uint8]) -> Floats:
    return _schedule(genomes, tasks, remainders)[0]


@kernel
def _schedule(
    genomes: Genomes, tasks: Words, remainders: NDArray[np.uint8]
) -> tuple[Floats, Words, Times]:
    """Every makespan; and for a single genome, its tasks in order (column 0) and their ends.

    Each end waits for earlier ones, so several schedules take their steps in turn, which the
    processor overlaps. Indices are unsigned, which spares numba a test for negative ones.
    """
    jobs, length = remainders.shape[1], genomes.shape[1]
    makespans, waiting = np.empty(len(genomes)), np.empty(jobs, np.int64)
    order, ends = np.empty((length, TOGETHER), np.uint32), np.empty(length, np.int32)
    free_at = np.empty((jobs + length // jobs) * TOGETHER, np.int32)
    for first in range(0, len(genomes), TOGETHER):
        count = min(TOGETHER, len(genomes) - first)
        for column in range(count):
            _put_in_order(genomes[first + column], tasks, remainders, waiting, order, column)
        free_at.fill(0)
        if count == TOGETHER:  # a constant lets the compiler unroll
            _time(order, TOGETHER, free_at, ends)
        else:
            _time(order, count, free_at, ends)
        for column in range(count):
            makespan = free_at[column]
            for index in range(jobs):
                makespan = max(makespan, free_at[index * TOGETHER + column])
            makespans[first + column] = makespan
    return makespans, order, ends


@inlined_kernel
def _time(order: Words, columns: int, free_at: Times, ends: Times) -> None:
    for position in range(len(order)):
        for column in range(columns):
            task = order[position, column]
            job = np.uint64((task & BYTE) * TOGETHER + column)
            machine = np.uint64((task >> 8 & BYTE) * TOGETHER + column)
            end = max(free_at[job], free_at[machine]) + (task >> 16 & BYTE)
            free_at[job] = free_at[machine] = end
            if columns == 1:
                ends[position] = end


@inlined_kernel
def _put_in_order(
    genome: Genome,
    tasks: Words,
    remainders: NDArray[np.uint8],
    waiting: Ints,
    order: Words,
    column: int,
) -> None:
    """Fill a column of `order`. `waiting` is where in `tasks` each unfinished job has got to."""
    jobs = remainders.shape[1]
    for index in range(jobs):
        waiting[index] = index * (len(genome) // jobs)
    position = np.uint64(0)
    for unfinished in range(jobs, 0, -1):
        while True:
            slot = remainders[np.uint64(unfinished), np.uint16(genome[position])]
            at = waiting[slot]
            task = order[position, np.uint64(column)] = tasks[np.uint64(at)]
            waiting[slot] = at + 1
            position += np.uint64(1)
            if task & LAST:
                break
        for later in range(unfinished - 1):
            waiting[later] = waiting[later + 1] if later >= slot else waiting[later]
