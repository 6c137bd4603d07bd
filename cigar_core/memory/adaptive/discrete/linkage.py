"""Finding the bits that act together: flipping two sets at once shows whether effects add up."""

from collections.abc import Callable

import numpy as np

from cigar_core.engine import Search
from cigar_core.numerics.problem import Floats, Genome, Genomes, Ints

UNTESTED = -1
LARGEST_GROUP = 10
WEAK = 0.15
"""An interaction below this share of the gene's own effect is passed over."""
ROOM = 100
"""Evaluations that must be left to start on another gene."""


def find_groups(search: Search, groups: Ints) -> None:
    """Label untested genes in `groups` with the first gene of their group, at the best genome.

    Once a second gene has too many partners there are no groups to find, and each is left alone.
    """
    genome, parent = search.population.genomes[0], int(search.population.ids[0])

    def evaluate(genomes: Genomes) -> Floats:
        return search.try_children(genomes, parent).fitness

    base = float(search.population.fitness[0])
    crowded = 0
    while len(untested := np.flatnonzero(groups == UNTESTED)) and search.remaining > ROOM:
        gene = untested[0]
        partners = _partners(genome, gene, untested[1:], evaluate, base)
        groups[gene] = gene
        if partners is not None:
            groups[partners] = gene
        elif (crowded := crowded + 1) > 1:
            groups[untested] = untested


def _partners(
    genome: Genome, gene: int, among: Ints, evaluate: Callable[[Genomes], Floats], base: float
) -> Ints | None:
    """By bisection, a level at a time. None if there are too many."""
    changed = genome.copy()
    changed[gene] ^= 1
    effect = evaluate(changed[None])[0] - base
    sets = [part for part in np.array_split(among, 4) if len(part)]
    found: list[int] = []
    while sets:
        if len(sets) + 2 * len(found) > 2 * LARGEST_GROUP:
            return None
        trials = np.tile(np.array([genome, changed]), (len(sets), 1, 1))
        for pair, genes in zip(trials, sets, strict=True):
            pair[:, genes] ^= 1
        without, together = evaluate(trials.reshape(-1, len(genome))).reshape(-1, 2).T
        linked = np.abs(together - without - effect) > 1e-9 * abs(base) + WEAK * abs(effect)
        partnered = [genes for genes, is_linked in zip(sets, linked, strict=True) if is_linked]
        found += [genes[0] for genes in partnered if len(genes) == 1]
        sets = [half for genes in partnered if len(genes) > 1 for half in np.array_split(genes, 2)]
    return np.array(found, np.int64)
