"""The order of steps on real genomes: refine, measure the curvature, look for other optima."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from cmaes import CMA

from cigar_core.engine.search import SearchOverError
from cigar_core.memory.adaptive.reals.descent import Descent
from cigar_core.memory.adaptive.reals.metric import Metric
from cigar_core.memory.adaptive.reals.objective import Objective
from cigar_core.memory.adaptive.reals.surface import CLEAR_OF_NOISE, Surface
from cigar_core.memory.adaptive.reals.texture import (
    RAY_LENGTH,
    RAY_POINTS,
    count_dips,
    find_texture,
    measure_noise,
)
from cigar_core.memory.adaptive.reals.valley import Texture, Valley
from cigar_core.numerics.problem import Floats

FIRST_RADIUS = 0.2
SURPRISE = 20
"""A gain of this many times the usual one shows that the problem is of a new family."""
RUNNERS_UP = 2
MOST_VAIN_RESTARTS = 24
FINE, ROUGH = 1e-8, 3e-4
"""Shares of a descent's gain, below which a further step is not worth its gradient."""
CONFIRMED = 3
"""A measurement confirms a metric that is off by less than this factor."""
DOUBT = 0.3
"""How far off a confirmed metric is taken to be."""
LARGEST_CLOUD = 700
RUGGED_DIPS = 2
WIDENING, LARGER_POPULATION = 2.5, 1.25
"""For CMA-ES on a rugged function: over the answer's usual move, and over its own default."""


class RealSearch:
    """One run. It improves `valley` as it goes."""

    def __init__(self, objective: Objective, valley: Valley | None) -> None:
        self.objective, self.search = objective, objective.search
        self._start, self._remembered = objective.best.loss, valley is not None
        self._runners_up = objective.population()[1 : 1 + RUNNERS_UP] if valley else []
        fitness = self.search.population.fitness
        usable = fitness[np.isfinite(fitness)]
        spread = float(np.ptp(usable.clip(-1e200, 1e200))) if len(usable) else 0.0
        self.valley = valley or Valley(Metric.round(objective.size, FIRST_RADIUS, spread or 1.0))
        self._usual_gain = self.valley.metric.rise
        self._descent: Descent | None = None
        """The first one, until something has told more about the curvature."""

    def run(self) -> Valley:
        valley = self.valley
        with suppress(SearchOverError), np.errstate(all="ignore"):
            self._find_usable_point()
            if not self._remembered:
                self._check_noise()
            if valley.texture <= Texture.KINKED and self.search.remaining > 2 * self.objective.size:
                self._descend()
                self._descend_from_runners_up()
            if valley.metric.coupled:
                self._refine()
            while True:
                self._explore()
        with np.errstate(all="ignore"):
            metric = self._descent.learnt() if self._descent else valley.metric
            metric = metric.at(self._expected_gain()).bounded()
        return replace(valley, metric=metric, problems=valley.problems + 1)

    def _refine(self) -> None:
        valley, due = self.valley, self._time_to_measure()
        if valley.texture == Texture.RUGGED:
            self._cross_dips()
        else:
            if valley.texture != Texture.SMOOTH:
                self._follow_surface()
            self._measure_curvature()
        if due and valley.texture not in (Texture.STEPPED, Texture.NOISY):
            self._check_ruggedness()
        while valley.texture == Texture.RUGGED:
            self._evolve(valley.metric.stretched(WIDENING), -1, LARGER_POPULATION)  # to the end
        if valley.texture != Texture.SMOOTH:
            self._polish()

    def _expected_gain(self) -> float:
        """The guess at how much worse than its own optimum the next problem finds this answer."""
        gain, usual = self._start - self.objective.champion.loss, self._usual_gain
        if not 0 < gain < np.inf:
            return usual
        if not self._remembered:
            expected = 0.01 * gain
        elif gain > SURPRISE * usual:
            expected = 4 * usual
        else:
            expected = usual * max(gain / usual, 1e-2) ** 0.5
        return float(np.clip(expected, max(CLEAR_OF_NOISE * self.valley.noise, 1e-200), 1e200))

    def _negligible(self) -> float:
        return 1e-6 * self._expected_gain()

    def _find_usable_point(self) -> None:
        objective = self.objective
        while objective.best.loss == np.inf:
            objective.restart(objective.rng.random((8, objective.size)))
            self._start = objective.best.loss

    def _check_noise(self) -> None:
        if noise := measure_noise(self.objective, self._usual_gain):
            self.valley.texture, self.valley.noise = Texture.NOISY, noise

    def _time_to_measure(self) -> bool:
        """A settled family is measured only every fourth problem."""
        valley = self.valley
        return not valley.measured or valley.problems <= 4 or not valley.problems % 4

    def _check_ruggedness(self) -> None:
        valley, dips = self.valley, count_dips(self.objective, self._negligible())
        rugged = valley.texture == Texture.RUGGED
        if dips == (0 if rugged else 1):  # too few to change the verdict on
            dips += count_dips(self.objective, self._negligible())
        if rugged:
            if not dips:
                valley.texture, valley.measured = Texture.KINKED, False
        elif dips >= RUGGED_DIPS:
            valley.texture, valley.measured, self._descent = Texture.RUGGED, True, None
            valley.metric = Metric.round(self.objective.size, RAY_LENGTH / 2, self._usual_gain)

    def _cross_dips(self) -> None:
        """CMA-ES, from a cloud wider than the answer usually moves. It corrects the metric."""
        objective, metric = self.objective, self.valley.metric
        start = objective.best.place
        clouds = self._evolve(metric.stretched(WIDENING), 3 * RAY_POINTS, LARGER_POPULATION)
        if len(clouds) > objective.size:
            late = clouds[len(clouds) // 3 :]
            steps = np.concatenate([(c - c.mean(axis=0)) / c.std(axis=0).mean() for c in late])
            _, spread, directions = np.linalg.svd(steps, full_matrices=False)
            spread = (spread / np.exp(np.log(spread).mean())) ** 0.5
            metric = Metric(spread[:, None] * directions @ metric.axes, self._expected_gain())
            moved = float(np.linalg.norm(metric.coordinates(objective.best.place - start)))
            self.valley.metric = metric.stretched(max(moved, 0.3) ** 0.5).bounded()

    def _evolve(self, metric: Metric, spare: int, larger: float = 1) -> list[Floats]:
        """CMA-ES from the best point, leaving `spare` evaluations. Returns each generation."""
        objective, size = self.objective, self.objective.size
        clouds: list[Floats] = []
        start, seed = objective.best.place, int(objective.rng.integers(2**31))
        count = int(larger * (4 + 3 * np.log(size)))
        cma = CMA(np.zeros(size), size**-0.5, seed=seed, population_size=count)
        while self.search.remaining > spare and not cma.should_stop():
            points = np.array([cma.ask() for _ in range(count)])
            cma.tell(list(zip(points, objective(start + metric.steps(points)), strict=True)))
            clouds.append(points)
        return clouds

    def _descend(self) -> None:
        valley, objective = self.valley, self.objective
        self._descent = Descent(objective, valley.metric)
        stall = FINE if valley.texture == Texture.SMOOTH else ROUGH
        self._descent.run(stall, guessed=not self._remembered)
        if not self._remembered or self._start - objective.best.loss > SURPRISE * self._usual_gain:
            valley.metric, valley.measured, valley.vain_restarts = self._descent.learnt(), False, 0
            valley.problems = 0
        found = find_texture(objective, valley.metric.at(self._expected_gain()).bounded())
        if found == Texture.NOISY:
            valley.texture = Texture.KINKED
            self._check_noise()
        elif found is not None:
            valley.texture = found

    def _descend_from_runners_up(self) -> None:
        """Another stored answer that did nearly as well may lie in a deeper basin."""
        objective, metric = self.objective, self.valley.metric.at(self._usual_gain)
        for start in self._runners_up:
            found = objective.champion
            elsewhere = np.linalg.norm(metric.coordinates(start.place - found.place)) > 1
            if elsewhere and start.loss < self._start + SURPRISE * self._usual_gain:
                objective.best = start
                Descent(objective, metric).run(ROUGH)
        objective.best = objective.champion

    def _follow_surface(self) -> None:
        valley, objective = self.valley, self.objective
        metric, wide = valley.metric, valley.texture > Texture.KINKED
        if not wide:
            metric = metric.at(0.01 * self._expected_gain())
        elif not self._remembered:
            metric = Metric.round(objective.size, FIRST_RADIUS, self._usual_gain)
        surface = Surface(objective, metric, valley.noise)
        end = self.search.remaining // 2
        while self.search.remaining > end and surface.metric.rise > self._negligible():
            surface.step(DOUBT if valley.measured else 1.0)
            if wide and not valley.measured and surface.metric.rise > 0.03 * metric.rise:
                valley.metric, self._descent = surface.metric, None

    def _measure_curvature(self) -> None:
        """In rounds, until the metric is confirmed."""
        valley, smooth = self.valley, self.valley.texture == Texture.SMOOTH
        if valley.measured:
            self._descent = None
        if not self._time_to_measure():
            return
        rise = self._expected_gain() * (1e-3 if smooth else 0.3)
        metric = valley.metric.at(max(rise, 2 * CLEAR_OF_NOISE * valley.noise))
        surface = Surface(self.objective, metric, valley.noise)
        count = int(surface.terms * (1.5 if smooth else 3)) + 4
        for _ in range(4):
            if count > min(self.search.remaining, LARGEST_CLOUD):
                break
            valley.measured = surface.measure(count) < CONFIRMED
            valley.metric, self._descent = surface.metric, None
            if valley.measured:
                break

    def _polish(self) -> None:
        """Under noise the surface averages to the end. Otherwise CMA-ES takes most of the rest."""
        objective, valley = self.objective, self.valley
        metric = valley.metric.at(self._expected_gain())
        if valley.texture == Texture.NOISY:
            surface = Surface(objective, metric, valley.noise)
            while True:
                surface.step(DOUBT)
        metric = metric.bounded().stretched(0.1 if valley.texture == Texture.KINKED else 1)
        self._evolve(metric, self.search.remaining // 3)

    def _explore(self) -> None:
        """Try to leave this optimum for a better one: by mutation, or else by a restart."""
        objective, valley = self.objective, self.valley
        objective.best = objective.champion
        bar = objective.best.loss - self._negligible()
        hopeful = valley.vain_restarts < MOST_VAIN_RESTARTS
        self._mutate(min(6 * objective.size, 128) if hopeful else 256)
        descends = valley.texture <= Texture.KINKED and self.search.remaining > objective.size
        if descends and objective.best.loss >= bar and (hopeful or objective.rng.random() < 0.02):
            objective.restart(objective.rng.random((min(2 * objective.size, 80), objective.size)))
            Descent(objective, Metric.round(objective.size, 0.1, 1.0)).run(ROUGH, guessed=True)
            valley.vain_restarts += 1
            if objective.best.loss < bar:
                valley.vain_restarts, valley.measured = 0, False
        if descends and objective.best.loss < bar:
            valley.many_optima |= valley.texture == Texture.SMOOTH
            Descent(objective, valley.metric).run(ROUGH)

    def _mutate(self, count: int) -> None:
        """Children that differ in a gene or two, and then one with all the changes that paid."""
        objective, parent = self.objective, self.objective.best
        rng, places = objective.rng, np.tile(parent.place, (count, 1))
        rows = np.arange(count + count // 4) % count
        genes = rng.integers(objective.size, size=len(rows))
        steps = rng.normal(size=len(rows)) * 0.4 * 0.1 ** rng.random(len(rows))
        places[rows, genes] = 1 - np.abs(1 - np.abs(places[rows, genes] + steps))
        losses = objective(places)
        if len(better := np.flatnonzero(losses < parent.loss)) > 1:
            merged = parent.place
            for place in places[better[np.argsort(-losses[better])]]:
                merged = np.where(place == parent.place, merged, place)
            if (merged != objective.best.place).any():
                objective.at(merged)
