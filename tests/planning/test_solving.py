import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cigar_core import CigarError, plan_memory, solve_file
from cigar_core.domains.jobshop.search.planner import ShopPlanner
from cigar_core.domains.tsp.route import Route
from cigar_core.output.wording import amount
from cigar_core.planning.plan import InvalidPlanError
from cigar_core.planning.solving import EarlierPlan, Limits, pick_seeds
from tests.planning.weeks import (
    examples,
    next_week,
    plan,
    problem,
    shop_table,
    solve,
    stops_table,
    templates,
)
from tests.tables.samples import INPUTS

QUICK = {"evaluations": 2000, "threads": 1}


@pytest.mark.parametrize("name", templates())
def test_templates_are_solved_drawn_and_saved(name, tmp_path):
    content = templates()[name].content
    solved = solve_file(content, memory=None, **QUICK)
    assert solved.chart().figure.data
    assert json.loads(json.dumps(solved.to_data()))["objective"] == solved.objective
    solved.save(tmp_path / "plan.xlsx")
    assert len(pd.read_excel(tmp_path / "plan.xlsx", engine="openpyxl")) == len(solved.table())
    with pytest.raises(CigarError, match="xlsx"):
        solved.save(tmp_path / "plan.pdf")
    file, is_csv = io.BytesIO(content), templates()[name].file_name.endswith(".csv")
    frames = (
        [pd.read_csv(file)] if is_csv else pd.read_excel(file, None, engine="openpyxl").values()
    )
    # A frame has lost the cell formats that tell a due date from 0:00 on that day.
    answers = {} if is_csv else {"due-date": "ends"}
    from_frame = solve_file(*frames, memory=None, answers=answers, **QUICK)
    assert from_frame.table().equals(solved.table())


@pytest.mark.parametrize(("name", "told"), [("workshop", "3 new jobs"), ("deliveries", "24 new")])
def test_the_second_week_starts_from_the_first(home, name, told):
    first, second = examples()[name].weeks
    solve_file(first.content, title="one", evaluations=20_000 if name == "workshop" else 300)
    warm = solve_file(second.content, evaluations=1)
    cold = solve_file(second.content, evaluations=1, memory=None)
    assert warm.objective < cold.objective
    assert warm.helped_by.title == "one"
    assert cold.helped_by is None
    assert warm.account.changes.summary.startswith(told)
    assert len(plan_memory().entries()) == 2


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(st.sampled_from([shop_table, stops_table]), st.integers(0, 999), st.integers(1, 300))
def test_never_worse_than_the_rule_or_a_repaired_plan(make, seed, moves):
    first = make(seed)
    earlier = [EarlierPlan("", "", 1, plan(table, 200)) for table in (first, make(seed + 1))]
    reports = []
    limits = Limits(evaluations=moves, seed=seed, threads=1)
    outcome = solve(problem(next_week(first, seed)), limits, earlier, report=reports.append)
    account = outcome.account
    best_known = min(account.by_rule, *(one.repaired for one in account.recalled))
    assert account.lower_bound <= outcome.objective <= reports[0].objective == best_known
    assert outcome.plan.objective == pytest.approx(outcome.objective)
    assert outcome.gain == pytest.approx(1 - outcome.objective / account.by_rule)
    assert outcome.gap == pytest.approx(1 - account.lower_bound / outcome.objective, abs=1e-9)


@pytest.mark.parametrize("table", [shop_table(1, 12, 10), stops_table(1, 600)])
def test_a_limit_on_moves_repeats_on_any_number_of_threads(table):
    one, two, other = (
        solve_file(table, evaluations=60, memory=None, seed=seed, threads=threads).table()
        for seed, threads in ((3, 1), (3, 2), (4, 1))
    )
    assert one.equals(two)
    assert not one.equals(other)


@pytest.mark.parametrize(
    ("values", "picked"), [([9, 7, 8, 6], [1, 3]), ([9, 5, 8, 6], [1, 3]), ([5, 9, 8, 6], [1, 0])]
)
def test_the_most_alike_week_leads_and_the_best_fitted_plan_is_kept(values, picked):
    assert pick_seeds([0.5, 0.9, 0.7, 0.6], values) == picked


def test_stopping_keeps_and_remembers_the_plan(home):
    seen = []
    table = shop_table(0, 15, 15)
    solved = solve_file(table, seconds=3600, on_plan=seen.append, stop=lambda: bool(seen))
    assert solved.account.ending == "stopped"
    assert [entry.objective for entry in plan_memory().entries()] == [solved.objective]


def test_reaching_the_bound_ends_the_search():
    solved = solve_file(INPUTS / "zero-duration.txt", seconds=3600, memory=None)
    assert (solved.account.ending, solved.gap) == ("optimal", 0)


def test_a_plan_that_fails_the_checker_is_neither_shown_nor_stored(home, monkeypatch):
    monkeypatch.setattr("cigar_core.library.solving.warm", lambda kind: None)
    monkeypatch.setattr(ShopPlanner, "decode", lambda self, genome: np.zeros(len(genome)))
    seen = []
    for on_plan in (seen.append, None):
        with pytest.raises(InvalidPlanError):
            solve_file(shop_table(0), on_plan=on_plan, **QUICK)
    assert seen == plan_memory().entries() == []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seconds": 0}, "seconds"),
        ({"seconds": float("nan")}, "seconds"),
        ({"evaluations": 0}, "evaluations"),
        ({"seconds": 1, "evaluations": 1}, "not both"),
        ({"seed": -1}, "seed"),
        ({"memory": " "}, "name"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(CigarError, match=cause):
        solve_file(shop_table(0), **options)


def test_after_warming_a_search_loads_no_more_kernels():
    script = """
import gc
from itertools import islice
from numba.core.dispatcher import Dispatcher
from harness.shops import flow_line_weeks
from cigar_core.jobs.solve_task import warm_up
from cigar_core.planning.solving import EarlierPlan, Limits
from tests.planning.weeks import *

def loaded():
    return sum(len(one.overloads) for one in gc.get_objects() if isinstance(one, Dispatcher))

warm_up(lambda: False)
before = loaded()
for table, moves in (shop_table(0, 15, 15), 100_000), (stops_table(0, 200), 1500):
    earlier = EarlierPlan("", "", 1, plan(table, moves))
    solve(problem(next_week(table, 0)), Limits(evaluations=moves), [earlier])
then, now = islice(flow_line_weeks(20, 5, np.random.default_rng(0)), 2)
earlier = EarlierPlan("", "", 1, solve(then, Limits(evaluations=9)).plan)
solve(now, Limits(evaluations=9000), [earlier])
plan(matrix_table(stops_table(0)) + np.tri(60, k=-1), 500)
assert 0 < before == loaded()
"""
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2], check=True)


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0"), (1.17e-8, "0.0000000117"), (100, "100"), (1200.5, "1,200.5"), (3.24012, "3.2401")],
)
def test_amounts(value, text):
    assert amount(value) == text


@pytest.mark.parametrize("table", [shop_table(0), stops_table(0)], ids=["shop", "stops"])
def test_names_are_matched_across_weeks_whatever_their_capitals(home, table):
    def spelled(prefix):
        names = table.columns.intersection(["job", "machine", "name"])
        return table.assign(**{name: prefix + table[name].astype(str) for name in names})

    first = solve_file(spelled("No "), **QUICK)
    second = solve_file(spelled("NO  "), evaluations=1)
    assert second.account.recalled[0].repaired == pytest.approx(first.objective)
    assert "are the same" in second.account.changes.summary


def test_a_problem_solved_again_is_compared_with_last_week_and_takes_its_new_title(home):
    first = shop_table(0)
    solve_file(first, title="one", **QUICK)
    for title in "two", "again":
        changes = solve_file(first[first["job"] > 0], title=title, **QUICK).account.changes
        assert (changes.since, changes.summary[:11]) == ("one", "1 job gone.")
    assert [entry.title for entry in plan_memory().entries()] == ["again", "one"]


def test_the_plan_that_gave_a_head_start_is_the_one_named():
    today = problem(stops_table(0, 200))
    earlier = [
        EarlierPlan("a", "poor", 1, Route(today, np.arange(200))),
        EarlierPlan("b", "fair", 0.5, plan(stops_table(0, 200))),
    ]
    outcomes = [solve(today, Limits(evaluations=7, seed=seed), earlier) for seed in range(20)]
    head_starts = [one.origin for one in outcomes if not one.helped_by.share]
    assert head_starts
    assert all("“fair” gave a head start" in origin for origin in head_starts)


def test_a_search_that_runs_out_of_plans_says_so(monkeypatch):
    for module in "search", "solving":
        monkeypatch.setattr(f"cigar_core.planning.{module}.MAX_INDIVIDUALS", 50)
    assert solve(problem(stops_table(0, 300)), Limits(seconds=600)).account.ending == "exhausted"
