import threading
from dataclasses import replace
from itertools import islice, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cigar_core.domains.jobshop.checker import check_schedule
from cigar_core.domains.jobshop.moved import match_operations
from cigar_core.domains.jobshop.search.job_insertion import JobInsertion
from cigar_core.domains.jobshop.search.planner import ShopPlanner
from cigar_core.domains.jobshop.search.routing import Routing, Routings
from cigar_core.domains.jobshop.search.survival import SpacedSurvival
from cigar_core.domains.jobshop.search.tabu import TabuSearch
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.engine import Population
from cigar_core.planning.search import search_plan
from harness.shops import flow_line_weeks, random_shop, weeks
from tests.domains.jobshop.plants import shop_with

NEVER = np.zeros(1, np.bool_)
AWKWARD_DURATIONS = st.sampled_from([0, 0, 1, 2, 3, 0.1, 1e-12]) | st.floats(0, 100)
seeded = settings(derandomize=True, deadline=None, max_examples=120, database=None)


def tabu_improve(order, job, machine, duration, effort, rng):
    routings = Routings(job, np.arange(len(job)), machine, duration)
    TabuSearch(routings).improve(order, effort, rng, np.zeros(1, bool))


def shop_of(jobs):
    """From {job name: [(machine name, duration), ...]}, with one machine that nothing uses."""
    shop = shop_with(jobs)
    return replace(shop, machine_names=("idle", *shop.machine_names), machine=shop.machine + 1)


def shops(jobs=7, steps=6, durations=AWKWARD_DURATIONS):
    route = st.lists(st.tuples(st.sampled_from("xyz"), durations), min_size=1, max_size=steps)
    return st.dictionaries(st.sampled_from("ABCDEFGH"), route, min_size=1, max_size=jobs).map(
        shop_of
    )


def checked(planner, plan):
    makespan = planner.evaluate(plan[None])[0]
    assert plan.dtype == np.int32
    check_schedule(planner.shop, planner.decode(plan), makespan)
    return makespan


@seeded
@given(shops(), st.integers(0, 99))
def test_every_operator_gives_valid_plans_and_tabu_never_worsens_one(shop, seed):
    planner, rng = ShopPlanner(shop), np.random.default_rng(seed)
    parents = planner.encoding.random(2, rng)
    for _ in range(10):
        planner.encoding.mutate(parents, 1.0, rng)
    children = planner.encoding.cross(parents, np.array([[0, 1], [1, 0]]), rng)
    variant = planner.strategy(1, 1).variant(children[0], rng)
    for plan in (planner.by_rule(), *parents, *children, variant):
        before = checked(planner, plan)
        planner.improve(plan, 300, rng, NEVER)
        assert planner.lower_bound * (1 - 1e-12) <= checked(planner, plan) <= before


@settings(seeded, max_examples=60)
@given(shops(jobs=3, steps=3, durations=st.integers(0, 9)).filter(lambda shop: len(shop.job) < 9))
def test_tiny_shops_are_solved_as_by_trying_every_order(shop):
    planner = ShopPlanner(shop)
    sequences = np.array(list(set(permutations(shop.job.tolist()))))
    optimum = planner.evaluate(sequences.argsort(kind="stable").argsort()).min()
    assert planner.lower_bound <= optimum
    assert planner.lower_bound.is_integer()
    assert search_plan(planner, [], seed=0, moves=2_000, threads=1).best == optimum


@pytest.mark.parametrize(
    ("jobs", "makespan"),
    [
        ({"A": [("x", 2.5)]}, 2.5),
        ({"A": [("x", 1), ("y", 2), ("x", 3)]}, 6),
        ({"A": [("x", 1), ("x", 4)], "B": [("x", 2)]}, 7),
        ({"A": [("x", 0), ("y", 0)], "B": [("x", 0)]}, 0),
        ({"A": [("x", 10)], "B": [("y", 5), ("x", 0), ("z", 5)]}, 10),
        ({"A": [("y", 2), ("x", 5), ("w", 1)], "B": [("z", 3), ("x", 5), ("v", 1)]}, 13),
        ({"A": [("x", 1e300)], "B": [("x", 1e-300)]}, 1e300),
    ],
)
def test_plain_shops_meet_their_bound(jobs, makespan):
    planner = ShopPlanner(shop_of(jobs))
    run = search_plan(planner, [], seed=0, moves=10**9)
    assert checked(planner, run.best_genome) == planner.lower_bound == makespan


@pytest.mark.parametrize("unit", [1, 1e-7, 1 / 3, 1e9])
def test_tabu_search_beats_the_rule_in_any_unit(unit):
    shop = random_shop(10, 10, np.random.default_rng(1))
    planner = ShopPlanner(replace(shop, duration=shop.duration * unit))
    plan = planner.by_rule()
    before = checked(planner, plan)
    tabu_improve(plan, shop.job, shop.machine, shop.duration * unit, 5000, np.random.default_rng(0))
    assert checked(planner, plan) < 0.93 * before


def test_a_running_search_sees_the_halt_flag():
    planner = ShopPlanner(random_shop(15, 15, np.random.default_rng(1)))
    plan, rng, halt = planner.by_rule(), np.random.default_rng(0), NEVER.copy()
    planner.improve(plan, 1, rng, halt)
    endless = threading.Thread(target=planner.improve, args=(plan, 10**15, rng, halt), daemon=True)
    endless.start()
    endless.join(0.1)
    assert endless.is_alive()
    halt[0] = True
    endless.join(30)
    assert not endless.is_alive()


@pytest.mark.parametrize("size", [(200, 100), (20_000, 1), (1, 20_000)])
def test_large_shops_are_carried_over_and_searched(size):
    stream = weeks(*size, np.random.default_rng(0))
    earlier, planner = next(stream), ShopPlanner(next(stream))
    carried = planner.carry_over(earlier, ShopPlanner(earlier).by_rule())
    run = search_plan(planner, [carried], seed=0, moves=500)
    assert checked(planner, run.best_genome) <= checked(planner, carried)


def test_a_child_keeps_what_its_parents_agree_on_and_lies_between_them():
    shop, rng = random_shop(10, 5, np.random.default_rng(2)), np.random.default_rng(0)
    planner = ShopPlanner(shop)
    parents = planner.encoding.random(2, rng)
    planner.improve(parents[0], 2000, rng, NEVER)
    child, copy = planner.encoding.cross(parents, np.array([[0, 1], [1, 1]]), rng)
    mother, father, own = (s[:, None] < s for s in map(planner.decode, (*parents, child)))
    assert own[mother & father & (shop.machine[:, None] == shop.machine)].all()
    assert (copy == parents[1]).all()
    apart = planner.encoding.similarity(parents, parents)[0, 1]
    assert all(apart < alike < 1 for alike in planner.encoding.similarity(child[None], parents)[0])


@pytest.mark.parametrize(("progress", "survivors"), [(0.0, [0, 1]), (1.0, [0, 2])])
def test_a_twin_of_the_best_survives_only_at_the_end(progress, survivors):
    encoding = ShopPlanner(random_shop(10, 5, np.random.default_rng(2))).encoding
    plans = encoding.random(2, np.random.default_rng(0))
    parents = Population(plans, np.array([9.0, 5.0]), np.array([0, 1]))
    children = Population(plans[:1], np.array([8.0]), np.array([2]))
    assert SpacedSurvival(encoding)(parents, children, progress).ids.tolist() == survivors


@seeded
@given(shops(), shops())
def test_any_plan_carries_over_to_any_shop(earlier, shop):
    planner = ShopPlanner(shop)
    carried = planner.carry_over(earlier, ShopPlanner(earlier).by_rule())
    assert checked(planner, carried) >= planner.lower_bound * (1 - 1e-12)


@seeded
@given(shops(durations=st.integers(0, 9)))
def test_a_plan_is_unchanged_when_only_the_rows_are_in_another_order(shop):
    rows = np.argsort(-shop.job, kind="stable")
    mirrored = Shop(
        shop.job_names[::-1], shop.machine_names, shop.job.max() - shop.job[rows],
        shop.machine[rows], shop.duration[rows], tuple(shop.step_names[row] for row in rows),
    )  # fmt: skip
    planner, plan = ShopPlanner(mirrored), ShopPlanner(shop).by_rule()
    starts = planner.decode(planner.carry_over(shop, plan))
    assert (starts == ShopPlanner(shop).decode(plan)[rows]).all()


def test_steps_are_matched_through_a_changed_routing():
    earlier = shop_of({"A": [("saw", 1), ("mill", 1)], "B": [("saw", 1)], "gone": [("saw", 1)]})
    shop = shop_of(
        {"B": [("laser", 2)], "A": [("wash", 1), ("saw", 1), ("mill", 1)], "new": [("saw", 1)]}
    )
    assert match_operations(earlier, shop).tolist() == [2, -1, 0, 1, -1]


def test_memory_gives_tabu_search_a_head_start():
    rng, gains = np.random.default_rng(3), []
    for _ in range(4):
        stream = weeks(30, 20, rng)
        earlier, planner = next(stream), ShopPlanner(next(stream))
        plan = search_plan(ShopPlanner(earlier), [], seed=0, moves=100_000, threads=1).best_genome
        starts = np.array([planner.by_rule(), planner.carry_over(earlier, plan)])
        for start in starts:
            planner.improve(start, 1_000, rng, NEVER)
        gains.append(np.subtract(*planner.evaluate(starts)))
    assert np.mean(gains) > 0


def test_fresh_plans_are_a_better_start_for_tabu_search_than_the_rule():
    rng, gains = np.random.default_rng(5), []
    for shop in islice(flow_line_weeks(30, 10, rng), 5):
        planner = ShopPlanner(shop)
        starts = np.array([planner.by_rule(), *planner.encoding.random(1, rng)])
        for start in starts:
            tabu_improve(start, shop.job, shop.machine, shop.duration, 3_000, rng)
        gains.append(np.subtract(*planner.evaluate(starts)))
    assert min(gains) > 0


def test_variants_resemble_their_plan_more_than_fresh_plans_do():
    rng = np.random.default_rng(6)
    planner = ShopPlanner(random_shop(20, 10, rng))
    plan, encoding = search_plan(planner, [], seed=0, moves=20_000).best_genome, planner.encoding
    variants = np.array([planner.strategy(1, 1).variant(plan, rng) for _ in range(10)])
    near = encoding.similarity(plan[None], variants)
    assert encoding.similarity(plan[None], encoding.random(10, rng)).mean() < near.mean()
    assert len(np.unique(variants, axis=0)) == 10


def insertion_of(shop):
    return JobInsertion(Routing.of(shop.job, shop.machine, shop.duration))


@pytest.mark.parametrize(
    ("routes", "flow"),
    [(["xyz", "xyz"], 1), (["xyz", "xz", "yz"], 1), (["xyz", "zyx"], 0), (["x", "y"], 0)],
)
def test_flow_says_whether_work_goes_one_way(routes, flow):
    jobs = {str(job): [(machine, 1) for machine in route] for job, route in enumerate(routes)}
    assert insertion_of(shop_of(jobs)).flow == flow


@seeded
@given(shops(), st.integers(0, 99))
def test_insertion_never_worsens_a_plan_and_keeps_to_its_effort(shop, seed):
    planner, insertion, rng = ShopPlanner(shop), insertion_of(shop), np.random.default_rng(seed)
    insertion.flow = 1.0
    plan = planner.encoding.random(1, rng)[0]
    before = checked(planner, plan)
    assert 0 < insertion.improve(plan, 300, rng, NEVER) < 300
    assert checked(planner, plan) <= before


def test_on_a_flow_line_moving_whole_jobs_beats_tabu_search_alone():
    rng = np.random.default_rng(7)
    for shop in islice(flow_line_weeks(30, 20, rng), 3):
        planner = ShopPlanner(shop)
        moved, plain = np.tile(planner.encoding.random(1, rng), (2, 1))
        planner.improve(moved, 5_000, rng, NEVER)
        tabu_improve(plain, shop.job, shop.machine, shop.duration, 5_000, rng)
        assert checked(planner, moved) < checked(planner, plain)


def test_a_new_job_on_a_flow_line_takes_its_best_place():
    jobs = {"A": [("x", 1), ("y", 9)], "B": [("x", 5), ("y", 6)], "C": [("x", 7), ("y", 1)]}
    planner = ShopPlanner(shop_of(jobs | {"new": [("x", 6), ("y", 5)]}))
    carried = planner.carry_over(shop_of(jobs), np.arange(6, dtype=np.int16))
    assert checked(planner, carried) == 22
