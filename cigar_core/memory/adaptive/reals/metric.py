"""The curvature of a valley, as the coordinates that make it round."""

from typing import NamedTuple

import numpy as np

from cigar_core.numerics.problem import Floats

MOST_COUPLED = 40
"""With more genes, the metric treats each alone."""
LONGEST_AXIS, SHORTEST_AXIS = 0.4, 1e-13


class Metric(NamedTuple):
    """A step `z @ axes` from the bottom of the valley raises the loss by about `rise` × |z|²."""

    axes: Floats
    """A matrix with an axis in each row, or only its diagonal."""
    rise: float

    @classmethod
    def round(cls, size: int, radius: float, rise: float) -> "Metric":
        return cls(radius * (np.eye(size) if size <= MOST_COUPLED else np.ones(size)), rise)

    @property
    def coupled(self) -> bool:
        return self.axes.ndim == 2

    @property
    def widths(self) -> Floats:
        """How far each gene can move alone before the loss has risen by `rise`."""
        if not self.coupled:
            return self.axes
        widths: Floats = 1 / np.linalg.norm(np.linalg.inv(self.axes), axis=1)
        return widths

    def steps(self, coordinates: Floats) -> Floats:
        return coordinates @ self.axes if self.coupled else coordinates * self.axes

    def coordinates(self, steps: Floats) -> Floats:
        return steps @ np.linalg.inv(self.axes) if self.coupled else steps / self.axes

    def slopes(self, gradient: Floats) -> Floats:
        """A gradient in these coordinates, of a loss whose Hessian there is the identity."""
        return (self.axes @ gradient if self.coupled else self.axes * gradient) / (2 * self.rise)

    def at(self, rise: float) -> "Metric":
        """The same curvature, with the unit at another height."""
        return Metric(self.axes * np.sqrt(rise / self.rise), rise)

    def stretched(self, factor: float) -> "Metric":
        return Metric(self.axes * factor, self.rise)

    def corrected(self, hessian: Floats, flattest: float) -> "Metric":
        """Given the Hessian found in these coordinates, where the identity was expected."""
        if not np.isfinite(hessian).all():
            return self.bounded()
        curvatures, directions = np.linalg.eigh(hessian)
        curvatures = np.maximum(np.abs(curvatures), flattest)
        return Metric((directions / np.sqrt(curvatures)).T @ self.axes, self.rise).bounded()

    def bounded(self) -> "Metric":
        """With no axis too long for the cube, or too short for floating point."""
        if not np.isfinite(self.axes).all():
            return Metric.round(len(self.axes), LONGEST_AXIS, self.rise)
        if not self.coupled:
            return Metric(self.axes.clip(SHORTEST_AXIS, LONGEST_AXIS), self.rise)
        _, lengths, directions = np.linalg.svd(self.axes)
        lengths = lengths.clip(max(SHORTEST_AXIS, 1e-7 * lengths[0]), None).clip(None, LONGEST_AXIS)
        return Metric(lengths[:, None] * directions, self.rise)
