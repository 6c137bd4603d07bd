"""Survival that keeps plans apart early in a search and lets them converge by its end."""

import numpy as np

from cigar_core.engine import Population
from cigar_core.engine.population import best_of
from cigar_core.numerics.problem import Encoding

FIRST_SPACING = 0.8
"""As a share of the mean distance between the first parents and children."""


class SpacedSurvival:
    """Keeps the best plans that lie a shrinking distance apart. An instance serves one search."""

    def __init__(self, encoding: Encoding) -> None:
        self._encoding = encoding
        self._spacing = 0.0

    def __call__(self, parents: Population, children: Population, progress: float) -> Population:
        everyone = best_of(parents, children, len(parents.ids) + len(children.ids))
        distances = 1 - self._encoding.similarity(everyone.genomes, everyone.genomes)
        self._spacing = self._spacing or FIRST_SPACING * float(distances.mean())
        spacing = self._spacing * (1 - progress)
        survivors, nearest = [], np.full(len(distances), np.inf)
        for _ in parents.ids:
            # The first, and so the best, that is far enough; failing that, the farthest.
            row = int(np.minimum(nearest, spacing).argmax())
            survivors.append(row)
            nearest = np.minimum(nearest, distances[row])
            nearest[row] = -1
        return everyone.take(np.sort(survivors))
