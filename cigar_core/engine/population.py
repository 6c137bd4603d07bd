"""Selection of parents, and survival."""

from typing import NamedTuple

import numpy as np

from cigar_core.numerics.compiled import copy_genes, inner_kernel, jitable, kernel
from cigar_core.numerics.problem import Floats, Genomes, Ints


class Population(NamedTuple):
    """Scored individuals. The population of a search is always sorted, best first."""

    genomes: Genomes
    fitness: Floats
    """Higher is better whatever the objective's direction; an objective of NaN is -inf here."""
    ids: Ints
    """How many evaluations came before each individual's own."""

    def take(self, rows: Ints | slice) -> "Population":
        return Population(self.genomes[rows], self.fitness[rows], self.ids[rows])


@jitable
def best_of(these: Population, those: Population, size: int, leaving: int = 0) -> Population:
    """The best `size` of sorted `these`, less the last `leaving`, and `those`, which win ties."""
    genomes, fitness, ids = _merge(
        these.genomes, these.fitness, these.ids, those.genomes, those.fitness, those.ids,
        size, max(len(these.ids) - leaving, 0),
    )  # fmt: skip
    return Population(genomes, fitness, ids)


@jitable
def elitist(parents: Population, children: Population) -> Population:
    """The paper's CHC survival: parents and children compete for the same places."""
    return best_of(parents, children, len(parents.ids), 0)


def generational(parents: Population, children: Population) -> Population:
    """Children replace their parents; the best parents fill a generation that was cut short."""
    return best_of(parents, children, len(parents.ids), leaving=len(children.ids))


@kernel
def select(fitness: Floats, crossover: float, draws: Floats) -> Ints:
    """Roulette on fitness above the worst. Each row of three draws makes the parents of two."""
    wheel, count = _wheel(fitness), 2 * len(draws)
    points, slots = np.empty(count), np.empty(count, np.int64)
    for pair in range(len(draws)):
        for side in range(2):
            points[2 * pair + side] = draws[pair, side] * wheel[-1]
    _bisect(wheel, points, slots)
    parents = np.empty((count, 2), np.int64)
    for child in range(count):
        crossed = draws[child >> 1, 2] < crossover
        parents[child, 0], parents[child, 1] = slots[child], slots[child ^ crossed]
    return parents


@kernel
def _wheel(fitness: Floats) -> Floats:
    usable = len(fitness)
    while usable > 1 and fitness[usable - 1] == -np.inf:
        usable -= 1
    wheel = np.empty(usable)
    total = 0.0
    for row in range(usable):
        total += fitness[row] - fitness[usable - 1]
        wheel[row] = total
    if not 0 < total < np.inf:
        for row in range(usable):
            wheel[row] = row + 1
    return wheel


@inner_kernel
def _bisect(wheel: Floats, points: Floats, slots: Ints) -> None:
    """For each point, the index of the cumulative sum `wheel` into whose term it falls."""
    # All are bisected together and without branches: each comparison is a coin toss.
    span = len(wheel)
    for index in range(len(points)):
        slots[index] = 0
    while span > 1:
        half = span >> 1
        for index in range(len(points)):
            slots[index] += half * (wheel[np.uint64(slots[index] + half - 1)] <= points[index])
        span -= half


@kernel
def _merge(
    old_genomes: Genomes,
    old_fitness: Floats,
    old_ids: Ints,
    new_genomes: Genomes,
    new_fitness: Floats,
    new_ids: Ints,
    size: int,
    old: int,
) -> tuple[Genomes, Floats, Ints]:
    bar = old_fitness[size - 1] if old >= size else -np.inf
    contenders = _best_first(new_fitness, bar)
    size = min(size, old + len(contenders))
    genomes = np.empty((size, new_genomes.shape[1]), new_genomes.dtype)
    fitness, ids = np.empty(size), np.empty(size, np.int64)
    kept = entered = 0
    for place in range(size):
        if entered < len(contenders) and (
            kept == old or new_fitness[contenders[entered]] >= old_fitness[kept]
        ):
            row = contenders[entered]
            fitness[place], ids[place] = new_fitness[row], new_ids[row]
            copy_genes(genomes, place, new_genomes, row, 0, genomes.shape[1])
            entered += 1
        else:
            fitness[place], ids[place] = old_fitness[kept], old_ids[kept]
            copy_genes(genomes, place, old_genomes, kept, 0, genomes.shape[1])
            kept += 1
    return genomes, fitness, ids


@kernel
def _best_first(fitness: Floats, bar: float) -> Ints:
    """The rows that reach `bar`, in stable order of falling fitness."""
    rows, scores = np.empty(len(fitness), np.int64), np.empty(len(fitness))
    count = 0
    for row in range(len(fitness)):
        rows[count], scores[count] = row, fitness[row]
        count += fitness[row] >= bar
    # Counting the rivals ahead is quadratic but vectorises, and beats sorting at the usual sizes.
    # Even for the largest population it takes under a microsecond for each individual.
    order = np.empty(count, np.int64)
    for index in range(count):
        ahead = 0
        for rival in range(count):
            tied_and_older = (scores[rival] == scores[index]) & (rival < index)
            ahead += (scores[rival] > scores[index]) | tied_and_older
        order[ahead] = rows[index]
    return order
