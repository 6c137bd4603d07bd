"""The readers and checkers on the OR-Library's and TSPLIB's files, which are not in the repository.

Run only on request, with a folder that holds them under `jobshop` and `tsp`:

    CIGAR_INSTANCES=folder pytest tests/domains/check_public_instances.py
"""

import csv
import os
from pathlib import Path

import numpy as np
import pytest

from cigar_core.domains.kinds import read_problem
from cigar_core.domains.tsp.route import Route
from cigar_core.domains.tsp.search.planner import TourPlanner
from cigar_core.tables.table import InputError

DATA = Path(os.environ["CIGAR_INSTANCES"])


def test_every_public_instance_loads():
    found = [*DATA.glob("jobshop/**/*"), *DATA.glob("tsp/**/*")]
    paths = [path for path in found if path.is_file() and path.suffix not in (".tour", ".csv")]
    several = {}
    for path in paths:
        try:
            read_problem(path)
        except InputError as error:
            several[path.name] = len([read_problem(path, instance=name) for name in error.names])
    assert len(paths) > 100
    assert several == {"jobshop1.txt": 82, "tai015_15.txt": 10}
    assert len(read_problem(DATA / "jobshop/reentrant/bel01.txt").problem.job) == 4307


@pytest.mark.parametrize(
    ("file", "instance", "same_as"),
    [("taillard/tai015_15.txt", "2", "ta02"), ("jobshop1.txt", "ORB07", "orb07")],
)
def test_formats_agree(file, instance, same_as):
    one = read_problem(DATA / "jobshop" / file, instance=instance).problem
    other = read_problem(DATA / "jobshop" / same_as).problem
    assert one.machine.tolist() == other.machine.tolist()
    assert one.duration.tolist() == other.duration.tolist()


@pytest.mark.parametrize(
    ("name", "length"), [("pcb442", 221440), ("gr666", 423710), ("att532", 309636)]
)
def test_tsplib_check_values(name, length):
    stops = read_problem(DATA / "tsp" / f"{name}.tsp").problem
    Route(stops, np.arange(len(stops.names))).check(length)
    in_order = np.arange(len(stops.names), dtype=np.int16)
    assert TourPlanner(stops).evaluate(in_order[None]) == length


def test_optimal_tours_have_their_published_lengths():
    optima = dict(csv.reader((DATA / "tsp" / "optima.csv").read_text().splitlines()))
    tours = sorted(DATA.glob("tsp/*.opt.tour"))
    assert len(tours) > 20
    for path in tours:
        name = path.name.removesuffix(".opt.tour")
        stops = read_problem(DATA / "tsp" / f"{name}.tsp").problem
        visits = path.read_text().partition("TOUR_SECTION")[2].partition("-1")[0].split()
        Route(stops, np.array([stops.names.index(str(int(stop))) for stop in visits])).check(
            int(optima[name])
        )
