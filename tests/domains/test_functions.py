import math
from itertools import pairwise, product
from statistics import mean

import numpy as np
import pytest

from cigar_core.domains import make_settings
from cigar_core.domains.functions import INNER_BOX, Functions
from cigar_core.domains.functions.figure import ground
from cigar_core.domains.functions.problem import FUNCTIONS


def shekel(x, y):
    holes = enumerate(product([-32, -16, 0, 16, 32], repeat=2), 1)
    return 1 / (0.002 + sum(1 / (j + (x - a) ** 6 + (y - b) ** 6) for j, (b, a) in holes))


# Of a point measured from the optimum, which the textbook forms have at 0, at 1 or at -32.
FORMULAS = {
    "sphere": lambda point: sum(x**2 for x in point),
    "rosenbrock": lambda point: sum(
        100 * (y - x**2) ** 2 + (1 - x) ** 2 for x, y in pairwise(point + 1)
    ),
    "step": lambda point: sum(abs(round(x)) for x in point),
    "quartic": lambda point: sum(i * x**4 for i, x in enumerate(point, 1)),
    "foxholes": lambda point: mean(shekel(x, y) for x, y in pairwise(point - 32)),
    "rastrigin": lambda point: sum(10 + x**2 - 10 * math.cos(2 * math.pi * x) for x in point),
}


def settings(**values):
    return make_settings({"domain": "functions", **values})


def random_points(function, dimensions):
    rng = np.random.default_rng(dimensions)
    landscape = Functions().stranger(settings(function=function, dimensions=dimensions), rng)
    return landscape, landscape.encoding.random(20, rng)


@pytest.mark.parametrize(("function", "dimensions"), list(product(FUNCTIONS, [2, 10, 200])))
def test_heights_match_the_formulas_and_are_lowest_at_the_optimum(function, dimensions):
    landscape, points = random_points(function, dimensions)
    points[0] = landscape.optimum
    heights = landscape.evaluate(points)
    expected = [FORMULAS[function](point - landscape.optimum) for point in points]
    assert heights == pytest.approx(expected)
    assert heights.min() == heights[0] == pytest.approx(0.998004 if function == "foxholes" else 0)


def test_the_optimum_drifts_by_the_stated_share_and_stays_inside():
    (landscape, _), rng = random_points("sphere", 200), np.random.default_rng(0)
    near = Functions().relative(None, landscape, settings(dimensions=200, change=1), rng)
    assert np.std(near.optimum - landscape.optimum) == pytest.approx(0.1024, rel=0.15)
    far = Functions().relative(None, landscape, settings(dimensions=200, change=50), rng)
    assert np.abs(far.optimum).max() == INNER_BOX * 5.12


@pytest.mark.parametrize("dimensions", [2, 10])
def test_the_map_is_a_slice_through_the_optimum(dimensions):
    landscape, _ = random_points("sphere", dimensions)
    axis, heights = ground(landscape)
    x, y = landscape.optimum[:2]
    assert heights == pytest.approx((axis[None, :] - x) ** 2 + (axis[:, None] - y) ** 2)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_the_drawing_marks_population_optimum_and_best_and_explains_a_slice(dimensions):
    landscape, points = random_points("rastrigin", dimensions)
    drawing = Functions().draw(landscape, points[0], points)
    marked = {mark.name: np.column_stack([mark.x, mark.y]) for mark in drawing.figure.data[1:]}
    assert np.array_equal(marked["Population"], points[:, :2])
    assert np.array_equal(marked["Lowest point"], [landscape.optimum[:2]])
    assert np.array_equal(marked["Best found"], points[:1, :2])
    assert ("first two" in drawing.caption) == (dimensions > 2)
