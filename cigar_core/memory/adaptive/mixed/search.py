"""Mutants of the best points, of which only those that a surrogate finds promising are scored."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cigar_core.encodings import Parameters
from cigar_core.engine import Search
from cigar_core.engine.run import Shape
from cigar_core.engine.search import NO_IDS, SearchOverError
from cigar_core.memory.adaptive.mixed.landscape import AGE, LOSS, Landscape, is_landscape
from cigar_core.memory.adaptive.mixed.surrogate import Surrogate, correlation
from cigar_core.memory.adaptive.reals.valley import Texture, Valley
from cigar_core.numerics.problem import Floats, Genomes

MOST_POINTS = 100
"""The surrogate knows only this many, those nearest to the best."""
MUTANTS, PARENTS, STRANGERS, LEADERS = 200, 5, 20, 3
MOST_CHOSEN = 100
"""Further children of a generation are mutants that the surrogate has not chosen."""
CALLS_PER_CHILD = 40
"""A generation has one child for each so many calls made, so that long searches stay quick."""
REFIT_GROWTH = 1.3
QUIET, ROUGH = -16.0, -3.5
"""The least noise, as a logarithm, of a smooth function and of one on which many points tie."""
PATIENCE, REAL_GAIN = 0.6, 0.03
"""After so many calls for each parameter without such a gain, the search turns to another niche."""
CHOICE_WEIGHT, NICHE_GAP = 4, 0.25
LAST_SHARE = 0.2
"""Of the budget, in which the search stays with the best."""
NUDGE = 1e-6


class Niche(NamedTuple):
    """The points whose `gene` is from `low` to `high`."""

    gene: int = 0
    low: float = 0.0
    high: float = 1.0

    def holds(self, points: Floats) -> NDArray[np.bool_]:
        return (points[:, self.gene] >= self.low) & (points[:, self.gene] <= self.high)

    def enter(self, points: Genomes) -> Genomes:
        points[:, self.gene] = points[:, self.gene].clip(self.low, self.high)
        return points


EVERYWHERE = Niche()


class MixedSearch:
    """One run. When the best has stalled, it searches another option of a choice for a while."""

    def __init__(self, search: Search, space: Parameters, donors: Genomes, shape: Shape) -> None:
        self._search, self._space, self._donors, self._rng = search, space, donors, search.rng
        self._landscape = Landscape.from_shape(shape, space)
        self._logs = self._learnt = self._landscape.logs
        self._fitted_at = 0
        search.catch_up()
        self._niche, self._turned_at = EVERYWHERE, search.ledger.scored

    def run(self) -> Shape:
        search = self._search
        with suppress(SearchOverError), np.errstate(all="ignore"):
            while not search.over:
                search.catch_up()
                points, losses = self._tried()
                if losses.min() == np.inf:
                    search.try_newcomers(self._space.random(8, self._rng), NO_IDS)
                    continue
                rows = self._landscape.rows(points, losses)[0]
                self._choose_niche(rows[: len(points)])
                if len(children := self._children(rows, len(points))):
                    search.try_children(children, int(search.population.ids[0]))
                elif self._niche is EVERYWHERE:
                    break
                else:
                    self._niche, self._turned_at = EVERYWHERE, len(points)
        return self._landscape.next_shape(self._space, *self._tried(), self._learnt, self._rng)

    def _tried(self) -> tuple[Genomes, Floats]:
        points = np.concatenate(self._search.scored_genomes)
        return points, -self._search.ledger.fitness[: len(points)]

    def _choose_niche(self, rows: Floats) -> None:
        count, remaining, best = len(rows), self._search.remaining, rows[rows[:, LOSS].argmin()]
        away, since = self._niche is not EVERYWHERE, count - int(PATIENCE * self._space.length) - 1
        inside = np.where(self._niche.holds(rows), rows[:, LOSS], np.inf)
        if remaining < LAST_SHARE * (count + remaining) or (away and self._niche.holds(best[None])):
            self._niche = EVERYWHERE
        elif since >= self._turned_at and inside[since:].min() > inside[:since].min() - REAL_GAIN:
            self._niche = EVERYWHERE if away else self._other_niche(best)
            self._turned_at = count

    def _other_niche(self, best: Floats) -> Niche:
        """Another option of a choice, or the far side of another parameter that matters."""
        lengths = np.exp(self._learnt[:AGE])
        weights = np.where(self._space.is_choice, CHOICE_WEIGHT, 1) / lengths.clip(0.5, None) ** 2
        gene = int(self._rng.choice(len(weights), p=weights / weights.sum()))
        if not self._space.is_choice[gene]:
            if self._rng.random() > best[gene]:
                return Niche(gene, low=min(best[gene] + NICHE_GAP, 1))
            return Niche(gene, high=max(best[gene] - NICHE_GAP, 0))
        places = self._space.random(20, self._rng)[:, gene]
        place = places[(places != best[gene]).argmax()]
        return Niche(gene, place, place)

    def _children(self, rows: Floats, count: int) -> Genomes:
        """The first `count` rows are this problem's."""
        space, rng, at_once = self._space, self._rng, self._search.at_once
        wanted = -(-max(count // CALLS_PER_CHILD, 1) // at_once) * at_once
        surrogate, rivals = self._surrogate(rows, count), self._rivals(rows[:count])
        parents = rivals[surrogate.prepare(_today(rivals)).argsort()[:PARENTS]]
        tried = set(map(bytes, rows[:count, :AGE]))
        pool = [self._mutants(parents, MUTANTS), self._donors, rows[count:, :AGE]]
        candidates = self._untried(np.concatenate([*pool, space.random(STRANGERS, rng)]), tried)
        if not len(candidates):
            candidates = self._untried(space.random(10 * MUTANTS, rng), tried)
        if not len(candidates):
            return candidates
        leaders = candidates[surrogate.most_promising(_today(candidates), LEADERS)]
        more = self._untried(self._mutants(leaders, MUTANTS // 2 + wanted), tried)
        candidates = np.concatenate([candidates, more])
        chosen = surrogate.most_promising(_today(candidates), min(wanted, MOST_CHOSEN))
        return np.concatenate([candidates[chosen], np.delete(candidates, chosen, 0)])[:wanted]

    def _rivals(self, rows: Floats) -> Genomes:
        """The niche's best points; while it has none, the best others moved into it."""
        ranked = rows[rows[:, LOSS].argsort(), :AGE]
        inside: Genomes = ranked[self._niche.holds(ranked)][:MOST_POINTS]
        return inside if len(inside) else self._space.snap(self._niche.enter(ranked[:PARENTS]))

    def _surrogate(self, rows: Floats, count: int) -> Surrogate:
        """On the rows nearest to the niche's best, with length scales fitted now and then."""
        is_choice, losses = np.append(self._space.is_choice, False), rows[:count, LOSS]
        best = np.lexsort((losses, ~self._niche.holds(rows[:count])))[:1]
        points = rows[:, :LOSS].copy()
        closeness = correlation(points[best], points, is_choice, self._logs)[0]
        near = np.argsort(-closeness, kind="stable")[:MOST_POINTS]
        surrogate = Surrogate(points[near], rows[near, LOSS], is_choice, self._logs)
        if count >= REFIT_GROWTH * self._fitted_at:
            many_tie = len(np.unique(losses)) < 0.8 * count
            surrogate.fit(self._landscape.logs, ROUGH if many_tie else QUIET)
            self._logs, self._fitted_at = surrogate.logs, count
            if count <= MOST_POINTS:  # later fits see only the bottom of one valley
                self._learnt = self._logs
        return surrogate

    def _mutants(self, parents: Genomes, count: int) -> Genomes:
        """Steps of many sizes, in a few genes or in all; none so short that noise would hide it."""
        rng, space, size = self._rng, self._space, (count, self._space.length)
        mutants = parents[(len(parents) * rng.random(count) ** 2).astype(np.int64)]
        shortest = np.clip(2 * np.exp(self._logs[-1] / 2), 0.01, 0.6)
        steps = rng.normal(size=size) * np.exp(self._logs[:AGE]).clip(None, 1)
        steps *= 0.7 * shortest ** rng.random((count, 1))
        moved = rng.random(size) < rng.uniform(1 / space.length, 1, (count, 1))
        mutants = np.where(moved & ~space.is_choice, mutants + steps, mutants).clip(0, 1)
        drawn_afresh = rng.random(size) < np.where(space.is_real, 0.2, 0.6) / space.length
        return np.where(drawn_afresh, rng.random(size), mutants)

    def _untried(self, genomes: Genomes, tried: set[bytes]) -> Genomes:
        """Moved into the niche, those that are allowed and not in `tried`, which they then join."""
        genomes = self._search.allowed(self._space.snap(self._niche.enter(genomes)))
        rows = []
        for row, point in enumerate(map(bytes, genomes)):
            if point not in tried:
                tried.add(point)
                rows.append(row)
        return genomes[rows]


def suits(search: Search, space: Parameters, shape: Shape) -> bool:
    """Whether to search so. On reals alone, descent is faster, unless the function is stepped."""
    if not space.is_real.all() or is_landscape(shape):
        return True
    if valley := Valley.from_shape(shape, space.length):
        return valley.texture == Texture.STEPPED
    genome, fitness, number = (column[0] for column in search.population)
    with suppress(SearchOverError):
        nudged = genome + np.where(genome < 0.5, NUDGE, -NUDGE)
        return bool(search.try_children(nudged[None], int(number)).fitness[0] == fitness)
    return False


def _today(genomes: Genomes) -> Floats:
    """With the age 0."""
    return np.asarray(np.c_[genomes, np.zeros(len(genomes))], np.float64, order="C")
