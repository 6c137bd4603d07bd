"""The fitness and family of every individual that a search has scored."""

import numpy as np
from numpy.typing import NDArray

from cigar_core.compiled import kernel
from cigar_core.engine.run import CASE, INJECTION, TRACE, Run
from cigar_core.problem import Floats, Genome, Genomes, Ints, Table

MOTHER, FATHER, BORN, LAST_ALIVE = range(4)
NOBODY = -1


class Ledger:
    """Rows are individuals' ids; only the first `count` are filled."""

    def __init__(self, capacity: int, maximise: bool) -> None:
        self.sign = 1.0 if maximise else -1.0
        self.count = 0
        self.fitness = np.empty(capacity)
        self.lineage = np.empty((capacity, 4), np.int32)
        self.best_id = NOBODY
        self._case_ids: list[int] = []
        self._case_genomes: list[Genome] = []
        self._newcomer_ids: list[int] = []
        self._newcomer_cases: list[int] = []

    def enter(
        self, genomes: Genomes, values: Floats, parents: Ints, alive: Ints, generation: int
    ) -> tuple[Floats, Ints]:
        """Fitness and ids for new individuals. `parents` indexes `alive`, or is empty."""
        first = self.count
        ids, best_id = _enter(
            self.fitness, self.lineage, first, self.best_id, values, self.sign,
            parents, alive, generation,
        )  # fmt: skip
        self.count += len(values)
        if best_id != self.best_id:
            self.best_id = best_id
            self._case_ids.append(best_id)
            self._case_genomes.append(genomes[best_id - first].copy())
        return self.fitness[first : self.count], ids

    def note_newcomers(self, ids: Ints, cases: Ints) -> None:
        self._newcomer_ids += ids.tolist()
        self._newcomer_cases += cases.tolist()

    def close(self, survivors: Ints, generation: int) -> Run:
        self.lineage[survivors, LAST_ALIVE] = generation
        fitness, lineage = self.fitness[: self.count], self.lineage[: self.count]
        improvements, unusable = _improvements(fitness)
        injections = self._table(INJECTION, newcomers := np.array(self._newcomer_ids, np.int64))
        if len(newcomers):
            injections["case"] = self._newcomer_cases
            injections["survived"] = lineage[newcomers, LAST_ALIVE] + 1 - injections["generation"]
            injections["share"] = ancestry(lineage, self.best_id)[newcomers]
        return Run(
            evaluations=self.count,
            unusable=unusable,
            trace=self._table(TRACE, improvements),
            cases=self._table(CASE, np.array(self._case_ids)),
            genomes=np.array(self._case_genomes),
            injections=injections,
        )

    def _table(self, dtype: np.dtype[np.void], ids: Ints) -> Table:
        table = np.empty(len(ids), dtype)
        table["evaluations"] = ids + 1
        table["value"] = self.fitness[ids] * self.sign
        if dtype is not TRACE:
            table["generation"] = self.lineage[ids, BORN]
        return table


@kernel
def _enter(
    fitness: Floats,
    lineage: NDArray[np.int32],
    first: int,
    best_id: int,
    values: Floats,
    sign: float,
    parents: Ints,
    alive: Ints,
    generation: int,
) -> tuple[Ints, int]:
    bred = len(parents) > 0
    if bred:
        for member in alive:
            lineage[member, LAST_ALIVE] = generation - 1
    ids = np.empty(len(values), np.int64)
    for row in range(len(values)):
        new = ids[row] = first + row
        fitness[new] = -np.inf if np.isnan(values[row]) else sign * values[row]
        lineage[new, MOTHER] = alive[parents[row, 0]] if bred else NOBODY
        lineage[new, FATHER] = alive[parents[row, 1]] if bred else NOBODY
        lineage[new, BORN] = generation
        lineage[new, LAST_ALIVE] = generation - 1
        if best_id == NOBODY or fitness[new] > fitness[best_id]:
            best_id = new
    return ids, best_id


@kernel
def _improvements(fitness: Floats) -> tuple[Ints, int]:
    ids = [0]
    best, unusable = fitness[0], 0
    for new in range(len(fitness)):
        unusable += int(fitness[new] == -np.inf)
        if fitness[new] > best:
            best = fitness[new]
            ids.append(new)
    return np.array(ids), unusable


@kernel
def ancestry(lineage: NDArray[np.int32], heir: int) -> Floats:
    """Each individual's share of `heir`'s family tree: half for a parent, and so on."""
    share = np.zeros(len(lineage))
    share[heir] = 1.0
    for child in range(heir, -1, -1):
        if share[child] > 0 and lineage[child, MOTHER] != NOBODY:
            half = max(share[child] / 2, 1e-300)  # a remote ancestor must not round to none
            share[lineage[child, MOTHER]] += half
            share[lineage[child, FATHER]] += half
    return share
