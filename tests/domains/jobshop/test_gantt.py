from collections import defaultdict
from itertools import pairwise, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from cigar_core.domains.jobshop.critical import critical_path
from cigar_core.domains.jobshop.gantt import MOST_BARS, MOST_NAMED_ROWS, gantt


def schedule(tasks):
    """Job, machine, start and duration of tasks that each start as early as their order allows."""
    job_free, machine_free, rows = defaultdict(float), defaultdict(float), []
    for job, machine, duration in tasks:
        start = max(job_free[job], machine_free[machine])
        job_free[job] = machine_free[machine] = start + duration
        rows.append((job, machine, start, duration))
    return [np.array(column) for column in zip(*rows, strict=True)]


def test_the_critical_path_of_a_small_schedule():
    tasks = [(0, 0, 3.0), (1, 1, 1.0), (1, 0, 2.0), (0, 1, 1.0), (1, 1, 4.0)]
    assert critical_path(*schedule(tasks)).tolist() == [0, 2, 4]


def test_the_critical_path_ignores_rounding_but_stops_at_a_wait():
    same, duration = np.zeros(3, int), np.array([1.0, 0.2, 1.0])
    assert critical_path(same, same, np.array([-2, 0.1, 0.3]), duration).tolist() == [1, 2]


def test_the_critical_path_passes_through_tasks_of_no_length_in_any_listed_order():
    columns = schedule([(0, 0, 3.0), (0, 1, 0.0), (1, 1, 0.0), (1, 2, 2.0)])
    for order in map(np.array, permutations(range(4))):
        path = critical_path(*(column[order] for column in columns))
        assert order[path].tolist() == [0, 1, 2, 3]


TASKS = st.tuples(st.integers(0, 4), st.integers(0, 3), st.sampled_from([0.0, 0.1, 0.7, 1.0, 2.5]))


@examples(derandomize=True, deadline=None, database=None, max_examples=400)
@given(st.lists(TASKS, min_size=1, max_size=30), st.randoms(use_true_random=False))
def test_the_critical_path_fills_the_schedule_without_a_gap(tasks, random):
    order = random.sample(range(len(tasks)), len(tasks))
    job, machine, start, duration = (column[order] for column in schedule(tasks))
    path = critical_path(job, machine, start, duration)
    assert duration[path].sum() == pytest.approx((start + duration).max())
    for earlier, later in pairwise(path):
        assert start[later] == pytest.approx(start[earlier] + duration[earlier])
        assert job[earlier] == job[later] or machine[earlier] == machine[later]


@pytest.mark.parametrize("tasks", [3, MOST_BARS + 1])
def test_names_stay_text_in_a_gantt_chart(tasks):
    columns = schedule([(task % 2, task % 2, 1.5) for task in range(tasks)])
    names = ["<b>bold</b>", "%{x}"]
    shown = str(gantt(*columns, names, names).to_dict())
    assert "&lt;b&gt;bold" in shown
    assert "<b>" not in shown
    assert "%{" not in shown


def test_shortened_machine_names_keep_their_numbers():
    names = [f"Vertical milling machine {number}" for number in (1, 2)]
    figure = gantt(*schedule([(0, 0, 1.0), (0, 1, 1.0)]), ["Order"], names)
    assert figure.layout.yaxis.ticktext == ("Vertical …achine 1", "Vertical …achine 2")


def test_a_huge_gantt_chart_is_a_few_shapes_of_bounded_height():
    columns = schedule([(task % 997, task % 500, 1.5) for task in range(20_000)])
    names = [str(number) for number in range(997)]
    figure = gantt(*columns, names, names[:500])
    assert [trace.type for trace in figure.data] == ["scatter"] * 8
    assert sum(np.isnan(trace.x).sum() for trace in figure.data[:6]) == 20_000
    assert len(figure.layout.yaxis.tickvals) <= MOST_NAMED_ROWS
    assert figure.layout.height < 1200
