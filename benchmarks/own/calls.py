"""The problems of a stream with their targets, and counting the calls to reach them."""

from functools import cache
from itertools import islice

import numpy as np
from cmaes import CMA
from scipy.optimize import minimize

from benchmarks.own import discrete, reals  # noqa: F401 (they register their streams)
from benchmarks.own.stream import STREAMS, Day, Function, Stream
from cigar_core import Bits, Reals
from cigar_core.numerics.problem import Genome, Genomes

PROBLEMS, JUDGED = 12, 6
SHARE_LEFT = {True: 0.01, False: 0.2}
"""For smooth reals and for the rest: the share of the day's loss that the target leaves."""


class OverError(BaseException):
    """Ends a peer's search: the budget is spent."""


class Counted:
    """A day's function as a method sees it. It notes the first call that is truly on target."""

    def __init__(self, stream: Stream, day: Day, target: float, seed: object) -> None:
        self.stream, self._function, self._target = stream, day.function, target
        self._rng = np.random.default_rng(seed)
        self.calls, self.needed = 0, stream.budget
        self.stop_at_target = False
        self.history: list[tuple[Genome, float]] = []

    def __call__(self, genome: Genome) -> float:
        if self.calls == (self.needed if self.stop_at_target else self.stream.budget):
            raise OverError
        self.calls += 1
        value = float(self._function(np.asarray(genome)[None])[0])
        if value <= self._target:
            self.needed = min(self.needed, self.calls)
        self.history.append((np.array(genome), value + self._rng.normal() * self.stream.noise))
        return self.history[-1][1]

    @property
    def answer(self) -> Genome:
        return min(self.history, key=lambda call: call[1])[0]


def problems(name: str, seed: int) -> list[Counted]:
    stream = STREAMS[name]
    days = _days(stream, seed)
    return [
        Counted(stream, day, target, (seed, index))
        for index, (day, target) in enumerate(zip(days, targets(name, seed), strict=True))
    ]


@cache
def targets(name: str, seed: int) -> list[float]:
    """Each optimum, plus a share of the mean loss from reusing the best of the last six optima."""
    stream, rng = STREAMS[name], np.random.default_rng(seed)
    days, real = _days(stream, seed), isinstance(stream.encoding, Reals)
    optima = np.array([(_real_optimum if real else _optimum)(stream, day, rng) for day in days])
    values = np.array([day.function(optima) for day in days])
    best = values.min(axis=1)
    losses = [values[day, day - 6 : day].min() - best[day] for day in range(6, PROBLEMS)]
    return (best + SHARE_LEFT[real and not stream.noise] * np.mean(losses) + 1e-9).tolist()


def _days(stream: Stream, seed: int) -> list[Day]:
    return list(islice(stream.days(np.random.default_rng([seed, 1])), PROBLEMS))


def _real_optimum(stream: Stream, day: Day, rng: np.random.Generator) -> Genome:
    low, high = stream.encoding.low, stream.encoding.high
    bounds = np.tile([low, high], (stream.encoding.length, 1)).astype(float)
    search = CMA(day.near_optimum.copy(), 0.02 * (high - low), bounds, seed=0, population_size=24)
    best = day.near_optimum[None]
    for _ in range(120):
        points = np.array([search.ask() for _ in range(24)])
        search.tell(list(zip(points, day.function(points), strict=True)))
        best = _best(day.function, np.concatenate([best, points]))
    polished = minimize(lambda x: day.function(x[None])[0], best[0], bounds=bounds).x
    return _best(day.function, np.array([best[0], polished]))[0]


def _optimum(stream: Stream, day: Day, rng: np.random.Generator) -> Genome:
    """The best of 50 annealing chains, each with the stream's whole budget."""
    if day.near_optimum is not None:
        return day.near_optimum
    chains = stream.encoding.random(50, rng).astype(np.int64)
    values = day.function(chains)
    best, spread = _best(day.function, chains), values.std()
    for temperature in spread * np.logspace(-0.7, -3, stream.budget):
        moved = neighbours(stream, chains, rng)
        scores = day.function(moved)
        taken = scores < values + temperature * rng.exponential(size=len(values))
        chains[taken], values[taken] = moved[taken], scores[taken]
        best = _best(day.function, np.array([best[0], chains[values.argmin()]]))
    return best[0]


def neighbours(stream: Stream, genomes: Genomes, rng: np.random.Generator) -> Genomes:
    """Each genome with one or two bits flipped; or with a swap, a reversal or an item moved."""
    count, length = genomes.shape
    one = rng.integers(length, size=(count, 1))
    other = (one + rng.integers(1, length, size=(count, 1))) % length
    places, kind = np.arange(length), rng.random((count, 1))
    if isinstance(stream.encoding, Bits):
        return genomes ^ ((places == one) | ((places == other) & (kind < 0.5)))
    inside = (places >= np.minimum(one, other)) & (places <= np.maximum(one, other))
    swapped = np.where(places == one, other, np.where(places == other, one, places))
    moved = np.where(places == other, one, places + np.sign(other - one))
    source = np.where(kind < 1 / 3, swapped, np.where(kind < 2 / 3, one + other - places, moved))
    return np.take_along_axis(genomes, np.where(inside, source, places), axis=1)


def _best(function: Function, genomes: Genomes) -> Genomes:
    return genomes[[function(genomes).argmin()]]
