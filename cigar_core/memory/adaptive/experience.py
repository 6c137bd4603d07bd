"""The stored answers that `adaptive` keeps at hand, and their families."""

import numpy as np
from numpy.typing import NDArray

from cigar_core.memory.cases import CaseBase
from cigar_core.numerics.compiled import kernel
from cigar_core.numerics.problem import Encoding, Floats, Ints

FAMILY_RADIUS = 2.5
"""An answer stands for those within this many times the median distance between nearest ones."""
FEWEST_TO_GROUP = 5


class Experience:
    """A working set of bounded size that follows from the case base alone."""

    def __init__(self, case_base: CaseBase, capacity: int) -> None:
        self.case_base = case_base
        self.capacity = capacity
        self.working_set: list[int] = []
        """Case numbers of earlier answers, oldest first."""
        self._similarity = np.empty((capacity + 1, capacity + 1))
        self._runs_read = 0

    def catch_up(self, encoding: Encoding) -> None:
        """Read the runs added since the last call."""
        base, cases = self.case_base, self.working_set
        for index in range(self._runs_read, len(base.runs)):
            cases.append(base.starts[index + 1] - 1)
            genomes, size = base.genomes.take(cases, axis=0), len(cases)
            row = encoding.similarity(genomes[-1:], genomes)[0]
            self._similarity[size - 1, :size] = self._similarity[:size, size - 1] = row
            if size > self.capacity:
                del cases[_drop_most_redundant(self._similarity)]
            self._runs_read = index + 1

    def newest_first(self) -> tuple[Ints, Floats]:
        """The cases, and the distance between each two of them."""
        size = len(self.working_set)
        distances = 1 - self._similarity[:size, :size][::-1, ::-1]
        return np.array(self.working_set[::-1], np.int64), distances


@kernel
def newest_of_each_family(distances: Floats) -> NDArray[np.bool_]:
    """Of answers in order from the newest, those that no newer one stands for."""
    count = len(distances)
    newest, nearest = np.ones(count, np.bool_), np.full(count, np.inf)
    for one in range(count):
        for other in range(count):
            if one != other:
                nearest[one] = min(nearest[one], distances[one, other])
    radius = 0.0
    if count >= FEWEST_TO_GROUP:
        for candidate in nearest:  # np.median takes seconds to compile
            if 2 * (nearest < candidate).sum() < count:
                radius = max(radius, FAMILY_RADIUS * candidate)
    for one in range(count):
        for newer in range(one):
            newest[one] &= not (newest[newer] and distances[one, newer] <= radius)
    return newest


@kernel
def _drop_most_redundant(similarity: Floats) -> int:
    """Remove the row and column, in the older half, that is most like a newer one."""
    size, dropped, most = len(similarity), 0, -1.0
    for old in range(size // 2):
        for newer in range(old + 1, size):
            if similarity[old, newer] > most:
                dropped, most = old, similarity[old, newer]
    for row in range(size - 1):
        source = similarity[row + (row >= dropped)]
        for column in range(size - 1):
            similarity[row, column] = source[column + (column >= dropped)]
    return dropped
