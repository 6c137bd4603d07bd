import numpy as np

from cigar_core.engine import Newcomers, Run
from cigar_core.numerics.problem import Floats, Genomes, Ints

RECENT_ANSWERS = 12


class CaseBase:
    """The cases of earlier runs, numbered from 0 in the order they were found."""

    def __init__(self) -> None:
        self.runs: list[Run] = []
        self.signatures: list[Floats] = []
        """What each run's problem looks like; see `problem_distances`."""
        self.starts = [0]
        """The cases of run k are numbered from starts[k] up to starts[k + 1]."""
        self._genomes: Genomes = np.empty((0, 0))

    def __len__(self) -> int:
        return self.starts[-1]

    def __getstate__(self) -> tuple[list[Floats], list[Run]]:
        """The runs hold every genome already, so that a third as much goes between processes."""
        return self.signatures, self.runs

    def __setstate__(self, state: tuple[list[Floats], list[Run]]) -> None:
        CaseBase.__init__(self)
        for signature, run in zip(*state, strict=True):
            self.add(signature, run)

    @property
    def genomes(self) -> Genomes:
        return self._genomes[: len(self)]

    @property
    def finals(self) -> Ints:
        """The number of each run's last case."""
        return np.array(self.starts[1:], np.int64) - 1

    def recent_answers(self, problems: int) -> Genomes:
        """The answers to the last RECENT_ANSWERS of the first so many problems."""
        return self.genomes[self.finals[:problems][-RECENT_ANSWERS:]]

    def sources(self, cases: Ints) -> Ints:
        """The run that each case came from."""
        return np.searchsorted(self.starts, cases, side="right") - 1

    def newcomers(self, cases: Ints) -> Newcomers:
        return Newcomers(self.genomes.take(cases, axis=0), cases)

    def add(self, signature: Floats, run: Run) -> None:
        start, end = len(self), len(self) + len(run.genomes)
        if end > len(self._genomes):
            roomier = np.empty((2 * end, run.genomes.shape[1]), run.genomes.dtype)
            if start:
                roomier[:start] = self.genomes
            self._genomes = roomier
        self._genomes[start:end] = run.genomes
        self.starts.append(end)
        self.runs.append(run)
        self.signatures.append(signature)


def problem_distances(signature: Floats, others: list[Floats]) -> Floats:
    """The sum of absolute differences between one problem's signature and each of the others."""
    distances: Floats = np.abs(np.array(others) - signature).sum(axis=1)
    return distances
