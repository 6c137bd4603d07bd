import math
from pathlib import Path

import numpy as np
import pytest

from cigar_core.domains.kinds import read_problem
from cigar_core.domains.tsp.search.distances import distance_matrix
from cigar_core.domains.tsp.search.planner import TourPlanner
from cigar_core.domains.tsp.stops import MAX_STOPS, Stops
from cigar_core.errors import CigarError

DATA = Path(__file__).parents[4] / "shared" / "data" / "tsp"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the TSPLIB files are not at hand")


@pytest.mark.parametrize(
    ("metric", "start", "end", "expected"),
    [
        ("plane", (0, 0), (0.1, 0.1), math.sqrt(0.02)),
        ("EUC_2D", (0, 0), (2.5, 0), 3),
        ("EUC_2D", (0, 0), (1, 1), 1),
        ("CEIL_2D", (0, 0), (1, 1), 2),
        ("CEIL_2D", (0, 0), (3, 4), 5),
        ("ATT", (0, 0), (10, 0), 4),
        ("ATT", (0, 0), (30, 10), 10),
        ("MAN_2D", (0, 0), (1.25, -1.25), 3),
        ("MAX_2D", (0, 0), (1.25, -2.5), 3),
        ("globe", (0, 0), (90, 0), 6371.0088 * math.pi / 2),
        ("globe", (0, 0), (0, 180), 6371.0088 * math.pi),
        ("globe", (0, 179.5), (0, -179.5), 6371.0088 * math.pi / 180),
        ("GEO", (0, -0.30), (0, 0.30), 112),
        ("GEO", (5, 5), (5, 5), 1),
    ],
)
def test_each_metric(metric, start, end, expected):
    distances = distance_matrix(Stops(("a", "b"), metric, np.array([start, end], float), None))
    np.testing.assert_allclose(distances, [[0, expected], [expected, 0]], rtol=1e-12)


@needs_data
@pytest.mark.parametrize(
    ("name", "length"), [("pcb442", 221440), ("gr666", 423710), ("att532", 309636)]
)
def test_tsplib_check_values(name, length):
    planner = TourPlanner(read_problem(DATA / f"{name}.tsp").problem)
    assert planner.evaluate(np.arange(planner.encoding.length, dtype=np.int16)[None]) == length


@pytest.mark.parametrize(
    ("stops", "cause"),
    [
        (Stops((), "plane", np.empty((0, 2)), None), "from 1 to"),
        (Stops(("a",) * (MAX_STOPS + 1), "plane", None, None), "10,001"),
        (Stops(("a",), "XRAY1", np.zeros((1, 2)), None), "XRAY1"),
        (Stops(("a",), "plane", None, None), "coordinates"),
        (Stops(("a",), "globe", np.array([[0, np.nan]]), None), "finite"),
        (Stops(("a", "b"), "matrix", None, np.zeros((2, 3))), "2 rows of 2"),
        (Stops(("a", "b"), "matrix", None, np.array([[0, 1], [-1, 0]])), "from 0 to"),
        (Stops(("a", "b"), "matrix", None, np.array([[0, np.inf], [1, 0]])), "from 0 to"),
        (Stops(("a", "b"), "matrix", None, np.array([[0, 1], [np.nan, 0]])), "from 0 to"),
    ],
)
def test_unusable_stops_are_refused(stops, cause):
    with pytest.raises(CigarError, match=cause):
        TourPlanner(stops)


def test_the_diagonal_of_a_matrix_is_ignored_and_left_alone():
    matrix = np.array([[9999.0]])
    assert distance_matrix(Stops(("a",), "matrix", None, matrix)) == 0
    assert matrix == 9999
