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


def test_names_follow_their_points_and_stay_text():
    points = np.array([[0.0, 0.0], [1.0, 0.0], [2.0, 1.0]])
    line = tour_map(points, np.array([2, 0, 1]), ["<b>", "%{x}", "Depot"]).data[0]
    assert line.x.tolist() == [2, 0, 1, 2]
    assert line.text == ("Depot", "&lt;b&gt;", "%&#123;x}", "")
    assert line.hovertext[1] == "&lt;b&gt;<br>Stop 2 of 3"


def test_long_names_are_left_to_the_hover():
    line = tour_map(np.eye(2), np.arange(2), ["North " * 20, "South " * 20]).data[0]
    assert line.text is None
    assert line.hovertext[1].startswith("South South")


@pytest.mark.parametrize(("stops", "mode"), [(1, "lines+markers+text"), (10_000, "lines")])
def test_only_small_maps_get_dots_and_labels(stops, mode):
    line = tour_map(np.random.default_rng(0).random((stops, 2)), np.arange(stops)).data[0]
    assert (line.mode, len(line.x), len(line.hovertext)) == (mode, stops + 1, stops + 1)
