"""What `adaptive` remembers of a family of problems on real genomes."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from cigar_core.engine.run import Shape
from cigar_core.memory.adaptive.reals.metric import Metric

NUMBERS = 7
"""In the stored form, before the axes."""


class Texture(IntEnum):
    """How the function behaves close to an answer."""

    SMOOTH = 0
    KINKED = 1
    STEPPED = 2
    NOISY = 3
    RUGGED = 4


@dataclass
class Valley:
    metric: Metric
    """Its `rise` is what the search usually gains over the remembered answer."""
    texture: Texture = Texture.SMOOTH
    noise: float = 0.0
    """The standard deviation of the values at one point."""
    problems: int = 0
    measured: bool = False
    """Whether the last measurement of the curvature agreed with the metric."""
    many_optima: bool = False
    vain_restarts: int = 0
    """In a row, over all the family's problems."""

    def to_shape(self) -> Shape:
        rise = self.metric.rise
        flags = self.texture, self.problems, self.measured, self.many_optima, self.vain_restarts
        numbers = np.log(rise), self.noise / rise, *flags
        return np.append(numbers, self.metric.axes).clip(-1e30, 1e30).astype(np.float32)

    @classmethod
    def from_shape(cls, shape: Shape, size: int) -> "Valley | None":
        """None for the shape of another kind of genome, or of a method that learns none."""
        form = Metric.round(size, 1, 1).axes.shape
        if len(shape) != NUMBERS + np.prod(form):
            return None
        log_rise, noise, texture, problems, measured, many, vain = shape[:NUMBERS].tolist()
        rise = float(np.exp(np.clip(log_rise, -600, 600)))
        return cls(
            Metric(shape[NUMBERS:].reshape(form).astype(np.float64), rise).bounded(),
            Texture(int(np.clip(texture, 0, max(Texture)))),
            min(abs(noise) * rise, 1e199),
            int(problems),
            bool(measured),
            bool(many),
            int(vain),
        )
