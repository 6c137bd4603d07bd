"""What Adaptive CIGAR has learnt from the runs in a case base."""

from collections import deque
from statistics import median_high

import numpy as np

from cigar_core.engine import NO_CASE, Run
from cigar_core.memory.cases import CaseBase
from cigar_core.problem import Encoding

RESULTS_COMPARED = 8
TRIALS = 4
"""Starts from memory that are tried before memory can be judged misleading for good."""
LOSING_SHARE = 0.75


class Experience:
    """A summary of bounded size that follows from the case base alone."""

    def __init__(self, case_base: CaseBase, capacity: int) -> None:
        self.case_base = case_base
        self.capacity = capacity
        self.working_set: list[int] = []
        """Case numbers of earlier answers; the last was found, or proved useful, most recently."""
        self.warm: deque[float] = deque(maxlen=RESULTS_COMPARED)
        """The final fitness of the latest runs whose first generation was bred from memory."""
        self.cold: deque[float] = deque(maxlen=RESULTS_COMPARED)
        """The same for runs that started from scratch."""
        self._runs_read = 0

    def catch_up(self, encoding: Encoding, sign: float) -> None:
        """Read the runs added since the last call. `sign` turns values into fitness."""
        base = self.case_base
        for index in range(self._runs_read, len(base.runs)):
            self._note(base.runs[index], sign)
            self.working_set.append(base.starts[index + 1] - 1)
            if len(self.working_set) > self.capacity:
                del self.working_set[self.most_dispensable(encoding)]
        self._runs_read = len(base.runs)

    def most_dispensable(self, encoding: Encoding) -> int:
        """The place, in the staler half of the working set, of the case most like a fresher one."""
        genomes = self.case_base.genomes.take(self.working_set, axis=0)
        likeness = encoding.similarity(genomes[: len(genomes) // 2], genomes)
        return int(np.triu(likeness, 1).max(axis=1).argmax())

    def misleads(self, promise: float) -> bool:
        """Whether to start from scratch although a case has just scored `promise`."""
        warm, cold = self.warm, self.cold
        if not cold or len(warm) < min(len(cold), TRIALS) or promise >= median_high(cold):
            return False
        losses = sum(remembered < fresh for remembered in warm for fresh in cold)
        return losses > LOSING_SHARE * len(warm) * len(cold)

    def _note(self, run: Run, sign: float) -> None:
        newcomers = run.injections
        early = (newcomers["generation"] == 0) & (newcomers["case"] != NO_CASE)
        (self.warm if newcomers["survived"][early].any() else self.cold).append(sign * run.best)
        if early.any():
            useful = int(newcomers["case"][early][(sign * newcomers["value"][early]).argmax()])
            if useful in self.working_set:
                self.working_set.remove(useful)
                self.working_set.append(useful)
