import threading
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cigar_core.domains.tsp.checker import check_route
from cigar_core.domains.tsp.search.distances import distance_matrix
from cigar_core.domains.tsp.search.network import Network
from cigar_core.domains.tsp.search.planner import TourPlanner
from cigar_core.domains.tsp.stops import Stops
from cigar_core.engine import Population
from cigar_core.planning.search import search_plan

NEVER = np.zeros(1, np.bool_)
KINDS = (
    "uniform",
    "grid",
    "duplicates",
    "clusters",
    "one point",
    "one-way",
    "ties",
    "closed roads",
)
seeds, kinds = st.integers(0, 2**32), st.sampled_from(KINDS)
seeded = settings(max_examples=150, deadline=None, derandomize=True, database=None)


def make_stops(kind, count, seed=0):
    rng, names = np.random.default_rng(seed), tuple(f"stop {stop}" for stop in range(count))
    points, noise = rng.random((count, 2)), rng.random((count, count))
    towns = points[rng.integers(count // 20 + 1, size=count)]
    layouts = {
        "uniform": points,
        "grid": np.floor(points * 5),
        "duplicates": towns,
        "clusters": towns + 1e-5 * points,
        "one point": 0 * points,
    }
    if kind in layouts:
        return Stops(names, "plane", layouts[kind], None)
    matrices = {
        "one-way": noise,
        "ties": np.floor(3 * noise),
        "closed roads": np.where(noise + noise.T > 1.1, 1e11, noise + noise.T),
    }
    return Stops(names, "matrix", None, matrices[kind] * (1 - np.eye(count)))


def length_of(planner, tour):
    length = float(planner.evaluate(tour[None])[0])
    check_route(planner.stops, tour.astype(np.int64), length)
    return length


@seeded
@given(kinds, st.integers(1, 8), seeds)
def test_small_problems_are_solved_exactly_and_bounded_from_below(kind, count, seed):
    planner = TourPlanner(make_stops(kind, count, seed))
    tours = np.array([(0, *rest) for rest in permutations(range(1, count))], np.int16)
    optimum = planner.evaluate(tours).min()
    run = search_plan(planner, [], seed=seed, moves=60)
    assert planner.lower_bound <= optimum
    assert length_of(planner, run.best_genome) == pytest.approx(optimum, rel=1e-11)


@seeded
@given(kinds, st.integers(1, 90), st.integers(0, 50), seeds)
def test_local_search_and_crossover_give_tours_no_longer(kind, count, kicks, seed):
    planner, rng = TourPlanner(make_stops(kind, count, seed)), np.random.default_rng(seed)
    tours = planner.encoding.random(6, rng)
    tours[:2] = rng.permuted(tours[:2], axis=1)
    for tour in tours[1:4]:
        before = length_of(planner, tour)
        planner.improve(tour, kicks, rng, NEVER)
        assert planner.lower_bound <= length_of(planner, tour) <= before * (1 + 1e-12)
    parents = rng.integers(6, size=(12, 2))
    children = planner.encoding.children(tours, parents, rng)
    for child, mother in zip(children, tours[parents[:, 0]], strict=True):
        assert length_of(planner, child) <= length_of(planner, mother) * (1 + 1e-12)


@pytest.mark.parametrize(
    ("kind", "gap"),
    [("uniform", 0.012), ("clusters", 0.02), ("duplicates", 0.02), ("one-way", 0.04)],
)
def test_tour_and_bound_come_close(kind, gap):
    planner = TourPlanner(make_stops(kind, 500))
    moves = 8_000 if kind == "one-way" else 1_500
    length = length_of(planner, search_plan(planner, [], seed=1, moves=moves).best_genome)
    assert planner.lower_bound <= length <= planner.lower_bound * (1 + gap)


def test_crossover_alone_beats_the_best_parent():
    planner, rng = TourPlanner(make_stops("uniform", 500)), np.random.default_rng(0)
    tours = planner.encoding.random(20, rng)
    for tour in tours:
        planner.improve(tour, 100, rng, NEVER)
    parents = np.column_stack([np.arange(20), np.roll(np.arange(20), 1)])
    children = planner.encoding.cross(tours, parents, rng)
    assert planner.evaluate(children).min() < planner.evaluate(tours).min()
    assert (planner.evaluate(children) < planner.evaluate(tours)).mean() > 0.8


def test_local_search_goes_to_every_random_tour_but_only_to_the_shortest_children():
    planner, rng = TourPlanner(make_stops("uniform", 300)), np.random.default_rng(0)
    encoding = planner.encoding
    fresh = encoding.random(30, rng)
    assert len(encoding.promising(fresh)) == 30
    children = encoding.cross(fresh, rng.integers(30, size=(30, 2)), rng)
    chosen = encoding.promising(children)
    assert all(np.shares_memory(tour, children) for tour in chosen)
    shortest = np.sort(planner.evaluate(children))[:10]
    assert np.array_equal(planner.evaluate(np.array(chosen)), shortest)
    restart = encoding.cross(np.tile(fresh[0], (30, 1)), rng.integers(30, size=(30, 2)), rng)
    assert len(encoding.promising(restart)) == 30


def test_a_converged_population_starts_afresh_and_keeps_its_best():
    planner, rng = TourPlanner(make_stops("uniform", 200)), np.random.default_rng(0)
    best = search_plan(planner, [], seed=0, moves=100).best_genome
    clones, encoding = np.tile(best, (8, 1)), planner.encoding
    fresh = encoding.cross(clones, rng.integers(8, size=(8, 2)), rng)
    survivors = encoding.survive(
        Population(clones, -planner.evaluate(clones), np.arange(8)),
        Population(fresh, -planner.evaluate(fresh), np.arange(8, 16)),
        progress=0.0,
    )
    assert (encoding.similarity(survivors.genomes, best[None]) == 1).ravel().tolist() == [
        True, *[False] * 7,
    ]  # fmt: skip


@pytest.mark.parametrize(("kind", "reversed_share"), [("uniform", 1), ("one-way", 0)])
def test_similarity_counts_shared_legs(kind, reversed_share):
    encoding, tour = TourPlanner(make_stops(kind, 10)).encoding, np.arange(10, dtype=np.int16)
    others = np.array([np.roll(tour, 3), tour[::-1], tour[[0, 3, 4, 1, 2, 5, 6, 7, 8, 9]]])
    assert encoding.similarity(tour[None], others).tolist() == [[1, reversed_share, 0.7]]


def test_results_do_not_depend_on_threads():
    stops = make_stops("uniform", 400)
    one, three = (
        search_plan(TourPlanner(stops, threads), [], seed=3, moves=300, threads=threads)
        for threads in (1, 3)
    )
    np.testing.assert_array_equal(one.genomes, three.genomes)


@pytest.mark.parametrize("metric", ["plane", "EUC_2D"])
def test_a_tour_that_meets_the_bound_ends_the_search(metric):
    angles = np.random.default_rng(0).permutation(40) * 2 * np.pi / 40
    points = 1000 * np.column_stack([np.cos(angles), np.sin(angles)])
    planner = TourPlanner(Stops(tuple(map(str, angles)), metric, points, None))
    assert search_plan(planner, [], seed=0, moves=5_000).evaluations < 5_000


def test_halt_ends_an_endless_local_search():
    planner, halt = TourPlanner(make_stops("uniform", 200)), np.zeros(1, np.bool_)
    tour, rng = planner.by_rule(), np.random.default_rng(0)
    planner.improve(tour.copy(), 1, rng, halt)
    worker = threading.Thread(target=planner.improve, args=(tour, 2**60, rng, halt), daemon=True)
    worker.start()
    worker.join(0.2)
    halt[0] = True
    worker.join(30)
    assert not worker.is_alive()
    assert length_of(planner, tour) < length_of(planner, planner.by_rule())


@seeded
@given(kinds, st.integers(2, 30), seeds)
def test_the_rule_is_nearest_neighbour(kind, count, seed):
    stops = make_stops(kind, count, seed)
    tour, distances = TourPlanner(stops).by_rule(), distance_matrix(stops)
    assert sorted(tour) == list(range(count))
    for place in range(1, count):
        onward = distances[tour[place - 1], tour[place:]]
        assert onward[0] == onward.min()


@seeded
@given(kinds, kinds, st.integers(1, 30), st.integers(1, 30), st.integers(0, 30), seeds)
def test_any_plan_carries_over_to_any_stops(then, now, before, count, renamed, seed):
    earlier, stops = make_stops(then, before, seed), make_stops(now, count, seed + 1)
    earlier = replace(earlier, names=tuple(f"stop {stop + renamed}" for stop in range(before)))
    plan = np.random.default_rng(seed).permutation(before).astype(np.int16)
    tour = TourPlanner(stops).carry_over(earlier, plan)
    assert tour.dtype == np.int16
    assert sorted(tour) == list(range(count))


@pytest.mark.parametrize("as_matrix", [False, True])
def test_new_and_moved_stops_find_their_place(as_matrix):
    def on_clock(**hours):
        angles = np.array(list(hours.values())) * np.pi / 6
        stops = Stops(tuple(hours), "plane", np.c_[np.sin(angles), np.cos(angles)], None)
        return Stops(stops.names, "matrix", None, distance_matrix(stops)) if as_matrix else stops

    earlier = on_clock(a=0, moved=1, b=2, c=3, gone=4, d=5, e=6, f=8, g=10, h=11)
    stops = on_clock(h=11, new=9, e=6, a=0, g=10, moved=7, c=3, b=2, f=8, d=5)
    tour = TourPlanner(stops).carry_over(earlier, np.arange(10, dtype=np.int16))
    assert " ".join(stops.names[stop] for stop in tour) == "a b c d e moved f new g h"


def test_local_search_finds_the_one_way_ring():
    rng, distances = np.random.default_rng(0), np.full((30, 30), 10.0)
    ring, tour = rng.permutation(30), np.arange(30, dtype=np.int16)
    distances[ring, np.roll(ring, -1)] = 1
    Network.of(distances).improve(tour, 200, rng, NEVER)
    assert distances[tour, np.roll(tour, -1)].sum() == 30
