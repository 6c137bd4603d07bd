"""Response surfaces: quadratics fitted to clouds of points, which average out noise and kinks."""

import numpy as np

from cigar_core.memory.adaptive.reals.metric import Metric
from cigar_core.memory.adaptive.reals.objective import Objective
from cigar_core.numerics.problem import Floats

MOST_KEPT = 160
CLEAR_OF_NOISE = 5
"""A cloud is at least so large that the loss rises by this many standard deviations of noise."""
MISFIT = 0.02
"""How far a function is taken to be from a quadratic at a distance of 1. It grows with the cube."""
LINEAR_PRIOR = 100
FARTHEST_MOVE = 2.0
SHRINKING = 0.4


class Surface:
    """A centre and a metric that follow the fit, starting from `objective.best`."""

    def __init__(self, objective: Objective, metric: Metric, noise: float) -> None:
        self.objective, self.metric, self.noise = objective, metric.bounded(), noise
        self.centre = objective.best.place
        self.terms = (objective.size + 1) * (objective.size + 2) // 2
        self._places, self._losses = self.centre[None], np.array([objective.best.loss])

    def measure(self, count: int) -> float:
        """Correct the metric from a fresh cloud. Returns the largest factor that it was off by."""
        self._places, self._losses = self._places[:1], self._losses[:1]
        radii = self.objective.rng.uniform(0.7, 1.3, (count, 1))
        self._sample(self._directions(count) * radii)
        _, hessian = self._fit(doubt=1.0, falloff=0.0)
        before, flattest = self.metric, 0.03 * np.abs(np.linalg.eigvalsh(hessian)).mean()
        self.metric = before.corrected(hessian, max(flattest, 1e-2))
        changes = np.linalg.svd(before.coordinates(self.metric.axes), compute_uv=False)
        return float(max(changes[0], 1 / changes[-1]) ** 2)

    def step(self, doubt: float) -> None:
        """Sample round the centre, move it to the fit's lowest point, and resize the cloud."""
        self._sample(self._directions(self.objective.size))
        slopes, hessian = self._fit(doubt, falloff=MISFIT)
        curvatures, directions = np.linalg.eigh(hessian)
        curvatures = np.abs(curvatures).clip(0.25, None)
        move = -directions @ (slopes @ directions / curvatures)
        length = float(np.linalg.norm(move))
        bar = self._losses.min() + 2 * self.noise + 0.1 * self.metric.rise
        self._sample(move[None] * FARTHEST_MOVE / max(length, FARTHEST_MOVE))
        if gained := self._losses[-1] < bar:
            self.centre = self._places[-1]
        elif not self.noise:
            self.centre = self._places[self._losses.argmin()]
        damped = directions * curvatures.clip(None, 4) ** 0.3 @ directions.T
        metric = self.metric.corrected(damped, flattest=0)
        rise = metric.rise * (min(max(length**2, SHRINKING), 2) if gained else SHRINKING)
        self.metric = metric.at(max(rise, CLEAR_OF_NOISE * self.noise, 1e-200)).bounded()

    def _directions(self, count: int) -> Floats:
        """Unit vectors, at right angles as far as there is room."""
        size = self.objective.size
        frames = np.linalg.qr(self.objective.rng.normal(size=(-(-count // size), size, size)))[0]
        signs = self.objective.rng.choice([-1, 1], (count, 1))
        directions: Floats = frames.reshape(-1, size)[:count] * signs
        return directions

    def _sample(self, coordinates: Floats) -> None:
        places = (self.centre + self.metric.steps(coordinates)).clip(0, 1)
        kept = min(self.terms * (6 if self.noise else 2), MOST_KEPT)
        self._losses = np.append(self._losses[-kept:], self.objective(places))
        self._places = np.concatenate([self._places[-kept:], places])

    def _fit(self, doubt: float, falloff: float) -> tuple[Floats, Floats]:
        """The gradient and Hessian at the centre, in the metric's coordinates.

        It is a kernel regression, which stays with the metric where there are too few points to
        say otherwise. `doubt` is how far off the metric may be, and `falloff` how much less the
        points count that are far away.
        """
        z, unit = self.metric.coordinates(self._places - self.centre), 2 * self.metric.rise
        usable = np.isfinite(self._losses)
        losses = np.where(usable, self._losses, self._losses.max(where=usable, initial=-1e300))
        products, squares = z @ z.T, (z**2).sum(axis=1)
        residuals = ((losses - losses.min()) / unit).clip(None, 1e12) - squares / 2
        errors = (self.noise / unit) ** 2 + MISFIT**2 + falloff**2 * squares**3
        quadratic = doubt**2 * (products**2 + np.outer(squares, squares)) / 4
        covariance = LINEAR_PRIOR * (1 + products) + quadratic
        covariance += np.diag(errors + 1e-12 * covariance.diagonal())
        weights = np.linalg.solve(covariance, residuals)
        identity = np.eye(len(self.centre))
        bend = (z.T * weights) @ z + identity * (weights @ squares)
        return LINEAR_PRIOR * weights @ z, identity + doubt**2 * bend / 2
