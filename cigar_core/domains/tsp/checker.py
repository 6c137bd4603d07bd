"""Checks a tour against its stops, in plain Python that the solver does not use."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeAlias

from cigar_core.domains.tsp.stops import Stops
from cigar_core.numerics.problem import Ints
from cigar_core.planning.plan import InvalidPlanError, check_objective

EARTH_RADIUS_KM = 6371.0088
_Point: TypeAlias = Sequence[float]


def check_route(stops: Stops, order: Ints, claimed: float) -> None:
    if order.dtype.kind not in "iu" or sorted(order.tolist()) != list(range(len(stops.names))):
        raise InvalidPlanError("The tour does not visit each stop exactly once.")
    check_objective("length", math.fsum(leg_lengths(stops, order)), claimed)


def leg_lengths(stops: Stops, order: Ints) -> list[float]:
    """The distance from each stop to the next, and from the last back to the first."""
    visits = order.tolist()
    legs = list(pairwise(visits + visits[:1]))
    if stops.matrix is not None:
        return [float(stops.matrix[leg]) for leg in legs]
    assert stops.points is not None
    points, distance = stops.points.tolist(), _DISTANCES[stops.metric]
    return [float(distance(points[a], points[b])) if a != b else 0.0 for a, b in legs]


def _nearest(value: float) -> int:
    return int(value + 0.5)


def _squared(a: _Point, b: _Point) -> float:
    across, up = a[0] - b[0], a[1] - b[1]
    return across * across + up * up


def _great_circle(a: _Point, b: _Point) -> float:
    """The distance in km by Vincenty's formula for a sphere, which is precise at any range."""
    start, end, across = map(math.radians, (a[0], b[0], b[1] - a[1]))
    east = math.cos(end) * math.sin(across)
    north = math.cos(start) * math.sin(end) - math.sin(start) * math.cos(end) * math.cos(across)
    up = math.sin(start) * math.sin(end) + math.cos(start) * math.cos(end) * math.cos(across)
    return EARTH_RADIUS_KM * math.atan2(math.hypot(east, north), up)


def _tsplib_radians(value: float) -> float:
    """Radians from degrees.minutes, with TSPLIB's own value of pi."""
    degrees = math.trunc(value)
    return 3.141592 * (degrees + 5 * (value - degrees) / 3) / 180


def _tsplib_geo(a: _Point, b: _Point) -> int:
    a, b = ([_tsplib_radians(value) for value in point] for point in (a, b))
    across, apart, together = math.cos(a[1] - b[1]), math.cos(a[0] - b[0]), math.cos(a[0] + b[0])
    cosine = ((1 + across) * apart - (1 - across) * together) / 2
    return int(6378.388 * math.acos(max(-1, min(cosine, 1))) + 1)


_DISTANCES: dict[str, Callable[[_Point, _Point], float]] = {
    "plane": math.dist,
    "globe": _great_circle,
    "EUC_2D": lambda a, b: _nearest(math.sqrt(_squared(a, b))),
    "CEIL_2D": lambda a, b: math.ceil(math.sqrt(_squared(a, b))),
    "ATT": lambda a, b: math.ceil(math.sqrt(_squared(a, b) / 10)),
    "GEO": _tsplib_geo,
    "MAN_2D": lambda a, b: _nearest(abs(a[0] - b[0]) + abs(a[1] - b[1])),
    "MAX_2D": lambda a, b: _nearest(max(abs(a[0] - b[0]), abs(a[1] - b[1]))),
}
