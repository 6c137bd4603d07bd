"""Methods that use memory only in the first population."""

import numpy as np

from cigar_core.engine import Newcomers, Search
from cigar_core.memory.cases import problem_distances
from cigar_core.memory.method import Method
from cigar_core.numerics.problem import Ints

STAGES = {"early": (0.0, 1 / 3), "middle": (1 / 3, 2 / 3), "late": (2 / 3, 1.0), "mix": (0.0, 1.0)}


class ProblemSimilarity(Method):
    """Cases from one stage of the nearest problem's run, then of the next nearest, and so on."""

    def founders(self, search: Search) -> Newcomers | None:
        base = self.case_base
        if not (len(base) and self.size):
            return None
        distances = problem_distances(self.signature, base.signatures)
        newest_first = np.arange(len(distances))[::-1]
        cases: list[int] = []
        for run in newest_first[np.argsort(distances[newest_first], kind="stable")]:
            found = len(base.runs[run].cases)
            wanted = self.size - len(cases)
            cases += (base.starts[run] + of_stage(found, self.settings.stage, wanted)).tolist()
            if len(cases) == self.size:
                break
        return base.newcomers(np.array(cases))


class PreviousBest(Method):
    def founders(self, search: Search) -> Newcomers | None:
        stored = len(self.case_base)
        return self.case_base.newcomers(np.array([stored - 1])) if stored else None


def of_stage(found: int, stage: str, wanted: int) -> Ints:
    """Up to `wanted` positions, spread evenly over a stage of a run's `found` cases."""
    start, end = STAGES[stage]
    first = int(start * found)
    last = max(int(end * found) - 1, first)
    count = min(wanted, last - first + 1)
    return np.rint(np.linspace(last, first, count)).astype(np.int64)
