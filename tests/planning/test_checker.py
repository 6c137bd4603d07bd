import csv
import json
from pathlib import Path

import numpy as np
import pytest

from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.kinds import read_problem
from cigar_core.domains.tsp.route import Route
from cigar_core.domains.tsp.stops import Stops
from cigar_core.errors import CigarError
from cigar_core.library.memory_file import problem_from_data, problem_to_data
from cigar_core.planning.plan import InvalidPlanError
from tests.planning.weeks import templates

TSP = Path(__file__).parents[3] / "shared" / "data" / "tsp"
needs_data = pytest.mark.skipif(not TSP.is_dir(), reason="the public instances are not present")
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


def test_a_route_follows_the_direction_of_its_matrix():
    stops = read_problem(b",A,B,C\nA,0,1,2\nB,10,0,3\nC,20,30,0").problem
    route = Route(stops, np.array([0, 2, 1]))
    route.check(42)
    assert route.table().iloc[2].tolist() == [3, "B", "A", 10, 42]
    for order, claimed in (([0, 1, 2], 42), ([0, 1, 1], 11), ([0, 1], 11), ([0, 1, -1], 24)):
        with pytest.raises(InvalidPlanError):
            Route(stops, np.array(order)).check(claimed)


@pytest.mark.parametrize(
    ("metric", "point", "distance"),
    [
        ("plane", (0.3, 0.4), 0.5),
        ("globe", (0, 180), np.pi * 6371.0088),
        ("globe", (45, 90), np.pi / 2 * 6371.0088),
        ("EUC_2D", (2.5, 0), 3),
        ("CEIL_2D", (1, 1), 2),
        ("ATT", (10, 0), 4),
        ("GEO", (0, -0.3), 56),
        ("MAN_2D", (1.25, -1.25), 3),
        ("MAX_2D", (1, -2.5), 3),
    ],
)
def test_distances(metric, point, distance):
    stops = Stops(("a", "b"), metric, np.array([(0, 0), point], dtype=float), None)
    assert Route(stops, np.arange(2)).objective == pytest.approx(2 * distance)


@needs_data
@pytest.mark.parametrize(
    ("name", "length"), [("pcb442", 221440), ("gr666", 423710), ("att532", 309636)]
)
def test_tsplib_check_values(name, length):
    stops = read_problem(TSP / f"{name}.tsp").problem
    Route(stops, np.arange(len(stops.names))).check(length)


@needs_data
def test_optimal_tours_have_their_published_lengths():
    optima = dict(csv.reader((TSP / "optima.csv").read_text().splitlines()))
    tours = sorted(TSP.glob("*.opt.tour"))
    assert len(tours) > 20
    for path in tours:
        name = path.name.removesuffix(".opt.tour")
        stops = read_problem(TSP / f"{name}.tsp").problem
        visits = path.read_text().partition("TOUR_SECTION")[2].partition("-1")[0].split()
        Route(stops, np.array([stops.names.index(str(int(stop))) for stop in visits])).check(
            int(optima[name])
        )


def data_of(layout):
    return problem_to_data(read_problem(templates()[layout].content).problem)


@pytest.mark.parametrize("layout", templates())
def test_problems_survive_json(layout):
    data = data_of(layout)
    assert problem_to_data(problem_from_data(json.loads(json.dumps(data)))) == data


@pytest.mark.parametrize(
    ("layout", "change"),
    [
        ("shop", {"kind": "other"}),
        ("shop", {"job": [0, 0, 0, 2, 2, 1, 1]}),
        ("shop", {"job": [0, 0, 0, 1, 1, 3, 3]}),
        ("shop", {"machine": [3] * 7}),
        ("shop", {"machine": [-1] * 7}),
        ("shop", {"duration": [float("nan")] * 7}),
        ("shop", {"duration": [1]}),
        ("shop", {"job_names": ["a", "a", "b"]}),
        ("shop", {"step_names": ["a"] * 7}),
        ("plane", {"points": None}),
        ("plane", {"points": [[0, 0, 0]] * 4}),
        ("plane", {"metric": "matrix"}),
        ("plane", {"names": ["a", "b", "c", "\ud800"]}),
        ("globe", {"points": [[91, 0]] * 4}),
        ("matrix", {"matrix": [[0, 1], [1, 0]]}),
        ("matrix", {"matrix": [[1] * 4] * 4}),
    ],
)
def test_unsound_data_is_refused(layout, change):
    with pytest.raises(CigarError, match="not valid"):
        problem_from_data(data_of(layout) | change)
