"""The distance from every stop to every other, by each metric's own rule."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy  # loads `spatial` only when it is used

from cigar_core.domains.tsp.stops import Stops
from cigar_core.numerics.problem import Floats

EARTH_RADIUS_KM = 6371.0088
TSPLIB_RADIUS_KM = 6378.388
TSPLIB_PI = 3.141592
BLOCK_ENTRIES = 50_000
"""Rows are computed a block at a time, so that no temporary array is as large as the matrix."""


def distance_matrix(stops: Stops) -> Floats:
    """The distance from the stop of each row to that of each column. The diagonal is 0."""
    if stops.matrix is not None:
        return np.array(stops.matrix, np.float64, order="C")
    assert stops.points is not None
    points = _on_unit_sphere(stops.points, stops.metric) if stops.on_globe else stops.points
    distances, rows = np.empty((len(points), len(points))), BLOCK_ENTRIES // len(points)
    for top in range(0, len(points), rows):
        distances[top : top + rows] = _METRICS[stops.metric](points[top : top + rows], points)
    np.fill_diagonal(distances, 0)
    return distances


def _on_unit_sphere(points: Floats, metric: str) -> Floats:
    degrees = np.trunc(points)
    tsplib = TSPLIB_PI * (degrees + 5 * (points - degrees) / 3) / 180
    latitude, longitude = (tsplib if metric == "GEO" else np.radians(points)).T
    ring = np.cos(latitude)
    return np.column_stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)])


def _between(these: Floats, those: Floats, metric: Any = "euclidean") -> Floats:
    return np.asarray(scipy.spatial.distance.cdist(these, those, metric), np.float64)


def _angle(these: Floats, those: Floats) -> Floats:
    """The angle between points on the unit sphere. Chords keep its precision over a few metres."""
    return 2 * np.arctan2(_between(these, those), _between(these, -those))


_METRICS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "plane": _between,
    "globe": lambda a, b: EARTH_RADIUS_KM * _angle(a, b),
    "EUC_2D": lambda a, b: np.floor(_between(a, b) + 0.5),
    "CEIL_2D": lambda a, b: np.ceil(_between(a, b)),
    "ATT": lambda a, b: np.ceil(np.sqrt(_between(a, b, "sqeuclidean") / 10)),
    "GEO": lambda a, b: np.floor(TSPLIB_RADIUS_KM * _angle(a, b) + 1),
    "MAN_2D": lambda a, b: np.floor(_between(a, b, "cityblock") + 0.5),
    "MAX_2D": lambda a, b: np.floor(_between(a, b, "chebyshev") + 0.5),
}
