"""A user's stops."""

import json
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from cigar_core.numerics.problem import Table
from cigar_core.output.wording import counted
from cigar_core.planning.fields import Amount, Matrix, Names, Points, distinct, require
from cigar_core.planning.likeness import named_items
from cigar_core.planning.problem import UserProblem, name_key

Metric: TypeAlias = Literal[
    "plane", "globe", "matrix", "EUC_2D", "CEIL_2D", "ATT", "GEO", "MAN_2D", "MAX_2D"
]
"""`plane` is unrounded Euclidean, `globe` great-circle km; capitals are TSPLIB's rules."""

MAX_STOPS = 10_000


@dataclass(frozen=True, eq=False)
class Stops(UserProblem):
    names: Names
    metric: Metric
    points: Points | None
    """(x, y), or (latitude, longitude) for `globe` and `GEO`. With `matrix`, for drawing only."""
    matrix: Matrix | None
    no_road: Amount | None = None
    """The distance that stands for a leg with no road: more than any trip without one."""

    kind = "tsp"
    name_fields = ("names",)

    @property
    def size(self) -> str:
        return counted(len(self.names), "stop")

    @property
    def on_globe(self) -> bool:
        return self.metric in ("globe", "GEO")

    def __str__(self) -> str:
        return f"A tour of {self.size}"

    def validate(self) -> None:
        size, points, matrix = len(self.names), self.points, self.matrix
        require(2 <= size <= MAX_STOPS, f"a tour has from 2 to {MAX_STOPS:,} stops")
        require(distinct(self.names), "two stops have one name")
        require((self.metric == "matrix") == (matrix is not None), "metric and matrix clash")
        if matrix is not None:
            require(matrix.shape == (size, size), "the matrix is not square")
            require(not matrix.diagonal().any(), "the diagonal is not 0")
        if matrix is None or points is not None:
            require(points is not None and points.shape == (size, 2), "each stop needs one point")
        if self.metric == "globe" and points is not None:
            require((abs(points) <= (90, 180)).all(), "a latitude or longitude is out of range")

    def sketch_items(self) -> Table:
        """The stops, with their distance from the others as the derived trait."""
        items = named_items([(name_key(name),) for name in self.names])
        if self.matrix is not None:
            items["derived"] = self.matrix.mean(axis=1)
        else:
            assert self.points is not None
            items["x"], items["y"] = self.points.T
            items["derived"] = np.hypot(*(self.points - self.points.mean(axis=0)).T)
        return items

    def in_canonical_order(self) -> tuple[bytes, tuple[str, ...]]:
        order = sorted(range(len(self.names)), key=self.names.__getitem__)
        numbers = self.points if self.matrix is None else self.matrix[:, order]
        assert numbers is not None
        names = json.dumps([self.metric, sorted(self.names)]).encode()
        return names + numbers[order].tobytes(), ("names", "metric", "points", "matrix")
