"""A user's tour on a flat map."""

import numpy as np

from cigar_core.domains.tsp.map import CAPTION, DIRECTIONS, stops_map, tour_map
from cigar_core.domains.tsp.route import Route
from cigar_core.domains.tsp.stops import Stops
from cigar_core.numerics.problem import Floats
from cigar_core.output.chart import Chart
from cigar_core.output.wording import number
from cigar_core.planning.kind import Summary

MOST_PIVOTS = 100
KM_PER_DEGREE = 111.2


def route_chart(route: Route) -> Chart:
    stops, caption = route.problem, CAPTION
    figure = tour_map(map_points(stops), route.order, stops.names, height=560)
    if stops.points is None:
        caption = (
            "The file has no coordinates, so the stops are placed to match its distances as well "
            f"as a flat drawing can. {DIRECTIONS}"
        )
    if stops.points is None or stops.on_globe:
        figure.update_xaxes(visible=False).update_yaxes(visible=False)
    return Chart("Round trip", caption, figure)


def stops_chart(stops: Stops) -> Chart:
    figure = stops_map(map_points(stops), stops.names)
    caption = "Each dot is a stop, and the star is the start. Point at a dot for its name."
    if stops.points is None:
        caption += " The file has no coordinates, so the stops are placed by their distances."
    if stops.points is None or stops.on_globe:
        figure.update_xaxes(visible=False).update_yaxes(visible=False)
    return Chart("Stops", caption, figure)


def stops_summary(stops: Stops, unit: str) -> Summary:
    text = f"The trip starts and ends at “{stops.names[0]}”."
    if stops.metric == "globe" and stops.points is not None:
        north, east = stops.points[0]
        across = KM_PER_DEGREE * np.hypot(*np.ptp(map_points(stops), axis=0))
        text += (
            f" That is at {abs(north):.2f}° {'NS'[int(north < 0)]}, {abs(east):.2f}° "
            f"{'EW'[int(east < 0)]}, and the area is about {number(across, 2)} km across."
        )
    elif unit:
        text += f" The distances are in {unit}."
    return Summary(text, lambda: stops_chart(stops))


def map_points(stops: Stops) -> Floats:
    """An x and a y for each stop, with the same scale in both directions."""
    if stops.points is None:
        assert stops.matrix is not None
        roads = stops.matrix[stops.matrix != stops.no_road]
        return _embedded(stops.matrix.clip(max=roads.max()))
    return _projected(stops.points) if stops.on_globe else stops.points


def _embedded(distances: Floats) -> Floats:
    """Multidimensional scaling, from the distances to a sample of the stops if there are many."""
    pivots = np.random.default_rng(0).permutation(len(distances))[:MOST_PIVOTS]
    squared = ((distances[:, pivots] + distances[pivots].T) / 2) ** 2
    centred = squared - squared[pivots].mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    strengths, axes = np.linalg.eigh(-centred[pivots] / 2)
    strengths, axes = strengths[:-3:-1], axes[:, :-3:-1]
    flat = strengths <= 1e-12 * strengths[0]
    points: Floats = -centred / 2 @ axes / np.sqrt(np.where(flat, np.inf, strengths))
    return points


def _projected(degrees: Floats) -> Floats:
    """An equirectangular projection, cut where it has no stops rather than at the date line."""
    latitude, longitude = degrees.T
    around = np.sort(longitude % 360)
    west = around[np.diff(around, prepend=around[-1] - 360).argmax()]
    eastwards = (longitude % 360 - west) % 360
    return np.column_stack([eastwards * np.cos(np.radians(latitude.mean())), latitude])
