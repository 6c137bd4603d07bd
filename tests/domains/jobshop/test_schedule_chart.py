from dataclasses import replace

import numpy as np
import pytest

from cigar_core.domains.jobshop import spans
from cigar_core.domains.jobshop.charts import key_figures, late_view, machines_view
from cigar_core.domains.jobshop.gantt import MOST_BARS
from cigar_core.domains.jobshop.periods import windows
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.schedule_chart import before_and_after, periods, schedule_chart
from cigar_core.domains.jobshop.summary import shop_summary
from cigar_core.planning.solving import Limits
from harness.plants import random_plant, with_shifts
from tests.domains.jobshop.test_waits import BY_HAND, SAW, planned
from tests.planning.weeks import solve


def drawn(chart):
    return {trace.name or trace.type: trace for trace in chart.figure.data}


def clock(times):
    return [time[8:16] for time in times]


def test_the_chart_shows_every_rule_at_its_clock_time():
    fixed = replace(SAW, fixed_start=np.array([0, np.nan]))
    traces = drawn(schedule_chart(Schedule(fixed, BY_HAND.decisions)))
    bars = traces["bar"]
    assert clock(bars.base) == ["11T06:00", "11T08:00", "12T06:00"]
    assert (bars.x / 60_000).tolist() == [60, 30, 10]
    assert bars.text == ("! A", "! B", "! B")
    assert "Mon 11 Jan 08:00 to Tue 12 Jan 06:10<br>Late by 21 h 50 min" in bars.hovertext[1]
    assert {name: clock(traces[name].x[:2]) for name in traces if name[0].isupper()} == {
        "Closed": ["11T08:30", "12T06:00"],
        "Paused": ["11T08:30", "12T06:00"],
        "Changeover": ["11T07:00", "11T07:30"],
        "Downtime": ["11T07:40", "11T08:00"],
        "Fixed": ["11T06:00"],
        "Late order": ["11T06:00", "11T07:00"],
        "Due, and missed": ["11T06:50", "11T08:20"],
    }
    assert traces["Late order"].fillpattern.shape


def test_without_a_start_the_axis_has_numbers_and_the_machines_are_those_planned():
    shop = replace(
        SAW, machine_names=("Saw", "Twin"), alternatives=np.array([[1.0, 1, 45]]), start=None,
        shifts=None,
    )  # fmt: skip
    chart = schedule_chart(Schedule(shop, np.array([0.0, 20, 0, 1])))
    bars = drawn(chart)["bar"]
    assert np.column_stack([bars.y, bars.base, bars.x]).tolist() == [[0, 0, 60], [1, 20, 45]]
    assert chart.figure.layout.xaxis.title.text == "Time (minutes)"
    assert bars.text == ("! A", "B")


@pytest.mark.parametrize("seed", range(20))
def test_the_pieces_of_work_add_up_in_the_whole_plan_and_over_its_days(seed):
    plan = planned(seed)
    whole = 0, plan.makespan
    for cut in [whole], windows(plan).values() or [whole]:
        pieces = [spans.worked(plan, window)[0] for window in cut]
        work = sum(np.bincount(p.of, p.end - p.start, len(plan.start)) for p in pieces)
        assert work[plan.start >= 0] == pytest.approx(plan.duration[plan.start >= 0])
    work, pauses = spans.worked(plan, whole)
    taken = (work.end - work.start).sum() + (pauses.end - pauses.start).sum()
    assert taken == pytest.approx((plan.end.clip(0) - plan.start.clip(0)).sum())


def test_names_stay_text_in_every_chart():
    names = {"job_names": ("<b>A", "%{y}"), "machine_names": ("<b>Saw",)}
    plan = Schedule(replace(SAW, **names, step_names=("<b>", "<b>")), BY_HAND.decisions)
    views = late_view(plan).chart, machines_view(plan).chart
    for chart in schedule_chart(plan), *views, *before_and_after(plan, plan):
        shown = str(chart.figure.to_dict())
        assert "&lt;b&gt;" in shown
        assert "<b>" not in shown
        assert "%{y" not in shown


def test_before_and_after_mark_the_same_moved_step_on_one_scale():
    shop = replace(SAW, shifts=None, downtime=None)
    plans = Schedule(shop, np.array([0.0, 90])), Schedule(shop, np.array([60.0, 20]))
    before, after = before_and_after(*plans)
    marks = [clock(drawn(chart)["Moves"].x) for chart in (before, after)]
    assert marks in ([["11T06:30"], ["11T07:30"]], [["11T07:50"], ["11T06:40"]])
    assert before.figure.layout.xaxis.range == after.figure.layout.xaxis.range


def test_a_large_plan_opens_at_its_first_day_and_is_a_few_shapes_in_whole():
    shop = with_shifts(random_plant(500, np.random.default_rng(0)))
    charts = periods(solve(shop, Limits(evaluations=1, threads=1)).plan)
    first, *_, last = charts
    assert (first, last) == ("Mon 11 Jan", "The whole plan")
    assert len(drawn(charts[first]())["bar"].x) < 300 < MOST_BARS < len(shop.job)
    whole = charts[last]().figure.data
    assert {trace.type for trace in whole} == {"scatter"}
    assert len(whole) < 20


def test_figures_and_tables_have_their_units():
    assert {name: figure.text for name, figure in key_figures(BY_HAND).items()} == {
        "Late orders": "2 of 2",
        "Weighted lateness": "43 h 50 min",
        "The last job ends": "Tue 12 Jan 06:10",
        "Changeovers": "30 min",
    }
    assert late_view(BY_HAND).table["late by (minutes)"].tolist() == [1310, 10]
    assert machines_view(BY_HAND).sentence == (
        "The bottleneck is “Saw”. It is busy 92.9% of its open time (1 h 40 min of work and "
        "30 min of changeovers)."
    )


def test_the_summary_names_every_rule():
    shop = replace(
        SAW, machine_names=("Saw", "Twin"), alternatives=np.array([[0.0, 1, 45]]),
        fixed_start=np.array([np.nan, 120]),
    )  # fmt: skip
    assert shop_summary(shop, "minutes").text == (
        "The work adds up to 1.67 hours. Times are in minutes. Job “A” goes: Saw or Twin (60). "
        "The plan starts on Mon 11 Jan 06:00, in 2027. Due times, for 2 jobs: Mon 11 Jan 06:50 to "
        "Mon 11 Jan 08:20. The goal is the least weighted lateness. Weights go from 1 to 2. Later "
        "releases, for 1 job: Mon 11 Jan 06:20. Fixed: 1 operation. A choice of machines: "
        "1 operation. Changeovers between 2 families take up to 30 min. Downtime: 1 stop of "
        "“Saw”, 20 min in all. Shifts keep each machine open for 12.5 hours in the first seven "
        "days."
    )
