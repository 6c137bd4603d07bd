"""The search on shops with alternatives, due times, changeovers, calendars and fixed work."""

from dataclasses import replace
from itertools import pairwise, permutations, product

import numpy as np
import pytest

from cigar_core.domains.jobshop.conflicts import ImpossibleShopError
from cigar_core.domains.jobshop.kind import JOB_SHOP
from cigar_core.domains.jobshop.moved import longest_rising
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.search.planner import ShopPlanner
from cigar_core.errors import SettingsError
from cigar_core.library.plan_memory import PlanMemory
from cigar_core.library.solving import solve_and_remember
from cigar_core.planning.solving import EarlierPlan, Limits, solve
from cigar_core.store import operator_workspace
from harness.plants import BusyPlant, random_plant, tiny_plant, with_shifts
from harness.shops import flexible_shop, weeks
from tests.domains.jobshop.plants import MONDAY, NAN, shop_with

NEVER = np.zeros(1, np.bool_)
OPTIMA = [(2103, 1448), (106, 403), (481, 613), (172, 383), (383, 360), (632, 425), (1320, 434)]
OPTIMA += [(0, 395), (3593, 1455), (6694, 2473), (660, 513), (539, 506)]
"""Lateness and makespan, as `benchmarks.solve_plants optima` finds them with CP-SAT."""


def plan(shop, moves=20_000, steady=None, threads=1):
    earlier = steady and EarlierPlan("id", "yesterday", 1, steady)
    return solve(JOB_SHOP, shop, Limits(evaluations=moves, threads=threads), steady=earlier).plan


def checked(planner, genome):
    schedule = Schedule(planner.shop, planner.decode(genome))
    schedule.check(planner.objective(genome))
    schedule.check(schedule.objective)
    return planner.evaluate(genome[None])[0]


def in_hours(shop):
    """The same plant in times that floats cannot hold exactly."""
    timed = {
        name: getattr(shop, name) / 60 for name in ("duration", "release", "due", "fixed_start")
    }
    scales = {"alternatives": (1, 1, 60), "changeovers": (1, 1, 1, 60), "downtime": (1, 60, 60)}
    rows = {name: getattr(shop, name) / scale for name, scale in scales.items()}
    return replace(shop, unit="hours", **timed, **rows)


def feasible_plants(count, jobs=4):
    for seed in range(count):
        shop = tiny_plant(np.random.default_rng(seed), jobs)
        yield replace(shop, fixed_start=np.where(shop.fixed_start < 0, shop.fixed_start, NAN))


@pytest.mark.parametrize("goal", ["lateness", "makespan"])
def test_every_operator_keeps_every_rule_in_any_unit(goal):
    rng = np.random.default_rng(0)
    for shop in feasible_plants(25, jobs=6):
        shop = replace(shop, chosen_goal=goal)
        for planner in ShopPlanner(shop), ShopPlanner(in_hours(shop)):
            parents = planner.encoding.random(2, rng)
            planner.encoding.mutate(parents, 1.0, rng)
            children = planner.encoding.cross(parents, np.array([[0, 1], [1, 0]]), rng)
            for genome in planner.by_rule(), *parents, *children:
                before = checked(planner, genome)
                planner.improve(genome, 500, rng, NEVER)
                assert planner.least_score * (1 - 1e-12) <= checked(planner, genome) <= before


def test_the_unit_does_not_change_the_times():
    for shop in feasible_plants(25):
        genome = ShopPlanner(shop).by_rule()
        minutes, hours = (
            Schedule(s, ShopPlanner(s).decode(genome)) for s in (shop, in_hours(shop))
        )
        assert hours.end * 60 == pytest.approx(minutes.end)


@pytest.mark.parametrize(("seed", "optimum"), list(enumerate(OPTIMA)))
def test_small_plants_reach_the_optima_that_cp_sat_proved(seed, optimum):
    found = plan(tiny_plant(np.random.default_rng([2027, seed])), 200_000)
    assert (found.lateness, found.makespan) == optimum


@pytest.mark.parametrize("seed", range(12))
def test_tiny_flexible_shops_are_solved_as_by_trying_everything(seed):
    shop = flexible_shop(3, 3, 2, 2, 60, np.random.default_rng(seed))
    planner = ShopPlanner(shop)
    orders = np.array(list(set(permutations(shop.job.tolist())))).argsort(kind="stable").argsort()
    modes = [np.flatnonzero(shop.modes.operation == one) for one in range(6)]
    optimum = min(planner.evaluate(np.array(chosen)[orders]).min() for chosen in product(*modes))
    assert planner.lower_bound <= plan(shop, 3_000).makespan == optimum


def test_tabu_search_keeps_flexible_plans_valid():
    rng = np.random.default_rng(0)
    for _ in range(30):
        shop = flexible_shop(*rng.integers(2, 7, 3), 2, 80, rng)
        shop = replace(shop, duration=shop.duration * (rng.random(len(shop.job)) > 0.1) / 7)
        planner = ShopPlanner(shop)
        parents = planner.encoding.random(2, rng)
        for genome in *parents, *planner.encoding.cross(parents, np.array([[0, 1]]), rng):
            before = checked(planner, genome)
            planner.improve(genome, 500, rng, NEVER)
            assert planner.lower_bound * (1 - 1e-12) <= checked(planner, genome) <= before


def test_the_heavier_job_goes_first_and_makespan_breaks_ties():
    jobs = {"A": [("x", 5)], "B": [("x", 5)], "C": [("y", 9), ("z", 1)], "D": [("y", 1), ("z", 9)]}
    found = plan(shop_with(jobs, due=[5, 5, 99, NAN], weight=[1, 3, 1, 1]))
    assert (found.lateness, found.makespan, found.start[1]) == (5, 11, 0)


def test_work_pauses_overnight_but_not_for_downtime():
    shifts = [[-1, day, 6 * 60, 14 * 60] for day in range(5)]
    shop = shop_with({"A": [("x", 10)]}, shifts=shifts, start=MONDAY, unit="hours")
    assert plan(shop).end.tolist() == [26]
    assert plan(replace(shop, downtime=np.array([[0.0, 25, 27]]))).start.tolist() == [27]


def test_a_changeover_passes_before_the_job_arrives():
    shop = shop_with(
        {"A": [("x", 5)], "B": [("y", 20), ("x", 5)]},
        family_names=("red", "blue"), family=np.array([0, 1, 1]), changeovers=[[-1, 0, 1, 15]],
    )  # fmt: skip
    assert plan(shop).start.tolist() == [0, 0, 20]


def test_a_promise_is_kept_where_the_rule_would_miss_it():
    jobs = {"A": [("y", 1), ("x", 5), ("z", 1)], "B": [("x", 50)]}
    assert plan(shop_with(jobs, fixed_start=[NAN, NAN, 6, NAN]), 1).start.tolist() == [0, 1, 6, 6]


def test_promises_that_need_the_same_machine_are_refused():
    jobs = {"A": [("x", 5), ("y", 1)], "B": [("x", 5), ("z", 1)]}
    with pytest.raises(ImpossibleShopError, match="before its next step's fixed start"):
        plan(shop_with(jobs, fixed_start=[NAN, 6, NAN, 6]))


def test_work_that_outlasts_the_dated_shifts_is_refused():
    shifts = [[-1, np.datetime64("2027-01-11").item().toordinal(), 6 * 60, 14 * 60]]
    shop = shop_with({"A": [("x", 5)], "B": [("x", 5)]}, shifts=shifts, start=MONDAY, unit="hours")
    with pytest.raises(ImpossibleShopError, match="shifts end before"):
        plan(shop)


def test_a_plant_is_planned_alike_on_any_number_of_threads_and_far_better_than_by_the_rule():
    shop = with_shifts(random_plant(60, np.random.default_rng(1)))
    one, two = (plan(shop, 300_000, threads=threads) for threads in (1, 2))
    assert (one.decisions == two.decisions).all()
    planner = ShopPlanner(shop)
    assert one.lateness < 0.7 * planner.objective(planner.by_rule())


def test_a_plant_beyond_the_horizon_of_a_trial_improves():
    planner = ShopPlanner(with_shifts(random_plant(700, np.random.default_rng(1), 28)))
    assert plan(planner.shop, 300_000).lateness < 0.9 * planner.objective(planner.by_rule())


def moved(earlier, later):
    return JOB_SHOP.changes_since(earlier, later).moved


def test_a_steady_plan_moves_little_and_is_about_as_good():
    plant = BusyPlant(np.random.default_rng(3))
    yesterday = plan(plant.today, 500_000)
    plant.work_a_day(yesterday)
    steady, afresh = plan(plant.today, 500_000, yesterday), plan(plant.today, 500_000)
    assert moved(yesterday, steady) < moved(yesterday, afresh) / 2
    assert steady.lateness < 1.3 * afresh.lateness + 100


def test_a_steady_classic_shop_moves_little():
    stream = weeks(15, 10, np.random.default_rng(0))
    earlier, shop = plan(next(stream)), next(stream)
    steady, afresh = plan(shop, 300_000, earlier), plan(shop)
    assert moved(earlier, steady) < moved(earlier, afresh)
    assert steady.makespan < 1.05 * afresh.makespan


def test_an_operation_moves_only_where_that_pays():
    def shop(due):
        return shop_with({name: [("x", 100)] for name in "ABC"}, due=[300, 300, due])

    yesterday = Schedule(shop(300), np.array([0.0, 100, 200]))
    assert moved(yesterday, plan(shop(299), steady=yesterday)) == 0
    assert plan(shop(299)).lateness == 0
    changes = JOB_SHOP.changes_since(yesterday, plan(shop(100), steady=yesterday))
    assert changes.moved == 1
    assert changes.rows[0] == ("C, step 0", "other place on x", "after B", "first")


def test_any_plan_carries_over_to_any_plant():
    plants = list(feasible_plants(12))
    for earlier, shop in pairwise(plants):
        then = plan(earlier, 1)
        planner = ShopPlanner(shop, then)
        checked(planner, planner.carry_over(earlier, planner.encode(then)))
        assert moved(then, plan(earlier, 1, then)) <= moved(then, plan(earlier, 5_000))


def test_the_memory_keeps_the_steady_plan_for_tomorrow(home):
    def remembered(due, steady):
        shop = shop_with({name: [("x", 100 + ord(name))] for name in "ABC"}, due=due)
        limits = Limits(evaluations=5_000)
        return solve_and_remember(shop, "day", limits, memory, steady=steady)

    memory = PlanMemory(operator_workspace(), "plant")
    assert remembered([498, 498, 497], False).objective == 0
    first = remembered([165, 331, 498], False)
    second = remembered([498, 498, 497], True)
    assert (second.objective, second.account.changes.moved) == (1, 0)
    assert second.account.kept_close_to == first.plan.problem.digest()
    assert memory.plan(second.plan.problem.digest()).objective == 1
    with pytest.raises(SettingsError, match="needs a memory"):
        solve_and_remember(second.plan.problem, "day", Limits(), None, steady=True)


def test_the_memory_keeps_the_latest_of_two_plans_that_are_both_on_time(home):
    shop = shop_with({"A": [("x", 9), ("y", 1)], "B": [("x", 1), ("y", 9)]}, due=[98, 99])
    memory = PlanMemory(operator_workspace(), "plant")
    memory.remember(Schedule(shop, np.array([0.0, 9, 9, 10])), "day")
    solve_and_remember(shop, "day", Limits(evaluations=5_000), memory)
    assert memory.plan("day").makespan == 11


def test_the_longest_rising_subsequence_is_found():
    for values in map(np.array, permutations(range(6))):
        kept = values[longest_rising(values)]
        subsets = (values[list(mask)] for mask in product((False, True), repeat=6))
        assert len(kept) == max(len(one) for one in subsets if (np.diff(one) > 0).all())
        assert (np.diff(kept) > 0).all()
