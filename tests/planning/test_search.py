import threading

import numpy as np
import pytest

from cigar_core.domains.jobshop.search.planner import ShopPlanner
from cigar_core.errors import SettingsError
from cigar_core.planning.planner import Strategy
from cigar_core.planning.search import descent, search_plan
from cigar_core.planning.solving import Limits
from cigar_core.settings.controls import validate
from harness.shops import random_shop

A_DAY = 86_400


def planner_of(jobs=12, machines=12, strategy=None):
    planner = ShopPlanner(random_shop(jobs, machines, np.random.default_rng(4)))
    if strategy:
        planner.strategy = lambda moves, remembered: strategy
    return planner


@pytest.mark.parametrize("size", [(12, 12), (20, 8)])
def test_a_move_limit_gives_one_result_for_any_number_of_threads(size):
    one, *others = (
        search_plan(planner_of(*size), [], seed=5, moves=60_000, threads=threads)
        for threads in (1, 2, 7)
    )
    for other in others:
        assert np.array_equal(other.genomes, one.genomes)
        assert other.evaluations == one.evaluations


@pytest.mark.parametrize("limit", [{"moves": 1}, {"moves": 3000}, {"seconds": 1e-9}])
def test_no_budget_is_too_small_to_keep_the_best_known_plan(limit):
    planner = planner_of()
    good = search_plan(planner, [], seed=0, moves=100_000)
    poor = [np.arange(144, dtype=np.int16)] * 40
    by_rule = planner.evaluate(planner.by_rule()[None])[0]
    assert search_plan(planner, poor, seed=0, **limit).best <= by_rule
    assert search_plan(planner, [*poor, good.best_genome], seed=0, **limit).best <= good.best


def test_the_result_is_traced_to_the_plan_it_came_from():
    planner = planner_of()
    good = search_plan(planner, [], seed=0, moves=100_000)
    remembered = [np.arange(144, dtype=np.int16), good.best_genome]
    assert descent(search_plan(planner, remembered, seed=0, moves=10), 2).tolist() == [0, 1]
    assert descent(good, 0).tolist() == []


def test_reports_start_with_the_rule_improve_and_end_with_the_result():
    planner, values = planner_of(), []

    def note(plan, value):
        assert threading.current_thread() is threading.main_thread()
        assert planner.evaluate(plan[None])[0] == value
        values.append(value)

    run = search_plan(planner, [], seed=0, moves=50_000, on_best=note)
    assert values[0] == planner.evaluate(planner.by_rule()[None])[0]
    assert (np.diff(values) < 0).all()
    assert values[-1] == run.best < values[0]


@pytest.mark.parametrize("limit", [{"seconds": A_DAY}, {"moves": 10**13}])
def test_stopping_interrupts_local_search_and_keeps_its_gain(limit):
    planner, stop = planner_of(strategy=Strategy(2, 10**12)), threading.Event()
    improve = planner.improve

    def stop_midway(plan, effort, rng, halt, spent):
        improve(plan, 1000, rng, halt)
        stop.set()
        improve(plan, effort, rng, halt)

    planner.improve = stop_midway
    run = search_plan(planner, [], seed=0, stop=stop.is_set, threads=1, **limit)
    assert run.best < planner.evaluate(planner.by_rule()[None])[0]


def test_the_time_limit_interrupts_local_search():
    run = search_plan(planner_of(strategy=Strategy(2, 10**12)), [], seed=0, seconds=0.05, threads=2)
    assert run.evaluations == 2


@pytest.mark.parametrize("limit", [{"seconds": A_DAY}, {"moves": 10**13}])
def test_the_lower_bound_ends_the_search(limit):
    planner = planner_of(40, 8)
    assert planner.evaluate(planner.by_rule()[None])[0] > planner.lower_bound
    assert search_plan(planner, [], seed=0, **limit).best == planner.lower_bound


def test_every_thread_has_work_even_in_a_small_first_population():
    planner, together = planner_of(strategy=Strategy(2, 100)), threading.Barrier(5, timeout=30)
    met = []
    planner.improve = lambda *_: met.append(together.wait())
    search_plan(planner, [], seed=0, seconds=A_DAY, threads=5, stop=lambda: bool(met))
    assert sorted(met[:5]) == list(range(5))


def test_a_failing_callback_ends_the_threads():
    planner, started = planner_of(strategy=Strategy(2, 10**12)), threading.Event()
    improve = planner.improve
    planner.improve = lambda *arguments: (started.set(), improve(*arguments))

    def interrupt():
        if started.is_set():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        search_plan(planner, [], seed=0, seconds=A_DAY, stop=interrupt)


@pytest.mark.parametrize(
    "limits", [{"seconds": 0}, {"seconds": np.nan}, {"evaluations": -1}, {"threads": 0}]
)
def test_impossible_limits_are_refused(limits):
    with pytest.raises(SettingsError):
        validate(Limits, limits)
