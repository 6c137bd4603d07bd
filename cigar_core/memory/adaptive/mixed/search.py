"""Mutants of the best points, of which only those that a surrogate finds promising are scored."""

from contextlib import suppress

import numpy as np

from cigar_core.encodings import Parameters
from cigar_core.engine import Search
from cigar_core.engine.run import Shape
from cigar_core.engine.search import NO_IDS, SearchOverError
from cigar_core.memory.adaptive.mixed.surrogate import LOG_NOISE, Surrogate
from cigar_core.numerics.problem import Floats, Genomes

MOST_POINTS = 100
"""The surrogate knows only this many, those nearest to the best."""
MUTANTS, PARENTS = 200, 5
REFIT_GROWTH = 1.15
CALLS_PER_CHILD = 40
"""A generation has one child for each so many calls made, so that long searches stay quick."""
MOST_CHILDREN = 100
KEPT_SHARE = 0.6
"""How far the remembered length scales move towards each problem's own."""


class MixedSearch:
    """One run. Its shape says how much each parameter matters, and how noisy the function is."""

    def __init__(self, search: Search, space: Parameters, donors: Genomes, shape: Shape) -> None:
        self._search, self._space, self._donors, self._rng = search, space, donors, search.rng
        lengths = np.log(np.where(space.is_choice, 1.0, 0.4) * np.sqrt(max(space.length / 4, 1)))
        usual = np.append(lengths, LOG_NOISE[0] / 3)
        self._prior = shape.astype(np.float64) if shape.shape == usual.shape else usual
        self._logs = self._learnt = self._prior
        self._fitted_at = 0

    def run(self) -> Shape:
        search = self._search
        with suppress(SearchOverError), np.errstate(all="ignore"):
            while not search.over:
                search.catch_up()
                points = np.concatenate(search.scored_genomes)
                losses = -search.ledger.fitness[: len(points)]
                if losses.min() == np.inf:
                    search.try_newcomers(self._space.random(8, self._rng), NO_IDS)
                elif len(children := self._children(points, losses)):
                    search.try_children(children, int(search.population.ids[0]))
                else:
                    break
        return (self._prior + KEPT_SHARE * (self._learnt - self._prior)).astype(np.float32)

    def _children(self, points: Genomes, losses: Floats) -> Genomes:
        closeness = self._surrogate(points[:1], losses[:1]).correlation(
            points[[losses.argmin()]], points
        )
        near = np.argsort(-closeness[0], kind="stable")[:MOST_POINTS]
        surrogate = self._surrogate(points[near], losses[near])
        if len(points) >= REFIT_GROWTH * self._fitted_at:
            surrogate.fit(self._prior)
            self._logs, self._fitted_at = surrogate.logs, len(points)
            if len(points) <= MOST_POINTS:  # later fits see only the bottom of one valley
                self._learnt = self._logs
        surrogate.prepare()
        at_once = self._search.at_once
        count = min(max(len(points) // CALLS_PER_CHILD, 1), MOST_CHILDREN)
        count = -(-count // at_once) * at_once
        parents = points[near[surrogate.fitted.argsort()[:PARENTS]]]
        tried = set(map(bytes, points))
        pool = [self._mutants(parents, MUTANTS), self._donors, self._space.random(20, self._rng)]
        candidates = self._untried(np.concatenate(pool), tried)
        if not len(candidates):
            candidates = self._untried(self._space.random(10 * MUTANTS, self._rng), tried)
        if len(candidates):
            leaders = surrogate.most_promising(candidates, PARENTS)
            more = self._untried(self._mutants(leaders, MUTANTS // 2 + count), tried)
            candidates = np.concatenate([candidates, more])
        return surrogate.most_promising(candidates, count) if len(candidates) else candidates

    def _surrogate(self, points: Genomes, losses: Floats) -> Surrogate:
        return Surrogate(self._space, points, losses, self._logs)

    def _mutants(self, parents: Genomes, count: int) -> Genomes:
        """Steps of many sizes, in a few genes or in all."""
        rng, space, size = self._rng, self._space, (count, self._space.length)
        mutants = parents[(len(parents) * rng.random(count) ** 2).astype(np.int64)]
        steps = rng.normal(size=size) * np.exp(self._logs[:-1]).clip(None, 1)
        steps *= 0.7 * 0.01 ** rng.random((count, 1))
        moved = rng.random(size) < rng.uniform(1 / space.length, 1, (count, 1))
        mutants = np.where(moved & ~space.is_choice, mutants + steps, mutants).clip(0, 1)
        drawn_afresh = rng.random(size) < np.where(space.is_real, 0.2, 0.6) / space.length
        return space.snap(np.where(drawn_afresh, rng.random(size), mutants))

    def _untried(self, genomes: Genomes, tried: set[bytes]) -> Genomes:
        """Those that are allowed and not yet in `tried`, to which they are added."""
        rows = []
        for row, point in enumerate(map(bytes, genomes := self._search.allowed(genomes))):
            if point not in tried:
                tried.add(point)
                rows.append(row)
        return genomes[rows]
