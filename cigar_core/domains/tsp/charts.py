"""The picture of a user's tour."""

from cigar_core.domains.tsp import map as tours
from cigar_core.domains.tsp.embedding import map_points
from cigar_core.domains.tsp.route import Route
from cigar_core.output.chart import Chart


def route_chart(route: Route) -> Chart:
    stops, caption = route.problem, tours.CAPTION
    figure = tours.tour_map(map_points(stops), route.order, stops.names, height=560)
    if stops.points is None:
        caption = (
            "The file has no coordinates, so the stops are placed to match its distances as well "
            f"as a flat drawing can. {tours.DIRECTIONS}"
        )
    if stops.points is None or stops.on_globe:
        figure.update_xaxes(visible=False).update_yaxes(visible=False)
    return Chart("Round trip", caption, figure)
