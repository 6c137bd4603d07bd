"""A search's problem as numerical libraries want it: a loss on the unit cube."""

from typing import NamedTuple

import numpy as np

from cigar_core.encodings import Reals
from cigar_core.engine import Population, Search
from cigar_core.engine.search import NO_IDS
from cigar_core.numerics.problem import Floats, Genomes


class Point(NamedTuple):
    place: Floats
    loss: float
    id: int


class Objective:
    """Scores places in the unit cube as children of `best`, which it keeps up to date."""

    def __init__(self, search: Search, encoding: Reals) -> None:
        self.search, self.rng, self.size = search, search.rng, encoding.length
        (self._low, self._high), self._width = encoding.bounds, encoding.width
        self.best = self.champion
        """The best point since the last restart."""

    def __call__(self, places: Floats) -> Floats:
        """An unusable value is an infinite loss."""
        scored = self.search.try_children(self._genomes(places), self.best.id)
        if -scored.fitness.max() < self.best.loss:
            self.best = self._best_of(scored)
        return -scored.fitness

    def at(self, place: Floats) -> float:
        return float(self(place[None])[0])

    def expect(self, places: Floats) -> None:
        self.search.expect(self._genomes(places))

    def restart(self, places: Floats) -> None:
        """Go on from the best of these places, which descend from nothing found so far."""
        self.best = self._best_of(self.search.try_newcomers(self._genomes(places), NO_IDS))

    @property
    def calls(self) -> int:
        return self.search.ledger.scored

    @property
    def champion(self) -> Point:
        """The best point of the whole search."""
        return self._best_of(self.search.population)

    def population(self) -> list[Point]:
        members = self.search.population
        return [self._point(members, row) for row in range(len(members.ids))]

    def _genomes(self, places: Floats) -> Genomes:
        # Unlike `clip`, these also keep out a NaN from a step that overflowed.
        genomes: Genomes = np.fmin(np.fmax(self._low + places * self._width, self._low), self._high)
        return genomes

    def _best_of(self, scored: Population) -> Point:
        return self._point(scored, int(scored.fitness.argmax()))

    def _point(self, scored: Population, row: int) -> Point:
        place = (scored.genomes[row] - self._low) / self._width
        return Point(place, -float(scored.fitness[row]), int(scored.ids[row]))
