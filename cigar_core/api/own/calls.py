"""The calls of a user's function: those that wait to be made, and those that have been."""

from array import array
from collections import deque
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from cigar_core.library.own_problems import History
from cigar_core.numerics.problem import Floats, Genomes

KEPT_BYTES = 50_000_000
"""Points beyond this are left out of the history, and are not recognised when they come again."""
BYTES_PER_ENTRY = 150


class Calls:
    """The queue and the results of calls, numbered from 0. A point is the bytes of its genome.

    The search requests and waits; its caller takes and tells. The two never run at once.
    """

    def __init__(self, like: Genomes, budget: int, maximise: bool, pause: Callable[[], None]):
        self.like, self.budget, self.sign = like[:0], budget, 1 if maximise else -1
        self.values = array("d")
        """The value of each call; NaN until told."""
        self.number_of: dict[bytes, int] = {}
        self.untold: dict[int, bytes] = {}
        self.untaken: deque[int] = deque()
        self.awaited: set[int] = set()
        self.halted = False
        """Once true, nothing more is requested or waited for."""
        self.best_point, self.best_fitness, self.best_number = b"", -np.inf, -1
        self._points: list[bytes] = []
        self._most_points = KEPT_BYTES // (like.shape[1] * like.itemsize + BYTES_PER_ENTRY)
        self._pause = pause

    def __len__(self) -> int:
        return len(self.values)

    @property
    def left(self) -> int:
        return 0 if self.halted else max(self.budget - len(self.values), 0)

    @property
    def told(self) -> int:
        return len(self.values) - len(self.untold)

    @property
    def pending(self) -> int:
        """How many have been taken and not yet told."""
        return len(self.untold) - len(self.untaken)

    def request(self, point: bytes) -> int:
        number = len(self.values)
        self.untold[number] = point
        self.untaken.append(number)
        self.values.append(np.nan)
        if number < self._most_points:
            self._points.append(point)
            self.number_of.setdefault(point, number)
        return number

    def wait(self, numbers: list[int]) -> Floats:
        """Pause until these calls are told, and return their values. The number -1 gives NaN."""
        self.awaited = self.untold.keys() & numbers
        while self.awaited and not self.halted:
            self._pause()
        count = len(self.values)
        return np.array(
            [self.values[number] if 0 <= number < count else np.nan for number in numbers]
        )

    def call(self, genomes: Genomes) -> Floats:
        """Evaluate genomes afresh, even known ones. Beyond the budget the value is NaN."""
        return self.wait([self.request(p) if self.left else -1 for p in self.points(genomes)])

    def take(self, most: int) -> list[int]:
        return [self.untaken.popleft() for _ in range(min(most, len(self.untaken)))]

    def tell(self, number: int, value: float) -> None:
        self.values[number], fitness = value, self.sign * value
        # Ties go to the earlier request, so that the order of telling changes nothing.
        if (fitness, -number) > (self.best_fitness, -self.best_number):
            self.best_point, self.best_fitness = self.untold[number], fitness
            self.best_number = number
        del self.untold[number]
        self.awaited.discard(number)
        if self.untaken and self.untaken[0] <= number <= self.untaken[-1]:
            with suppress(ValueError):
                self.untaken.remove(number)

    def restore(self, history: History, allowed: list[bool]) -> None:
        """Enter the calls from before a resume. A point that is now forbidden cannot be best."""
        calls = zip(self.points(history.genomes), history.values.tolist(), allowed, strict=True)
        for point, value, is_allowed in calls:
            self.tell(self.request(point), value if is_allowed else np.nan)
            self.values[-1] = value

    def withdraw_untaken(self) -> None:
        """Cancel the latest requests that were not taken. Waiting for one then gives NaN."""
        while self.untaken and self.untaken[-1] == len(self.values) - 1:
            point = self.untold.pop(number := self.untaken.pop())
            self.awaited.discard(number)
            if self.number_of.get(point) == number:
                del self.number_of[point]
            del self.values[number:], self._points[number:]

    def history(self) -> History:
        told = np.ones(len(self.values), np.bool_)
        told[list(self.untold)] = False
        genomes = self.genomes(self._points)
        return History(genomes[told[: len(genomes)]], np.array(self.values)[told])

    def points(self, genomes: Genomes) -> list[bytes]:
        # Adding zero makes one point of -0.0 and 0.0.
        rows = np.ascontiguousarray(genomes + 0, self.like.dtype)
        return list(rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel().tolist())

    def genomes(self, points: list[bytes]) -> Genomes:
        genes = np.frombuffer(bytearray().join(points), self.like.dtype)
        return genes.reshape(-1, self.like.shape[1])
