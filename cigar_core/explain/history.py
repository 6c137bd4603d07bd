"""A run's generations, the answer's ancestors and the injections, in bounded size."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from cigar_core.engine import Rules, Run, Search
from cigar_core.engine.ledger import FATHER, MOTHER, NOBODY, ancestry
from cigar_core.errors import SettingsError
from cigar_core.explain.genes import Mask, agrees, is_binary
from cigar_core.explain.tree import describe_individuals
from cigar_core.numerics.problem import Encoding, Floats, Genome, Genomes, Ints, Table

MAX_BIT_STRINGS, MAX_OTHERS, MAX_TREE_GENES = 12_000, 3_000, 3_000_000
"""Beyond these, the tree is grown from a sample."""
MAX_EVALUATIONS, MAX_HISTORY_BYTES = 2_000_000, 300_000_000
MAX_SNAPSHOTS = MAX_ANCESTORS = 300
MAX_INJECTIONS = 5_000
FIXED_FROM, FIXED_ABOVE = 0.9, 0.7
"""A gene is fixed once 90% of the population have the answer's value, if 70% keep it to the end."""
NEVER = -1
TOTALS = np.dtype([(name, "<f8") for name in ("evaluations", "unusable", "injected", "founders")])
SNAPSHOT = np.dtype([("generation", "<i8"), ("best", "<f8"), ("mean", "<f8"), ("variety", "<f8")])
"""`variety` is the share of genes in which the members differ from the best of them."""


@dataclass(frozen=True, eq=False)
class History:
    """How a run's population developed, and which individuals led to its answer."""

    totals: Table
    """One row. `founders` are the answer's ancestors without parents."""
    snapshots: Table
    """The population in each generation, or in evenly spaced ones of a long run."""
    agreement: Floats
    """Snapshots by genes: the share of the population that agrees with the answer."""
    ancestors: Table
    """The answer, its fitter parent, that one's fitter parent and so on, without plain copies."""
    ancestor_genomes: Genomes
    injections: Table
    """The first of `Run.injections`, and all that were ancestors of the answer."""

    @property
    def answer(self) -> Genome:
        return np.asarray(self.ancestor_genomes[0])

    @property
    def fixed_at(self) -> Ints:
        """The generation in which each gene became fixed, or NEVER."""
        lowest_to_come = np.minimum.accumulate(self.agreement[::-1])[::-1]
        fixed = (self.agreement >= FIXED_FROM) & (lowest_to_come >= FIXED_ABOVE)
        return np.where(
            fixed.any(axis=0), self.snapshots["generation"][fixed.argmax(axis=0)], NEVER
        )

    @property
    def uniform_at_end(self) -> Mask:
        """For bit strings: the genes on which the last population agrees, on whichever value."""
        return np.asarray(np.maximum(self.agreement[-1], 1 - self.agreement[-1]) >= FIXED_FROM)

    def total(self, name: str) -> int:
        return int(self.totals[name][0])


def check_explainable(encoding: Encoding, rules: Rules) -> None:
    genome_bytes = encoding.random(1, np.random.default_rng(0)).nbytes
    limit = min(MAX_EVALUATIONS, MAX_HISTORY_BYTES // genome_bytes)
    if rules.evaluations > limit:
        raise SettingsError(
            f"A run with genomes of this size can be explained up to {limit:,} tries; this one "
            f"has {rules.evaluations:,}."
        )


def record(search: Search, run: Run, rng: Generator) -> tuple[History, Table, Genomes]:
    """The history of a finished search, and the individuals for its tree with their genomes."""
    genomes, ledger = np.concatenate(search.scored_genomes), search.ledger
    snapshots, agreement = _snapshots(search, genomes)
    line = _line_of_descent(search, genomes)
    kept = (np.arange(len(run.injections)) < MAX_INJECTIONS) | (run.injections["share"] > 0)
    history = History(
        _totals(search, run),
        snapshots,
        agreement,
        describe_individuals(search, line),
        genomes[line],
        run.injections[kept],
    )
    ids = _sample(search.problem.encoding, ledger.scored, ledger.best_id, rng)
    return history, describe_individuals(search, ids), genomes[ids]


def _sample(encoding: Encoding, count: int, answer: int, rng: Generator) -> Ints:
    most = MAX_BIT_STRINGS if is_binary(encoding) else MAX_OTHERS
    most = min(most, MAX_TREE_GENES // encoding.length)
    if count <= most:
        return np.arange(count)
    others = rng.choice(count - 1, most - 1, replace=False)
    return np.sort(np.append(others + (others >= answer), answer))


def _totals(search: Search, run: Run) -> Table:
    lineage = search.ledger.lineage[: search.ledger.scored]
    founders = (ancestry(lineage, search.ledger.best_id) > 0) & (lineage[:, MOTHER] == NOBODY)
    return np.array([(run.evaluations, run.unusable, len(run.injections), founders.sum())], TOTALS)


def _snapshots(search: Search, genomes: Genomes) -> tuple[Table, Floats]:
    encoding, answer = search.problem.encoding, genomes[search.ledger.best_id]
    last = len(search.generations) - 1
    snapshots, agreement = [], []
    for generation in np.unique(np.linspace(0, last, MAX_SNAPSHOTS).round().astype(np.int64)):
        ids = search.generations[generation]
        members, fitness = genomes[ids], describe_individuals(search, ids)["fitness"]
        variety = 1 - agrees(encoding, members, members[0]).mean()
        snapshots.append((generation, fitness.max(), fitness.mean(), variety))
        agreement.append(agrees(encoding, members, answer).mean(axis=0))
    return np.array(snapshots, SNAPSHOT), np.array(agreement)


def _line_of_descent(search: Search, genomes: Genomes) -> Ints:
    ledger = search.ledger
    line = [ledger.best_id]
    while len(line) < MAX_ANCESTORS and ledger.lineage[line[-1], MOTHER] != NOBODY:
        parents = ledger.lineage[line[-1], [MOTHER, FATHER]]
        parent = int(parents[ledger.fitness[parents].argmax()])
        if len(line) > 1 and np.array_equal(genomes[parent], genomes[line[-1]]):
            line.pop()
        line.append(parent)
    return np.array(line)
