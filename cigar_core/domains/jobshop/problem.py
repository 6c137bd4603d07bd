"""A job shop in Fang's encoding.

A gene picks one of the unfinished jobs, modulo their number, and that job's next task starts as
soon as the job and its machine are both free.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cigar_core.encodings import Sequence
from cigar_core.encodings.sequences import SequenceOperators
from cigar_core.numerics.compiled import jitable_methods, kernel
from cigar_core.numerics.problem import CompiledProblem, Floats, Genome, Genomes, Ints

LONGEST_TASK = 99
Words: TypeAlias = NDArray[np.uint32]


@jitable_methods
class Scorer(NamedTuple):
    tasks: Words
    """Each one's job, machine (numbered on from the jobs), duration, and whether it ends a job."""
    remainders: NDArray[np.uint8]
    """Each gene modulo each number of unfinished jobs."""

    def evaluate(self, genomes: Genomes) -> Floats:
        return _schedule(genomes, self.tasks, self.remainders)[0]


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
        ends = _schedule(genome[None], *self.scorer)[1]
        return ends.reshape(self.durations.shape) - self.durations

    @cached_property
    def scorer(self) -> Scorer:
        jobs, steps = self.machines.shape
        job, step = np.indices((jobs, steps))
        tasks = np.dstack([job, jobs + self.machines, self.durations, step == steps - 1])
        remainders = np.arange(jobs) % np.maximum(np.arange(jobs + 1), 1)[:, None]
        return Scorer(tasks.astype(np.uint32).ravel(), remainders.astype(np.uint8))


@kernel
def _schedule(genomes: Genomes, tasks: Words, remainders: NDArray[np.uint8]) -> tuple[Floats, Ints]:
    """Every makespan, and the end of each task in the last schedule.

    Putting the tasks in order and timing them are separate passes, which is a quarter faster.
    Indices are unsigned, which spares numba a test for negative ones at every access.
    """
    jobs, length = remainders.shape[1], genomes.shape[1]
    steps = length // jobs
    makespans, ends = np.empty(len(genomes)), np.empty(length, np.int64)
    free_at, order = np.empty(jobs + steps, np.int64), np.empty(length, np.uint64)
    waiting = np.empty(jobs, np.uint64)  # where in `tasks` each unfinished job has got to
    for individual in range(len(genomes)):
        for index in range(jobs):
            waiting[index] = 4 * index * steps
        position = np.uint64(0)
        for unfinished in range(jobs, 0, -1):
            while True:
                slot = remainders[np.uint64(unfinished), np.uint16(genomes[individual, position])]
                at = order[position] = waiting[slot]
                waiting[slot] = at + np.uint64(4)
                position += np.uint64(1)
                if tasks[at + np.uint64(3)]:
                    break
            for later in range(unfinished - 1):
                waiting[later] = waiting[later + 1] if later >= slot else waiting[later]
        free_at.fill(0)
        for at in order:
            job, machine = tasks[at], tasks[at + np.uint64(1)]
            end = max(free_at[job], free_at[machine]) + tasks[at + np.uint64(2)]
            free_at[job] = free_at[machine] = ends[at >> np.uint64(2)] = end
        makespan = 0
        for index in range(jobs):
            makespan = max(makespan, free_at[index])
        makespans[individual] = makespan
    return makespans, ends
