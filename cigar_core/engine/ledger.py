"""The fitness and family of every individual that a search has scored."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cigar_core.engine.population import Population
from cigar_core.engine.run import CASE, INJECTION, TRACE, Run
from cigar_core.numerics.compiled import jitable_methods, kernel
from cigar_core.numerics.problem import Floats, Genomes, Ints, Table

MOTHER, FATHER, BORN, LAST_ALIVE, SOURCE = range(5)
SCORED, GENERATION, CASES = range(3)
FIRST_CASES = 256
"""Room for a preset's run, so that the compiled loop seldom needs a longer ledger."""
NOBODY = -1
NATIVE = -2
"""The source of an individual that was not injected. Any other is a case's number, or NO_CASE."""


@jitable_methods
class Ledger(NamedTuple):
    """Plain arrays, so that the compiled loop writes in the same ledger as Python does."""

    sign: float
    fitness: Floats
    """By id; the first `scored` are filled. Its length is the budget."""
    lineage: NDArray[np.int32]
    counters: Ints
    case_ids: Ints
    """Each new best, in order."""
    case_genomes: Genomes

    @property
    def scored(self) -> int:
        return int(self.counters.item(SCORED))

    @property
    def best_id(self) -> int:
        cases = self.counters[CASES]
        return int(self.case_ids[cases - 1]) if cases else NOBODY

    @property
    def generation_of_best(self) -> int:
        return int(self.lineage[self.best_id, BORN])

    def enter(
        self, genomes: Genomes, values: Floats, parents: Ints, alive: Ints, cases: Ints
    ) -> Population:
        """Record children, whose `parents` index `alive`; newcomers from `cases`; or neither."""
        fitness, ids = _enter(
            self.sign, self.fitness, self.lineage, self.counters, self.case_ids, self.case_genomes,
            genomes, values, parents, alive, cases,
        )  # fmt: skip
        return Population(genomes, fitness, ids)

    def with_room(self, batches: int) -> "Ledger":
        """This ledger, or one with longer case tables, since each batch may bring a new best."""
        needed = self.counters.item(CASES) + batches
        if needed <= len(self.case_ids):
            return self
        genomes = np.resize(self.case_genomes, (2 * needed, self.case_genomes.shape[1]))
        return self._replace(case_ids=np.resize(self.case_ids, 2 * needed), case_genomes=genomes)

    def close(self, survivors: Ints) -> Run:
        scored, generation, cases = self.counters.tolist()
        unusable, *tables = _tables(
            self.sign, self.fitness[:scored], self.lineage[:scored], generation,
            self.case_ids[:cases], survivors,
        )  # fmt: skip
        trace, found, injections = map(np.frombuffer, tables, (TRACE, CASE, INJECTION))
        return Run(scored, unusable, trace, found, self.case_genomes[:cases].copy(), injections)


def open_ledger(budget: int, maximise: bool, like: Genomes) -> Ledger:
    return Ledger(
        1.0 if maximise else -1.0,
        np.empty(budget),
        np.empty((budget, 5), np.int32),
        np.zeros(3, np.int64),
        np.empty(FIRST_CASES, np.int64),
        np.empty((FIRST_CASES, like.shape[1]), like.dtype),
    )


@kernel
def _enter(
    sign: float,
    fitness: Floats,
    lineage: NDArray[np.int32],
    counters: Ints,
    case_ids: Ints,
    case_genomes: Genomes,
    genomes: Genomes,
    values: Floats,
    parents: Ints,
    alive: Ints,
    sources: Ints,
) -> tuple[Floats, Ints]:
    bred = len(parents) > 0
    if bred:
        for member in alive:
            lineage[member, LAST_ALIVE] = counters[GENERATION]
        counters[GENERATION] += 1
    first, generation, cases = counters[SCORED], counters[GENERATION], counters[CASES]
    best = case_ids[cases - 1] if cases else first
    ids = np.empty(len(values), np.int64)
    for row in range(len(values)):
        new = ids[row] = first + row
        fitness[new] = -np.inf if np.isnan(values[row]) else sign * values[row]
        lineage[new, MOTHER] = alive[parents[row, 0]] if bred else NOBODY
        lineage[new, FATHER] = alive[parents[row, 1]] if bred else NOBODY
        lineage[new, BORN] = generation
        lineage[new, LAST_ALIVE] = generation - 1
        lineage[new, SOURCE] = sources[row] if len(sources) else NATIVE
        if fitness[new] > fitness[best]:
            best = new
    counters[SCORED] += len(values)
    if first <= best < counters[SCORED]:
        case_ids[cases] = best
        for gene in range(genomes.shape[1]):
            case_genomes[cases, gene] = genomes[best - first, gene]
        counters[CASES] += 1
    return fitness[first : first + len(values)], ids


@kernel
def _tables(
    sign: float,
    fitness: Floats,
    lineage: NDArray[np.int32],
    generation: int,
    case_ids: Ints,
    survivors: Ints,
) -> tuple[int, Table, Table, Table]:
    """The count of unusable evaluations, then the tables of a `Run`.

    They go back as bytes, since numba builds a new dtype for every structured array it returns.
    """
    for member in survivors:
        lineage[member, LAST_ALIVE] = generation
    trace, steps, unusable = np.empty(len(fitness), TRACE), 0, 0
    for new in range(len(fitness)):
        unusable += int(fitness[new] == -np.inf)
        if new == 0 or fitness[new] > sign * trace[steps - 1].value:
            trace[steps].evaluations, trace[steps].value = new + 1, sign * fitness[new]
            steps += 1
    cases = np.empty(len(case_ids), CASE)
    for row, new in enumerate(case_ids):
        cases[row].evaluations, cases[row].value = new + 1, sign * fitness[new]
        cases[row].generation = lineage[new, BORN]
    newcomers = np.nonzero(lineage[:, SOURCE] != NATIVE)[0]
    injections = np.empty(len(newcomers), INJECTION)
    share = ancestry(lineage, case_ids[-1]) if len(newcomers) else fitness
    for row in range(len(newcomers)):
        entry, new = injections[row], int(newcomers[row])
        entry.case, entry.evaluations = lineage[new, SOURCE], new + 1
        entry.value = sign * fitness[new]
        entry.generation, entry.share = lineage[new, BORN], share[new]
        entry.survived = lineage[new, LAST_ALIVE] + 1 - lineage[new, BORN]
    trace = trace[:steps].copy()
    return unusable, trace.view(np.uint8), cases.view(np.uint8), injections.view(np.uint8)


@kernel
def ancestry(lineage: NDArray[np.int32], descendant: int) -> Floats:
    """Each individual's share of a family tree: half for a parent, and so on."""
    share = np.zeros(len(lineage))
    share[descendant] = 1.0
    for child in range(descendant, -1, -1):
        if share[child] > 0 and lineage[child, MOTHER] != NOBODY:
            half = max(share[child] / 2, 1e-300)  # a remote ancestor must not round to none
            share[lineage[child, MOTHER]] += half
            share[lineage[child, FATHER]] += half
    return share
