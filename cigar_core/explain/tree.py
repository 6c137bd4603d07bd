"""The cluster tree of one run: a binary tree whose leaves are its individuals."""

from dataclasses import dataclass

import numpy as np

from cigar_core.engine import Search
from cigar_core.engine.ledger import BORN, FATHER, LAST_ALIVE, MOTHER
from cigar_core.explain.clustering import cluster
from cigar_core.numerics.compiled import kernel
from cigar_core.numerics.problem import Encoding, Floats, Genomes, Ints, Table

NO_NODE = -1
INDIVIDUAL = np.dtype(
    [(name, "<i8") for name in ("id", "generation", "last_alive", "mother", "father")]
    + [("fitness", "<f8")]
)
"""`fitness` is higher for better, whatever the objective's direction."""
CASE = np.dtype(
    [(name, "<i8") for name in ("parent", "left", "right", "depth", "weight", "start")]
    + [(name, "<i8") for name in ("low", "high", "last_alive")]
    + [(name, "<f8") for name in ("spread", "fitness", "best", "generation")]
)
"""A case's leaves are the `weight` from `start`, born from generation `low` to `high`. `spread` is
the distance at which its halves were joined; `fitness` and `generation` are means."""


@dataclass(frozen=True, eq=False)
class Tree:
    """Cases are numbered as in the thesis: the root is 0, and a left branch precedes the right."""

    cases: Table
    individuals: Table
    """In the order of the leaves, as are `genomes`."""
    genomes: Genomes
    orders: Ints
    """For every case, the number of places in which all its leaves are the same."""

    def leaves(self, case: int) -> slice:
        start = int(self.cases["start"][case])
        return slice(start, start + int(self.cases["weight"][case]))

    def additive(self, case: int) -> Ints:
        """For bit strings: how many of the case's leaves have a 1 in each place."""
        return np.asarray(self.genomes[self.leaves(case)].sum(axis=0, dtype=np.int64))


def describe_individuals(search: Search, ids: Ints) -> Table:
    """A row for each id. An infinite score counts as the nearest finite one among them."""
    lineage, fitness = search.ledger.lineage[ids], search.ledger.fitness[ids]
    finite = fitness[np.isfinite(fitness)]
    table = np.empty(len(ids), INDIVIDUAL)
    table["id"], table["generation"] = ids, lineage[:, BORN]
    table["mother"], table["father"] = lineage[:, MOTHER], lineage[:, FATHER]
    table["last_alive"] = np.maximum(lineage[:, LAST_ALIVE], lineage[:, BORN])
    table["last_alive"][np.isin(ids, search.population.ids)] = search.generation
    table["fitness"] = fitness.clip(finite.min(), finite.max()) if len(finite) else 0.0
    return table


def build_tree(
    encoding: Encoding, individuals: Table, genomes: Genomes, fitness_weight: float = 1.0
) -> Tree:
    merges = cluster(encoding, genomes, individuals["fitness"], fitness_weight)
    cases = np.zeros(2 * len(individuals) - 1, CASE)
    rows = _arrange(cases, merges, individuals)
    _balance_duplicates(cases, rows)
    leaves, genomes = individuals[rows], genomes[rows]
    _summarise(cases, leaves)
    return Tree(cases, leaves, genomes, _orders(cases, genomes))


@kernel
def _arrange(cases: Table, merges: Floats, individuals: Table) -> Ints:
    """Number scipy's clusters from the root, weaker branch first. Returns the leaves' rows."""
    count = len(individuals)
    totals, weights = np.empty(len(cases)), np.ones(len(cases), np.int64)
    for row in range(count):
        totals[row] = individuals[row].fitness
    for step in range(count - 1):
        totals[count + step] = totals[int(merges[step, 0])] + totals[int(merges[step, 1])]
        weights[count + step] = int(merges[step, 3])
    rows, numbers = np.empty(count, np.int64), np.zeros(len(cases), np.int64)
    cases[0].parent, cases[0].weight = NO_NODE, count
    for node in range(len(cases) - 1, -1, -1):
        number = numbers[node]
        case = cases[number]
        if node < count:
            rows[case.start] = node
            continue
        weak, strong = int(merges[node - count, 0]), int(merges[node - count, 1])
        if totals[weak] / weights[weak] > totals[strong] / weights[strong]:
            weak, strong = strong, weak
        case.spread = merges[node - count, 2]
        numbers[weak], numbers[strong] = _split(cases, number, weights[weak])
    return rows


@kernel
def _split(cases: Table, number: int, left_weight: int) -> tuple[int, int]:
    case = cases[number]
    case.left, case.right = number + 1, number + 2 * left_weight
    for child in (cases[case.left], cases[case.right]):
        child.parent, child.depth = number, case.depth + 1
        child.left = child.right = NO_NODE
    cases[case.left].start, cases[case.left].weight = case.start, left_weight
    cases[case.right].start = case.start + left_weight
    cases[case.right].weight = case.weight - left_weight
    return case.left, case.right


@kernel
def _balance_duplicates(cases: Table, rows: Ints) -> None:
    """Halve clusters of identical individuals by age. Ward's method joins them one by one."""
    for number in range(len(cases)):
        case = cases[number]
        if case.weight > 1 and case.spread == 0:
            rows[case.start : case.start + case.weight].sort()
            _split(cases, number, case.weight // 2)


@kernel
def _summarise(cases: Table, leaves: Table) -> None:
    for number in range(len(cases) - 1, -1, -1):
        case = cases[number]
        if case.weight == 1:
            leaf = leaves[case.start]
            case.fitness = case.best = leaf.fitness
            case.low = case.high = leaf.generation
            case.generation, case.last_alive = leaf.generation, leaf.last_alive
            continue
        left, right = cases[case.left], cases[case.right]
        share = right.weight / case.weight
        case.fitness = left.fitness + share * (right.fitness - left.fitness)
        case.generation = left.generation + share * (right.generation - left.generation)
        case.best = max(left.best, right.best)
        case.low, case.high = min(left.low, right.low), max(left.high, right.high)
        case.last_alive = max(left.last_alive, right.last_alive)


@kernel
def _orders(cases: Table, genomes: Genomes) -> Ints:
    orders = np.empty(len(cases), np.int64)
    same = np.ones((len(cases), genomes.shape[1]), np.bool_)
    for number in range(len(cases) - 1, -1, -1):
        left, right = cases[number].left, cases[number].right
        if left != NO_NODE:
            one, other = genomes[cases[left].start], genomes[cases[right].start]
            for gene in range(len(one)):
                within = same[left, gene] & same[right, gene]
                same[number, gene] = within & (one[gene] == other[gene])
        orders[number] = same[number].sum()
    return orders
