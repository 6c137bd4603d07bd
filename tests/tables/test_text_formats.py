import csv
import itertools
from pathlib import Path

import numpy as np
import pytest

from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.domains.kinds import read_problem
from cigar_core.domains.tsp.route import Route
from cigar_core.tables.table import ChooseInstanceError, InputError

INPUTS = Path(__file__).parent / "inputs"
DATA = Path(__file__).parents[3] / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the public instances are not present")
EXPECTED = list(csv.DictReader((INPUTS / "expected.csv").read_text().splitlines()))
REFUSALS = {"unknown-type.tsp": "XRAY1.*EUC_2D", "negative-duration.csv": "Row 3.*negative"}
TAILLARD = "2 2 1 1 9 9\r\nTimes\r\n3 4\r\n5 6\r\nMachines\r\n1 2\r\n2 1\r\n"
POINTS = "DIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 0\n3 0 4\n"


def schedules(shop, waiting, start, job_free, machine_free):
    if not any(waiting):
        yield Schedule(shop, start.copy())
    for job, (operation, *rest) in ((j, w) for j, w in enumerate(waiting) if w):
        machine, duration = shop.machine[operation], shop.duration[operation]
        start[operation] = max(job_free.get(job, 0), machine_free.get(machine, 0) * (duration > 0))
        end = start[operation] + duration
        busy = machine_free | ({machine: end} if duration else {})
        left = [*waiting[:job], rest, *waiting[job + 1 :]]
        yield from schedules(shop, left, start, job_free | {job: end}, busy)


def every_plan(problem):
    if isinstance(problem, Shop):
        waiting = [np.flatnonzero(problem.job == job).tolist() for job in np.unique(problem.job)]
        return schedules(problem, waiting, np.zeros(len(problem.job)), {}, {})
    orders = itertools.permutations(range(1, len(problem.names)))
    return (Route(problem, np.array([0, *order])) for order in orders)


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_each_sample_has_its_expected_optimum(case):
    if case["objective"] == "refused":
        with pytest.raises(InputError, match=REFUSALS[case["file"]]):
            read_problem(INPUTS / case["file"])
        return
    problem = read_problem(INPUTS / case["file"]).problem
    best = min(every_plan(problem), key=lambda plan: plan.objective)
    best.check(best.objective)
    assert best.objective == pytest.approx(float(case["objective"]), abs=5e-5)


@needs_data
def test_every_public_instance_loads():
    paths = [p for p in DATA.glob("*/**/*") if p.is_file() and p.suffix not in (".tour", ".csv")]
    several = {}
    for path in paths:
        try:
            read_problem(path)
        except ChooseInstanceError as error:
            several[path.name] = len([read_problem(path, instance=name) for name in error.names])
    assert len(paths) > 100
    assert several == {"jobshop1.txt": 82, "tai015_15.txt": 10}
    assert len(read_problem(DATA / "jobshop/reentrant/bel01.txt").problem.job) == 4307


@needs_data
@pytest.mark.parametrize(
    ("file", "instance", "same_as"),
    [("taillard/tai015_15.txt", "2", "ta02"), ("jobshop1.txt", "ORB07", "orb07")],
)
def test_formats_agree(file, instance, same_as):
    one = read_problem(DATA / "jobshop" / file, instance=instance).problem
    other = read_problem(DATA / "jobshop" / same_as).problem
    assert one.machine.tolist() == other.machine.tolist()
    assert one.duration.tolist() == other.duration.tolist()


def test_machines_keep_the_numbers_of_the_file():
    assert read_problem(INPUTS / "one-based-uneven.txt").problem.machine_names == ("1", "2", "3")
    assert read_problem(INPUTS / "revisit-unused.txt").problem.machine_names == ("0", "1", "2", "3")


def test_one_of_several_instances_is_chosen():
    data = (TAILLARD + "Nb of jobs\r\n" + TAILLARD.replace("3 4", "7 8")).encode()
    for wanted in (None, "3"):
        with pytest.raises(ChooseInstanceError) as caught:
            read_problem(data, instance=wanted)
        assert caught.value.names == ("1", "2")
    shop = read_problem(data, instance="2").problem
    assert (shop.duration.tolist(), shop.machine.tolist()) == ([7, 8, 5, 6], [0, 1, 1, 0])


@pytest.mark.parametrize("half", ["UPPER", "LOWER"])
@pytest.mark.parametrize("diagonal", ["", "_DIAG"])
@pytest.mark.parametrize("by", ["ROW", "COL"])
def test_triangles_fill_in_the_declared_order(half, diagonal, by):
    matrix = [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]]
    cells = [(a, b) if by == "ROW" else (b, a) for a in range(4) for b in range(4)]
    kept = [(r, c) for r, c in cells if (diagonal if r == c else (r < c) == (half == "UPPER"))]
    text = (
        f"DIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: {half}{diagonal}_{by}\n"
        f"EDGE_WEIGHT_SECTION\n{' '.join(str(matrix[r][c]) for r, c in kept)}"
    )
    assert read_problem(text.encode()).problem.matrix.tolist() == matrix


def test_asymmetric_matrix_keeps_its_direction_and_loses_its_diagonal():
    text = (
        "TYPE: ATSP\nDIMENSION: 2\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\n"
        "EDGE_WEIGHT_SECTION\n9999 1 2e1 9999\n EOF"
    )
    assert read_problem(text.encode()).problem.matrix.tolist() == [[0, 1], [20, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("2 2\n0 1 1 2\n", "Line 1.*2 jobs.*1 line"),
        ("1 2\n\n0 1 1\n", "Line 3.*pairs"),
        ("1 2\n0 1 2 1\n", "Line 2.*no machine 2"),
        ("1 2\n0 -1 1 1\n", "Line 2.*negative"),
        ("1 2\n0 nan 1 1\n", "Line 2.*nan"),
        ("1 999999999999\n0 1\n", "limit is 20,000"),
        (TAILLARD.replace("2 2 1", "9000 9000 1"), "limit is 20,000"),
        (TAILLARD.replace("5 6", "5"), "Line 4.*expected 2 numbers"),
        (POINTS.replace("N: 3", "N: 999999999999"), "limit is 10,000"),
        (POINTS.replace("N: 3", "N: 3000").replace("EUC_2D", "EXPLICIT"), "limit is 2,000"),
        (POINTS.replace("N: 3", "N: 4"), "calls for 12 numbers"),
        (POINTS.replace("2 3 0", "1 3 0"), "Line 5.*node 1 appears twice"),
        (POINTS.replace("2 3 0", "2 inf 0"), "Line 5.*out of range"),
        (POINTS.replace("2 3 0", "2 3"), "Line 5.*two coordinates"),
        ("TYPE: CVRP\n" + POINTS, "CVRP.*not supported"),
        (POINTS + "FIXED_EDGES_SECTION\n1 2\n-1", "FIXED_EDGES_SECTION is not supported"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_problem(text.encode())


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="Cannot read"):
        read_problem(tmp_path / "absent.csv")
