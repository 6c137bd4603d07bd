"""Finding the bits that act together: flipping two sets at once shows whether effects add up."""

from collections.abc import Callable

import numpy as np

from cigar_core.engine import Search
from cigar_core.numerics.problem import Floats, Genome, Genomes, Ints

UNTESTED = -1
LARGEST_GROUP = 10
MOST_LINKS = 6
WEAK = 0.15
"""An interaction below this share of the gene's own effect is passed over."""
CLEAR_OF_NOISE = 6
"""So is one below this many standard deviations of noise: it is a sum of four scores."""
ROOM = 100
"""Evaluations that must be left to start on another gene."""


def find_links(search: Search, groups: Ints, links: Ints, wanted: Ints, noise: float) -> None:
    """Test genes at the best genome, until none is UNTESTED in `wanted`: `groups` or `links[:, 0]`.

    Once a second gene has too many partners there is nothing to find, and the rest are left alone.
    """
    genome, parent = search.population.genomes[0], int(search.population.ids[0])

    def evaluate(genomes: Genomes) -> Floats:
        return search.try_children(genomes, parent).fitness

    crowded = 0
    while UNTESTED in wanted and search.remaining > ROOM:
        untested = np.flatnonzero((links[:, 0] == UNTESTED) | (groups == UNTESTED))
        gene = untested[groups[untested].argmin()]
        apart = (groups[untested] == UNTESTED) | (groups[untested] != groups[gene])
        partners = _partners(genome, gene, untested[apart & (untested != gene)], evaluate, noise)
        links[gene, 0] = gene
        if groups[gene] == UNTESTED:
            groups[[gene, *(other for other in partners or [] if groups[other] == UNTESTED)]] = gene
        for other in partners or []:
            for one, to in (gene, other), (other, gene):
                links[one, 1 + links[one, 1:].argmin()] = to
        if partners is None and (crowded := crowded + 1) > 1:
            links[untested, 0] = untested
            np.copyto(groups, np.arange(len(groups)), where=groups == UNTESTED)


def _partners(
    genome: Genome, gene: int, among: Ints, evaluate: Callable[[Genomes], Floats], noise: float
) -> list[int] | None:
    """By bisection, a level at a time. None if there are too many."""
    changed = genome.copy()
    changed[gene] ^= 1
    base, flipped = evaluate(np.array([genome, changed]))
    effect = flipped - base
    least = 1e-9 * abs(base) + max(WEAK * abs(effect), CLEAR_OF_NOISE * noise)
    sets = [part for part in np.array_split(among, 4) if len(part)]
    found: list[int] = []
    while sets:
        if len(sets) + 2 * len(found) > 2 * LARGEST_GROUP:
            return None
        trials = np.tile(np.array([genome, changed]), (len(sets), 1, 1))
        for pair, genes in zip(trials, sets, strict=True):
            pair[:, genes] ^= 1
        without, together = evaluate(trials.reshape(-1, len(genome))).reshape(-1, 2).T
        linked = np.abs(together - without - effect) > least
        partnered = [genes for genes, is_linked in zip(sets, linked, strict=True) if is_linked]
        found += [genes[0] for genes in partnered if len(genes) == 1]
        sets = [half for genes in partnered if len(genes) > 1 for half in np.array_split(genes, 2)]
    return found
