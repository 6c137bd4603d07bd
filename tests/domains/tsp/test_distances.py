import math
from typing import get_args

import numpy as np
import pytest

from cigar_core.domains.tsp.checker import leg_lengths
from cigar_core.domains.tsp.search.distances import distance_matrix
from cigar_core.domains.tsp.stops import Metric, Stops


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


@pytest.mark.parametrize("metric", sorted(set(get_args(Metric)) - {"matrix"}))
def test_the_solver_and_the_checker_measure_alike(metric):
    points = np.random.default_rng(0).uniform(-89, 89, (300, 2)).round(2)
    stops, order = Stops(tuple(map(str, range(300))), metric, points, None), np.arange(300)
    legs = distance_matrix(stops)[order, np.roll(order, -1)]
    np.testing.assert_allclose(legs, leg_lengths(stops, order), rtol=1e-12)
