import io

import numpy as np
import pytest
from openpyxl import load_workbook
from scipy.spatial.distance import pdist

from cigar_core import solve_file
from cigar_core.domains.kinds import kind_of, read_problem
from cigar_core.domains.tsp.charts import map_points
from cigar_core.domains.tsp.route import Route
from cigar_core.domains.tsp.stops import Stops
from cigar_core.planning.plan import InvalidPlanError
from tests.planning.weeks import (
    changes_since,
    matrix_table,
    problem,
    stops_table,
)


def test_a_route_follows_the_direction_of_its_matrix():
    stops = read_problem(b",A,B,C\nA,0,1,2\nB,10,0,3\nC,20,30,0").problem
    route = Route(stops, np.array([0, 2, 1]))
    route.check(42)
    assert route.table().iloc[2].tolist() == [3, "B", "A", 10, 42]
    for order, claimed in (([0, 1, 2], 42), ([0, 1, 1], 11), ([0, 1], 11), ([0, 1, -1], 24)):
        with pytest.raises(InvalidPlanError):
            Route(stops, np.array(order)).check(claimed)


@pytest.mark.parametrize(
    ("metric", "point", "distance"),
    [
        ("plane", (0.3, 0.4), 0.5),
        ("globe", (0, 180), np.pi * 6371.0088),
        ("globe", (45, 90), np.pi / 2 * 6371.0088),
        ("EUC_2D", (2.5, 0), 3),
        ("CEIL_2D", (1, 1), 2),
        ("ATT", (10, 0), 4),
        ("GEO", (0, -0.3), 56),
        ("MAN_2D", (1.25, -1.25), 3),
        ("MAX_2D", (1, -2.5), 3),
    ],
)
def test_distances(metric, point, distance):
    stops = Stops(("a", "b"), metric, np.array([(0, 0), point], dtype=float), None)
    assert Route(stops, np.arange(2)).objective == pytest.approx(2 * distance)


def test_a_tour_lists_its_legs():
    route = Route(read_problem(b"name,x,y\nA,0,0\nB,3,4").problem, np.array([1, 0]))
    book = load_workbook(io.BytesIO(kind_of(route.problem).file(route, ".xlsx")))
    assert list(book["Tour"].values)[1:] == [(1, "B", "A", 5, 5), (2, "A", "B", 5, 10)]


QUICK = {"evaluations": 2000, "threads": 1}


def test_changes_of_a_tour_ignore_its_direction():
    then = problem(b"name,x,y\nA,0,0\nB,1,0\nC,1,1\nD,0,1\nE,0,2")
    now = problem(b"name,x,y\nA,0,0\nB,2,0\nC,1,1\nD,0,1\nF,3,3")
    earlier = Route(then, np.arange(5))
    assert changes_since(earlier, Route(now, np.array([0, 3, 2, 4, 1]))).summary == (
        "1 new stop, 1 stop gone, 1 stop moved. Of the 4 stops in both tours, "
        "4 kept the same neighbours."
    )
    rows = changes_since(earlier, Route(now, np.array([0, 2, 1, 3, 4]))).rows
    assert ("A", "other neighbours", "B and D", "C and D") in rows


@pytest.mark.parametrize("count", [2, 3, 30, 150])
def test_a_matrix_is_drawn_with_its_distances(count):
    stops = stops_table(0, count)
    drawn = map_points(problem(matrix_table(stops)))
    np.testing.assert_allclose(pdist(drawn), pdist(stops[["x", "y"]]), atol=0.05)


def test_a_map_is_not_torn_at_the_date_line():
    drawn = map_points(problem(b"name,lat,lng\nA,0,179\nB,0,-179\nC,0,178"))
    np.testing.assert_allclose(drawn[:, 0], [1, 3, 0])


def test_a_changed_distance_is_told(home):
    matrix = matrix_table(stops_table(0, 12))
    solve_file(matrix, **QUICK)
    matrix.iloc[1, -1] *= 20
    assert "1 distance changed" in solve_file(matrix, **QUICK).account.changes.summary


def test_stops_on_opposite_sides_of_the_earth():
    solved = solve_file(b"lat,lon\n33,10\n-33,-170\n0,0", memory=None, **QUICK)
    assert solved.objective == pytest.approx(2 * np.pi * 6371.0088, rel=1e-12)
