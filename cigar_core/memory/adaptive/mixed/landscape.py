"""What `adaptive` remembers of a family of problems on named parameters."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from cigar_core.encodings import Parameters
from cigar_core.engine.run import Shape
from cigar_core.numerics.problem import Floats, Genomes

AGE, LOSS = -2, -1
"""The last columns of a table of points. An age is in problems, and a loss as `rows` gives it."""
USUAL_AGE, USUAL_LOG_NOISE = 8.0, -5.0
KEPT_BEST, KEPT_OTHERS, MOST_KEPT = 8, 8, 70
MARK = -(2.0**20)
"""The first number of the stored form, which tells it from a valley's."""
KEPT_SHARE = 0.6
"""How far the remembered length scales move towards each problem's own."""
OTHER_SCALE = 30
"""Losses whose spread has changed by more than this factor are taken to be in another unit."""
TRUSTED_CALLS = 25
"""From so many calls on, a problem's own spread counts for more than the remembered one."""


def is_landscape(shape: Shape) -> bool:
    return len(shape) > 0 and bool(shape[0] == MARK)


class Landscape(NamedTuple):
    logs: Floats
    """The surrogate's: how far each gene, and the age, can change before the loss does; noise."""
    unit: float
    """The usual distance of a loss from the best; 0 if nothing is remembered."""
    earlier: Floats
    """Points of earlier problems, newest first."""

    @classmethod
    def from_shape(cls, shape: Shape, space: Parameters) -> "Landscape":
        """A blank one for the shape of a method that learns none."""
        width = space.length + 2
        if is_landscape(shape) and len(shape) > width and len(shape) % width == 2:
            table = shape[2:].reshape(-1, width).astype(np.float64)
            unit = float(np.exp(np.clip(float(shape[1]), -300, 300)))
            return cls(table[0].clip(-16, 3), unit, space.snap(table[1:].clip(0, 100)))
        lengths = np.where(space.is_choice, 1.0, 0.4) * np.sqrt(max(space.length / 4, 1))
        logs = np.append(np.log(lengths), [np.log(USUAL_AGE), USUAL_LOG_NOISE])
        return cls(logs, 0.0, np.empty((0, width)))

    def rows(self, points: Genomes, losses: Floats) -> tuple[Floats, float]:
        """This problem's points and then the earlier ones, and the unit of their losses.

        A loss is the logarithm of one plus its distance from its problem's best, so that a few
        terrible ones do not hide the differences among the good.
        """
        usable, losses = np.isfinite(losses), losses.clip(-1e100, 1e100)
        gaps = losses - losses.min()
        positive = gaps[usable & (gaps > 0)]
        own = max(float(np.median(positive)), 1e-100) if len(positive) else self.unit or 1.0
        old = float(np.clip(self.unit or own, own / OTHER_SCALE, own * OTHER_SCALE))
        unit = old * (own / old) ** (len(points) / (len(points) + TRUSTED_CALLS))
        evened = np.log1p((gaps / unit).clip(None, 1e6))
        evened[~usable] = max(evened.max(where=usable, initial=0), 1)
        earlier = self.earlier.copy()
        earlier[:, LOSS] = np.log1p(np.expm1(earlier[:, LOSS]) * old / unit)
        return np.concatenate([np.c_[points, np.zeros(len(points)), evened], earlier]), unit

    def next_shape(
        self, space: Parameters, points: Genomes, losses: Floats, logs: Floats, rng: Generator
    ) -> Shape:
        """With the best points, the best one of each option, and a sample of the others."""
        rows, unit = self.rows(points, losses)
        order = losses.argsort(kind="stable")
        kept = [order[:KEPT_BEST], rng.permutation(order)[:KEPT_OTHERS]]
        kept += [
            order[np.unique(x, return_index=True)[1]] for x in points[order].T[space.is_choice]
        ]
        own = order[np.isin(order, np.concatenate(kept))][: MOST_KEPT // 2]
        rows = np.concatenate([rows[own], rows[len(points) :]])[:MOST_KEPT]
        rows[:, AGE] += 1
        logs = self.logs + KEPT_SHARE * (logs - self.logs)
        return np.concatenate([[MARK, np.log(unit)], logs, rows.ravel()]).astype(np.float32)
