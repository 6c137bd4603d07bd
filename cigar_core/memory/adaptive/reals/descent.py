"""Quasi-Newton descent in a metric, on gradients from finite differences."""

from contextlib import suppress
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.optimize import BFGS, Bounds, minimize

from cigar_core.memory.adaptive.reals.metric import Metric
from cigar_core.memory.adaptive.reals.objective import Objective, Point
from cigar_core.numerics.problem import Floats

DIFFERENCE = 1e-5
"""The step of a finite difference, as a share of a gene's width in the metric."""
BATCH = 256
LINE_TRIALS = 4
MOST_BACKTRACKS = 12


class StalledError(Exception):
    """Ends the library's loop."""


class Descent:
    """One descent from `objective.best`, by scipy's SLSQP or, for many genes, L-BFGS-B."""

    def __init__(self, objective: Objective, metric: Metric) -> None:
        self.objective, self.metric = objective, metric
        self._differences = (DIFFERENCE * metric.widths).clip(1e-12, 1e-3)
        self._path: list[tuple[Point, Floats]] = []
        """Each point whose gradient was taken, with that gradient."""

    def run(self, tolerance: float, *, guessed: bool = False) -> None:
        """Until steps gain less than `tolerance` of the gain so far.

        `guessed` says that the metric tells nothing of how steep the function is.
        """
        start, self._tolerance = self.objective.best, tolerance
        with suppress(StalledError), np.errstate(all="ignore"):
            gradient = self._gradient(start)
            if guessed:
                steepness = float(np.linalg.norm(self.metric.slopes(gradient)))
                if 0 < (rise := self.metric.rise * steepness) < np.inf:
                    self.metric = Metric(self.metric.axes, rise)
            self._scale_by_line_search(start, gradient)
            self._minimise(self.objective.best)

    def learnt(self) -> Metric:
        """The metric, corrected by how the gradient changed over the steps that mattered."""
        metric, path = self.metric, self._path
        if not metric.coupled or len(path) < 2:
            return metric.bounded()
        hessian = BFGS(exception_strategy="skip_update", init_scale=1.0)
        hessian.initialize(self.objective.size, "hess")
        for (before, old), (after, new) in pairwise(path):
            gained = before.loss - after.loss > 1e-3 * (path[0][0].loss - path[-1][0].loss)
            if gained and (change := metric.slopes(new - old)).any():
                hessian.update(metric.coordinates(after.place - before.place), change)
        return metric.corrected(hessian.get_matrix(), flattest=1e-6)

    def _gradient(self, point: Point) -> Floats:
        if self._path and self._path[-1][0].id == point.id:
            return self._path[-1][1]
        losses = [earlier.loss for earlier, _ in self._path]
        if len(losses) > 2 and (
            losses[-2] - point.loss <= self._tolerance * (losses[0] - point.loss)
        ):
            raise StalledError
        steps = self._steps(point.place)
        moved = [self.objective(self._probes(point.place, k)) for k in range(0, len(steps), BATCH)]
        gradient: Floats = (np.concatenate(moved) - point.loss) / steps
        gradient[~np.isfinite(gradient)] = 0
        if not gradient.any():
            raise StalledError
        self._path.append((point, gradient))
        return gradient

    def _steps(self, place: Floats) -> Floats:
        return np.where(place + self._differences > 1, -self._differences, self._differences)

    def _probes(self, place: Floats, first: int = 0) -> Floats:
        """The place with each gene moved in turn, for a batch of genes."""
        return place + np.eye(min(BATCH, len(place) - first), len(place), first) * self._steps(
            place
        )

    def _scale_by_line_search(self, start: Point, gradient: Floats) -> None:
        """Find how long the first step should be, since a few calls here save whole gradients."""
        step = -self.metric.steps(self.metric.slopes(gradient))
        length = min(1.0, 0.5 / np.abs(step).max())
        if not np.isfinite(step).all() or not length:
            raise StalledError
        if self.metric.coupled and np.abs(start.place + 1e-3 * length * step - 0.5).max() > 0.5:
            return  # a wall is in the way, and SLSQP will go along it
        tried, slope = {0.0: start.loss}, float(gradient @ step)
        for _ in range(LINE_TRIALS):
            tried[length] = self.objective.at(start.place + length * step)
            best = min(tried, key=tried.__getitem__)
            length = _next_length(tried, best, slope)
            if abs(length - best) < 0.1 * best or length in tried:
                break
        self.metric = self.metric.stretched(np.sqrt(best or length))

    def _minimise(self, start: Point) -> None:
        metric, size = self.metric, self.objective.size
        latest = start

        def loss(coordinates: Floats) -> float:
            nonlocal latest
            if coordinates.any():
                place = (start.place + metric.steps(coordinates)).clip(0, 1)
                calls = self.objective.calls
                backtracks = calls - size - max(self._path[-1][0].id, start.id)
                if backtracks > MOST_BACKTRACKS or not np.isfinite(place).all():
                    raise StalledError
                if self.objective.search.at_once > 1:
                    self.objective.expect(self._probes(place))
                latest = Point(place, self.objective.at(place), calls)
            return min((latest.loss - start.loss) / (2 * metric.rise), 1e6)

        def slopes(_: Floats) -> Floats:
            return metric.slopes(self._gradient(latest))

        walls: dict[str, Any]
        if metric.coupled:
            normals = np.concatenate([metric.axes.T, -metric.axes.T])
            room = np.concatenate([start.place, 1 - start.place])
            inside = {"type": "ineq", "fun": lambda z: room + normals @ z, "jac": lambda _: normals}
            walls = {"method": "SLSQP", "constraints": inside}
        else:
            box = Bounds(-start.place / metric.axes, (1 - start.place) / metric.axes)
            walls = {"method": "L-BFGS-B", "bounds": box}
        minimize(loss, np.zeros(size), jac=slopes, tol=1e-12, options={"maxiter": 10**4}, **walls)


def _next_length(tried: dict[float, float], best: float, slope: float) -> float:
    """The bottom of a parabola through the best length and its neighbours."""
    lengths = sorted(tried)
    at = lengths.index(best)
    if at == 0 or len(lengths) == 2:
        near = lengths[1]
        bend = (tried[near] - tried[0] - slope * near) / near**2
        bottom = -slope / (2 * bend) if bend > 0 else np.inf
        return float(np.clip(bottom, 0.1 * near, 3 * near))
    low, middle, high = lengths[at - 1 : at + 2] if best < lengths[-1] else lengths[-3:]
    left = (tried[middle] - tried[low]) / (middle - low)
    bend = ((tried[high] - tried[middle]) / (high - middle) - left) / (high - low)
    bottom = (low + middle) / 2 - left / (2 * bend) if bend > 0 else np.inf
    return float(np.clip(bottom, low, 3 * best))
