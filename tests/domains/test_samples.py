import itertools

import numpy as np
import pytest

from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.domains.kinds import read_problem
from cigar_core.domains.tsp.route import Route
from tests.tables.samples import INPUTS, SAMPLES

SMALL = [one for one in SAMPLES if one.path.parent == INPUTS and not one.refusal]
SMALL = [one for one in SMALL if one.path.name != "plant.xlsx"]  # too large to enumerate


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


@pytest.mark.parametrize("sample", SMALL, ids=str)
def test_each_small_sample_has_its_expected_optimum(sample):
    problem = read_problem(sample.path).problem
    best = min(every_plan(problem), key=lambda plan: plan.objective)
    best.check(best.objective)
    assert best.objective == pytest.approx(sample.objective, abs=5e-5)
