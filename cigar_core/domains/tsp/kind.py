"""Round trips as a kind of plan."""

from functools import partial

from cigar_core.domains.tsp.changes import route_changes
from cigar_core.domains.tsp.charts import route_chart, stops_summary
from cigar_core.domains.tsp.distance_tables import LEGS, MATRIX
from cigar_core.domains.tsp.examples import examples, small_tour, templates
from cigar_core.domains.tsp.route import Route
from cigar_core.domains.tsp.search.planner import TourPlanner
from cigar_core.domains.tsp.stops import Stops
from cigar_core.domains.tsp.stops_table import GLOBE, PLANE, POSITIONS
from cigar_core.domains.tsp.tsplib import read_tsplib
from cigar_core.planning.downloads import COMMON_FILES, Download, plan_xlsx
from cigar_core.planning.kind import Kind
from cigar_core.tables.layouts import Formats

TOUR = Kind(
    subject="stops to visit",
    about="A round trip has one row for each stop, with x and y or latitude and longitude, or is "
    "a square table of distances.",
    problem=Stops,
    plan=Route,
    formats=Formats(
        "a tour needs x and y, latitude and longitude, or a square distance matrix",
        {"globe": GLOBE, "plane": PLANE, "positions": POSITIONS, "matrix": MATRIX, "legs": LEGS},
        texts=[read_tsplib],
        text_names=["TSPLIB"],
    ),
    planner=TourPlanner,
    chart=route_chart,
    changes=route_changes,
    summary=stops_summary,
    warm_up=(small_tour, 100),
    files=COMMON_FILES | {".xlsx": Download("Excel", partial(plan_xlsx, sheet="Tour"))},
    templates=templates,
    examples=examples,
)
