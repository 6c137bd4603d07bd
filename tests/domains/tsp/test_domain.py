import math

import numpy as np
import pytest

from cigar_core.domains import make_settings
from cigar_core.domains.tsp import Tsp
from cigar_core.domains.tsp.map import tour_map


def random_tours(cities):
    rng = np.random.default_rng(cities)
    problem = Tsp().stranger(make_settings({"domain": "tsp", "cities": cities}), rng)
    return problem, problem.encoding.random(10, rng)


@pytest.mark.parametrize("cities", [5, 50, 500])
def test_lengths_are_the_sum_of_the_legs(cities):
    problem, tours = random_tours(cities)
    for tour, length in zip(tours, problem.evaluate(tours), strict=True):
        stops = problem.points[tour]
        legs = [math.dist(stops[place - 1], stops[place]) for place in range(cities)]
        assert length == pytest.approx(sum(legs), abs=1e-6)


def test_a_tour_measures_and_draws_the_same_from_any_start_in_either_direction():
    problem, tours = random_tours(50)
    turned = np.roll(tours, 17, axis=1)[:, ::-1].copy()
    assert np.array_equal(problem.evaluate(tours), problem.evaluate(turned))
    line, other = (Tsp().draw(problem, tour).figure.data[0] for tour in (tours[0], turned[0]))
    assert np.array_equal(line.x, other.x)
    drawn = np.hypot(np.diff(line.x), np.diff(line.y)).sum()
    assert drawn == pytest.approx(problem.evaluate(tours)[0])


def test_a_relative_moves_the_stated_share_of_the_founders_cities():
    (founder, _), rng = random_tours(50), np.random.default_rng(0)
    settings, problem = make_settings({"domain": "tsp", "change": 20}), founder
    for _ in range(5):
        problem = Tsp().relative(founder, problem, settings, rng)
        assert (problem.points != founder.points).any(axis=1).sum() == 10


def trace(figure, name):
    return next(figure.select_traces({"name": name}))


def test_names_follow_their_points_and_stay_text():
    points = np.array([[0.0, 0.0], [1.0, 0.0], [2.0, 1.0]])
    figure = tour_map(points, np.array([2, 0, 1]), ["<b>", "%{x}", "Depot " * 9])
    line, names = figure.data[0], trace(figure, "Names")
    assert (line.x.tolist(), names.x.tolist()) == ([2, 0, 1, 2], [2, 0, 1])
    assert names.text == ("Depot Depot Depot Depot…", "&lt;b&gt;", "%&#123;x}")
    assert line.hovertext[1] == "&lt;b&gt;<br>Stop 2 of 3"


def test_arrows_point_along_the_trip():
    square = np.array([[0.0, 0], [0, 1], [1, 1], [1, 0]])
    for order, bearings in ([0, 1, 2, 3], [0, 90, 180, -90]), ([0, 3, 2, 1], [90, 0, -90, 180]):
        angles = trace(tour_map(square, np.array(order)), "Direction").marker.angle
        assert (np.array(angles) % 360).tolist() == (np.array(bearings) % 360).tolist()


@pytest.mark.parametrize("stops", [1, 2, 30, 240, 10_000])
def test_a_map_of_any_size_has_its_start_some_names_and_arrows(stops):
    points, names = np.random.default_rng(0).random((stops, 2)), [f"No {n}" for n in range(stops)]
    figure = tour_map(points, np.arange(stops), names)
    line, shown = figure.data[0], trace(figure, "Names").text
    assert (len(line.x), "markers" in line.mode) == (stops + 1, stops < 10_000)
    assert (shown[0], trace(figure, "Start and finish").x[0]) == ("No 0", points[0, 0])
    assert min(stops, 15) <= len(shown) <= 100
    assert len(trace(figure, "Direction").x) == (min(stops, 40) if stops > 1 else 0)
