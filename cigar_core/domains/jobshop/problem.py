"""A job shop in Fang's encoding.

A gene picks one of the unfinished jobs, modulo their number, and that job's next task starts as
soon as the job and its machine are both free.
"""

from dataclasses import dataclass

import numpy as np

from cigar_core.compiled import kernel
from cigar_core.encodings import Sequence
from cigar_core.problem import Floats, Genome, Genomes, Ints

LONGEST_TASK = 99


@dataclass(frozen=True, eq=False)
class Workshop:
    machines: Ints
    """The machine of each task, by job and step."""
    durations: Ints
    maximise = False

    @property
    def encoding(self) -> Sequence:
        return Sequence(self.machines.size, len(self.machines))

    @property
    def signature(self) -> Floats:
        # Moving a task from one end of its route to the other counts like the longest duration.
        steps = np.argsort(self.machines, axis=1)
        places = steps * (LONGEST_TASK / self.machines.shape[1])
        return np.append(np.take_along_axis(self.durations, steps, axis=1), places)

    def evaluate(self, genomes: Genomes) -> Floats:
        return _schedule(genomes, self.machines, self.durations)[0]

    def starts(self, genome: Genome) -> Ints:
        """When each task starts, by job and step."""
        ends = _schedule(genome[None], self.machines, self.durations)[1]
        return ends.reshape(self.durations.shape) - self.durations


@kernel
def _schedule(genomes: Genomes, machines: Ints, durations: Ints) -> tuple[Floats, Ints]:
    """Every makespan, and the end of each task in the last schedule."""
    jobs, steps = machines.shape
    machine_of, duration_of = machines.ravel(), durations.ravel()
    remainder = np.zeros((jobs + 1, jobs), np.uint8)
    for unfinished in range(1, jobs + 1):
        for gene in range(jobs):
            remainder[unfinished, gene] = gene % unfinished
    makespans, ends = np.empty(len(genomes)), np.empty(machines.size, np.int64)
    # These three hold the unfinished jobs, in order.
    next_task, last_task = np.empty(jobs, np.uint64), np.empty(jobs, np.uint64)
    job_free, machine_free = np.empty(jobs, np.int64), np.empty(steps, np.int64)
    for individual in range(len(genomes)):
        for job in range(jobs):
            next_task[job], last_task[job], job_free[job] = job * steps, (job + 1) * steps - 1, 0
        machine_free[:] = 0
        unfinished = jobs
        for position in range(genomes.shape[1]):
            slot = remainder[np.uint64(unfinished), np.uint16(genomes[individual, position])]
            task = next_task[slot]
            machine = np.uint64(machine_of[task])
            end = max(job_free[slot], machine_free[machine]) + duration_of[task]
            job_free[slot] = machine_free[machine] = ends[task] = end
            next_task[slot] = task + np.uint64(1)
            if task == last_task[slot]:
                unfinished -= 1
                for later in range(slot, unfinished):
                    next_task[later], last_task[later] = next_task[later + 1], last_task[later + 1]
                    job_free[later] = job_free[later + 1]
        makespans[individual] = machine_free.max()
    return makespans, ends
