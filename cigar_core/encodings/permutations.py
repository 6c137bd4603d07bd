"""Genomes that are orders: permutations and round trips."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from cigar_core.encodings.shared import Size, check_size, lcs_similarity, swap
from cigar_core.errors import SettingsError
from cigar_core.numerics.compiled import jitable_methods, kernel
from cigar_core.numerics.problem import Floats, Genomes, Ints
from cigar_core.settings.arguments import checked_constructor


@checked_constructor
@dataclass(frozen=True)
class Permutation:
    """Orders of 0 to `length` - 1: order crossover, swaps, LCS similarity."""

    length: Size

    def __post_init__(self) -> None:
        check_size("length", self.length)

    def random(self, count: int, rng: Generator) -> Genomes:
        orders = np.tile(np.arange(self.length, dtype=np.int16), (count, 1))
        return rng.permuted(orders, axis=1, out=orders)

    def holds(self, genomes: Genomes) -> bool:
        return bool((np.sort(genomes, axis=1) == np.arange(self.length)).all())

    def cross(self, genomes: Genomes, parents: Ints, rng: Generator) -> Genomes:
        return _order_crossover(genomes, parents, rng.random((len(parents), 2)))

    def mutate(self, genomes: Genomes, rate: float, rng: Generator) -> None:
        swap(genomes, rate, rng.random((len(genomes), 3)))

    def similarity(self, these: Genomes, those: Genomes) -> Floats:
        return lcs_similarity(these, those)


@jitable_methods
class TourOperators(NamedTuple):
    """The operators of `Tour` in the form that the compiled loop calls."""

    distances: Floats

    def cross(self, genomes: Genomes, parents: Ints, rng: Generator) -> Genomes:
        draws = rng.random((len(parents), len(self.distances)))
        return _greedy_crossover(genomes, parents, self.distances, draws)

    def mutate(self, genomes: Genomes, rate: float, rng: Generator) -> None:
        _swap_if_shorter(genomes, self.distances, rate, rng.random((len(genomes), 3)))

    def similarity(self, these: Genomes, those: Genomes) -> Floats:
        return lcs_similarity(normalise_tours(these), normalise_tours(those))


@checked_constructor
@dataclass(frozen=True, eq=False)
class Tour:
    """Round trips: greedy crossover, and swaps that are kept only if they shorten the trip."""

    distances: Floats

    def __post_init__(self) -> None:
        distances = np.ascontiguousarray(self.distances, np.float64)
        if distances.ndim != 2 or distances.shape[0] != distances.shape[1]:
            raise SettingsError(f"distances must be a square matrix; got shape {distances.shape}.")
        check_size("The number of cities", len(distances))
        object.__setattr__(self, "distances", distances)

    @property
    def length(self) -> int:
        return len(self.distances)

    def random(self, count: int, rng: Generator) -> Genomes:
        return Permutation(self.length).random(count, rng)

    def holds(self, genomes: Genomes) -> bool:
        return Permutation(self.length).holds(genomes)

    def cross(self, genomes: Genomes, parents: Ints, rng: Generator) -> Genomes:
        return TourOperators(self.distances).cross(genomes, parents, rng)

    def mutate(self, genomes: Genomes, rate: float, rng: Generator) -> None:
        TourOperators(self.distances).mutate(genomes, rate, rng)

    def similarity(self, these: Genomes, those: Genomes) -> Floats:
        return TourOperators(self.distances).similarity(these, those)


@kernel
def normalise_tours(tours: Genomes) -> Genomes:
    """Each tour from city 0, towards the lower-numbered of its neighbours."""
    length = tours.shape[1]
    normal = np.empty_like(tours)
    for row in range(len(tours)):
        position = int(np.argmin(tours[row]))
        step = 1 if tours[row, (position + 1) % length] < tours[row, position - 1] else length - 1
        for place in range(length):
            normal[row, place] = tours[row, position]
            position += step - (length if position + step >= length else 0)
    return normal


@kernel
def _order_crossover(genomes: Genomes, parents: Ints, draws: Floats) -> Genomes:
    """A stretch of the first parent stays in place; the rest follows the second's order."""
    length = genomes.shape[1]
    children = np.empty((len(parents), length), genomes.dtype)
    kept_by = np.full(length, -1)
    for child in range(len(parents)):
        one, other = int(draws[child, 0] * (length + 1)), int(draws[child, 1] * (length + 1))
        start, end = min(one, other), max(one, other)
        for place in range(start, end):
            children[child, place] = genomes[parents[child, 0], place]
            kept_by[children[child, place]] = child
        place = 0
        for item in genomes[parents[child, 1]]:
            if kept_by[item] != child:
                place = end if place == start else place
                children[child, place] = item
                place += 1
    return children


@kernel
def _greedy_crossover(genomes: Genomes, parents: Ints, distances: Floats, draws: Floats) -> Genomes:
    """Go to the nearer unvisited successor in the two parents, else to a random city.

    Each step waits for the one before, so all children take theirs in turn, which the processor
    overlaps. Indices are unsigned, which spares numba a test for negative ones at every access.
    """
    length = genomes.shape[1]
    successor = np.empty(genomes.shape, np.uint16)
    for row in range(len(genomes)):
        before = np.uint16(genomes[row, length - 1])
        for place in range(length):
            following = successor[row, before] = np.uint16(genomes[row, place])
            before = following
    # A child is shuffled into shape: slots before `place` are visited, the rest are not.
    children = np.empty((len(parents), length), genomes.dtype)
    slot_of = np.empty(children.shape, np.uint16)
    crossed, count = np.empty(len(parents), np.uint32), 0
    for child in range(len(parents)):
        mother, father, differences = parents[child, 0], parents[child, 1], 0
        for city in range(length):
            differences |= successor[mother, city] ^ successor[father, city]
        # Parents that are one round trip give that again, from a random city.
        turn = 0 if differences or mother == father else int(draws[child, 0] * length)
        for place in range(length - turn):
            children[child, place] = genomes[mother, np.uint32(place + turn)]
        for place in range(turn):
            children[child, np.uint32(place + length - turn)] = genomes[mother, place]
        if differences:
            crossed[count], count = child, count + 1
            for place in range(length):
                slot_of[child, np.uint16(children[child, place])] = place
    for place in range(length):
        for child in crossed[:count]:
            slot = np.uint16(place + int(draws[child, place] * (length - place)))
            if place:
                here = np.uint16(children[child, np.uint16(place - 1)])
                hers = successor[np.uint32(parents[child, 0]), here]
                his = successor[np.uint32(parents[child, 1]), here]
                her_slot, his_slot = slot_of[child, hers], slot_of[child, his]
                his_is_nearer = distances[here, his] < distances[here, hers]
                near = his_slot if his_is_nearer else her_slot
                far = her_slot if his_is_nearer else his_slot
                slot = far if far >= place else slot
                slot = near if near >= place else slot
            chosen, displaced = children[child, slot], children[child, place]
            children[child, slot], slot_of[child, np.uint16(displaced)] = displaced, slot
            children[child, place], slot_of[child, np.uint16(chosen)] = chosen, place
    return children


@kernel
def _swap_if_shorter(tours: Genomes, distances: Floats, rate: float, draws: Floats) -> None:
    length = tours.shape[1]
    for row in range(len(tours)):
        if draws[row, 0] < rate:
            tour = tours[row]
            one, other = int(draws[row, 1] * length), int(draws[row, 2] * length)
            before = _legs_at(tour, one, distances) + _legs_at(tour, other, distances)
            tour[one], tour[other] = tour[other], tour[one]
            if _legs_at(tour, one, distances) + _legs_at(tour, other, distances) >= before:
                tour[one], tour[other] = tour[other], tour[one]


@kernel
def _legs_at(tour: Genomes, place: int, distances: Floats) -> float:
    city, following = tour[place], tour[(place + 1) % len(tour)]
    return float(distances[tour[place - 1], city] + distances[city, following])
