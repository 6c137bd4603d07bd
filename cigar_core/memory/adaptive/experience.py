"""What Adaptive CIGAR has learnt from the runs in a case base."""

from collections import deque
from statistics import median_high

import numpy as np

from cigar_core.engine import NO_CASE, Run
from cigar_core.memory.cases import CaseBase
from cigar_core.numerics.compiled import kernel
from cigar_core.numerics.problem import Encoding, Table

RESULTS_COMPARED = 8
TRIALS = 4
"""Runs of each kind that it takes to judge memory misleading."""
LOSING_SHARE = 0.6
"""Memory misleads if the warm run is the worse in more than this share of warm-cold pairs."""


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
            self._runs_read = index + 1

    def most_dispensable(self, encoding: Encoding) -> int:
        """The place, in the staler half of the working set, of the case most like a fresher one."""
        genomes = self.case_base.genomes.take(self.working_set, axis=0)
        similarity = encoding.similarity(genomes[: len(genomes) // 2], genomes)
        return int(np.triu(similarity, 1).max(axis=1).argmax())

    def misleads(self, promise: float) -> bool:
        """Whether to start from scratch although a case has just scored `promise`."""
        if not self.cold or promise >= median_high(self.cold):
            return False
        if len(self.cold) < TRIALS:
            # One unlucky cold run would flatter memory for ever, so any loss calls for another.
            return len(self.warm) >= len(self.cold) and min(self.warm) < max(self.cold)
        return self._is_losing()

    def _is_losing(self) -> bool:
        if min(len(self.warm), len(self.cold)) < TRIALS:
            return False
        losses = sum(warm < cold for warm in self.warm for cold in self.cold)
        return losses > LOSING_SHARE * len(self.warm) * len(self.cold)

    def _note(self, run: Run, sign: float) -> None:
        useful, warm = _first_newcomers(run.injections, sign)
        if not warm:
            self.cold.append(sign * run.best)
        elif not self._is_losing():  # else it was a sure win, which says nothing of the rest
            self.warm.append(sign * run.best)
        if useful in self.working_set:
            self.working_set.remove(useful)
            self.working_set.append(useful)


@kernel
def _first_newcomers(injections: Table, sign: float) -> tuple[int, bool]:
    """Of the cases tried before the first generation: the best, and whether any got in."""
    best, most, admitted = NO_CASE, -np.inf, False
    for entry in injections:
        if entry["generation"] == 0 and entry["case"] != NO_CASE:
            admitted |= entry["survived"] > 0
            if best == NO_CASE or sign * entry["value"] > most:
                best, most = entry["case"], sign * entry["value"]
    return best, admitted
