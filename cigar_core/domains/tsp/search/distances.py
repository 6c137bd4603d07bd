"""The distance from every stop to every other, by each metric's own rule."""

import math

import numpy as np

from cigar_core.domains.tsp.stops import Stops
from cigar_core.numerics.compiled import kernel
from cigar_core.numerics.problem import Floats

EARTH_RADIUS_KM = 6371.0088
TSPLIB_RADIUS_KM = 6378.388
TSPLIB_PI = 3.141592

EUC_2D, CEIL_2D, ATT, MAN_2D, MAX_2D, PLANE = range(6)
FLAT_RULES = {
    "EUC_2D": EUC_2D, "CEIL_2D": CEIL_2D, "ATT": ATT,
    "MAN_2D": MAN_2D, "MAX_2D": MAX_2D, "plane": PLANE,
}  # fmt: skip


def distance_matrix(stops: Stops) -> Floats:
    """The distance from the stop of each row to that of each column. The diagonal is 0."""
    if stops.matrix is not None:
        return np.array(stops.matrix, np.float64, order="C")
    assert stops.points is not None
    points, metric = stops.points, stops.metric
    distances = np.empty((len(points), len(points)))
    if metric == "globe":
        # The chord between points on the unit sphere keeps its precision over a few metres.
        _arcs(_on_unit_sphere(np.radians(points)), EARTH_RADIUS_KM, distances)
    elif metric == "GEO":
        degrees = np.trunc(points)
        radians = TSPLIB_PI * (degrees + 5 * (points - degrees) / 3) / 180
        _arcs(_on_unit_sphere(radians), TSPLIB_RADIUS_KM, distances)
        np.floor(np.add(distances, 1, out=distances), out=distances)
    else:
        _flat(points[:, 0].copy(), points[:, 1].copy(), FLAT_RULES[metric], distances)
    np.fill_diagonal(distances, 0)
    return distances


def _on_unit_sphere(radians: Floats) -> Floats:
    latitude, longitude = radians.T
    ring = np.cos(latitude)
    return np.array([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)])


@kernel
def _arcs(axes: Floats, radius: float, distances: Floats) -> None:
    for start in range(len(distances)):
        for end in range(len(distances)):
            apart = together = 0.0
            for axis in range(3):
                apart += (axes[axis, start] - axes[axis, end]) ** 2
                together += (axes[axis, start] + axes[axis, end]) ** 2
            distances[start, end] = 2 * radius * math.atan2(math.sqrt(apart), math.sqrt(together))


@kernel
def _flat(x: Floats, y: Floats, rule: int, distances: Floats) -> None:
    for start in range(len(x)):
        for end in range(len(x)):
            across, up = abs(x[start] - x[end]), abs(y[start] - y[end])
            squared = across * across + up * up
            if rule == PLANE:
                distance = math.sqrt(squared)
            elif rule == EUC_2D:
                distance = np.floor(math.sqrt(squared) + 0.5)
            elif rule == CEIL_2D:
                distance = np.ceil(math.sqrt(squared))
            elif rule == ATT:
                distance = np.ceil(math.sqrt(squared / 10))
            elif rule == MAN_2D:
                distance = np.floor(across + up + 0.5)
            else:
                distance = np.floor(max(across, up) + 0.5)
            distances[start, end] = distance
