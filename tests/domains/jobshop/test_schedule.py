import numpy as np
import pytest

from cigar_core.domains.jobshop.charts import machines_view
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.kinds import read_problem
from cigar_core.planning.plan import InvalidPlanError
from tests.planning.weeks import (
    changes_since,
    plan,
    problem,
)

SHOP = read_problem(
    b"job,step,machine,duration\nA,10,saw,3\nA,20,drill,2\nB,10,saw,4\nC,10,saw,0"
).problem


def schedule(*start):
    return Schedule(SHOP, np.array(start, dtype=float))


def test_a_schedule_in_the_users_names():
    plan = schedule(0, 3, 3, 1)
    plan.check(7)
    assert plan.table().iloc[1].tolist() == ["A", "20", "drill", 3, 5]
    assert [row["step"] for row in plan.as_data(numbered=False)["operations"]] == [0, 1, 0, 0]
    assert plan.machine_load().to_numpy().tolist() == [
        ["saw", 3, 7, 0, 1],
        ["drill", 1, 2, 5, 2 / 7],
    ]
    assert plan.bottleneck == "saw"


@pytest.mark.parametrize(
    ("start", "claimed", "message"),
    [
        ((0, 2.999, 3, 0), 7, "before its previous step"),
        ((0, 3, 2.999, 0), 6.999, "'saw' at the same time"),
        ((0, 3, 0, 0), 5, "at the same time"),
        ((-1, 3, 3, 0), 7, "at -1"),
        ((0, np.nan, 3, 0), 7, "at nan"),
        ((0, 3, 3), 7, "one start time"),
        ((0, 3, 3, 0), 6.9999, "makespan is 7"),
    ],
)
def test_faulty_schedules_are_caught(start, claimed, message):
    with pytest.raises(InvalidPlanError, match=message):
        schedule(*start).check(claimed)


def test_changes_of_a_schedule():
    then = problem(b"job,step,machine,duration\nA,1,Saw,2\nA,2,Mill,1\nA,3,Wash,1\nB,1,Saw,1")
    now = problem(b"job,step,machine,duration\nA,1,Saw,3\nA,2,Drill,1\nA,4,Paint,1\nC,1,Saw,1")
    changes = changes_since(
        Schedule(then, np.array([0.0, 2, 3, 2])), Schedule(now, np.array([0.0, 3, 4, 3]))
    )
    assert changes.rows == [
        ("A, step 2", "other machine", "Mill", "Drill"),
        ("C", "new job", "", ""),
        ("B", "job gone", "", ""),
        ("A, step 1", "other duration", "2", "3"),
        ("A, step 4", "new step", "", "Paint"),
        ("A, step 3", "step gone", "Wash", ""),
        ("A", "finishes later", "4", "5"),
    ]


def test_the_bottleneck_leads_the_load_chart_as_plain_text():
    chart = machines_view(plan(b"job,machine,duration\nA,Saw,1\nA,<b>Mill</b>,3")).chart
    assert list(chart.figure.layout.yaxis.ticktext) == ["&lt;b&gt;Mill&lt;/b&gt;", "Saw"]
    assert list(chart.figure.data[0].x) == [0.75, 0.25]
