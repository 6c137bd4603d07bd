"""The thesis's hypothesis injection: solutions sampled from the run's own cluster tree."""

import numpy as np
from numpy.random import Generator

from cigar_core.engine import NO_CASE, Search
from cigar_core.explain import schemas
from cigar_core.explain.genes import is_binary
from cigar_core.explain.subtrees import default_limit, lost_clusters, most_promising
from cigar_core.explain.tree import Tree, build_tree, describe_individuals
from cigar_core.memory.injection import Injecting
from cigar_core.numerics.problem import Floats, Genomes, Ints

RECENT, SURVIVORS = 400, 100
"""The tree holds the latest individuals, and the best of those older ones that are still alive."""


class Hypothesis(Injecting):
    recent_genomes = RECENT
    _injections: int
    _cluster: Genomes

    def begin(self, signature: Floats, rng: Generator) -> None:
        super().begin(signature, rng)
        self._injections = 0

    @property
    def _continuous(self) -> bool:
        return self.settings.hypothesis_timing == "continuous"

    def is_due(self, search: Search) -> bool:
        if self._continuous:
            return search.generation > 0
        thirds_spent = 3 * search.ledger.scored // search.rules.evaluations
        return bool(self._injections < thirds_spent)

    def wait(self, search: Search) -> int:
        return 1

    def newcomers(self, search: Search) -> tuple[Genomes, Ints]:
        # Continuous injection spreads one batch, and one look at the tree, over each interval.
        spread = self.interval if self._continuous else 1
        if self._injections % spread == 0:
            self._cluster = self._choose_cluster(_recent_tree(search))
        self._injections += 1
        count = -(-self.size // spread)
        return self._sample(search, count), np.full(count, NO_CASE)

    def _choose_cluster(self, tree: Tree) -> Genomes:
        limit = default_limit(tree)
        if self.settings.hypothesis_source == "lost" and len(lost := lost_clusters(tree, limit)):
            return tree.genomes[tree.leaves(lost[0])]
        return tree.genomes[tree.leaves(most_promising(tree, limit))]

    def _sample(self, search: Search, count: int) -> Genomes:
        encoding, cluster = search.problem.encoding, self._cluster
        if is_binary(encoding):
            elected = schemas.elect(cluster.sum(axis=0, dtype=np.int64), len(cluster))
            return schemas.sample(elected, count, self.rng)
        # Other encodings have no schemas. Crossing the cluster's members keeps genomes legal.
        couples = self.rng.integers(len(cluster), size=(count, 2))
        parents = np.hstack([couples, couples[:, ::-1]]).reshape(-1, 2)[:count]
        return encoding.cross(cluster, parents, self.rng)


def _recent_tree(search: Search) -> Tree:
    batches, count = [], 0
    for batch in reversed(search.scored_genomes):
        batches.append(batch[max(len(batch) + count - RECENT, 0) :])
        count += len(batches[-1])
        if count == RECENT:
            break
    first = search.ledger.scored - count
    survivors = search.population.take(np.flatnonzero(search.population.ids < first)[:SURVIVORS])
    ids = np.concatenate([survivors.ids, np.arange(first, first + count)])
    genomes = np.concatenate([survivors.genomes, *reversed(batches)])
    return build_tree(search.problem.encoding, describe_individuals(search, ids), genomes)
