"""A plant's rules, as the checker, the calendar and the search for conflicts see them."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from cigar_core.domains.jobshop.calendar import Calendar
from cigar_core.domains.jobshop.conflicts import ImpossibleShopError, refuse_conflicts
from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.errors import CigarError
from cigar_core.library.memory_file import problem_from_data, problem_to_data
from cigar_core.library.solve_parts import pack_problem, unpack_problem
from cigar_core.planning.plan import InvalidPlanError
from harness.plants import tiny_plant
from tests.domains.jobshop.plants import MONDAY, NAN, shop_with

WEEKDAYS = [[-1, day, 6 * 60, 14 * 60] for day in range(5)]
TUESDAY = date(2027, 1, 12).toordinal()
PLANT = shop_with(
    {"A": [("x", 2), ("y", 3)], "B": [("x", 4)], "C": [("z", 2)]},
    alternatives=[[2, 1, 5]], release=[0, 1, 0], due=[4, 20, NAN], weight=[2, 1, 1],
    family_names=("red", "blue"), family=np.array([0, 0, 1, 2]),
    changeovers=[[-1, 0, 1, 3], [1, 0, 1, 1]], fixed_start=[NAN, NAN, NAN, -1],
    downtime=[[0, 30, 31]], shifts=WEEKDAYS, start=MONDAY, unit="hours",
)  # fmt: skip


def schedule(starts, machine_of_b=0):
    return Schedule(PLANT, np.array([*starts, 0, 1, machine_of_b, 2], np.float64))


@pytest.mark.parametrize(
    ("starts", "machine", "ends", "lateness"),
    [((0, 2, 5, -1), 0, [2, 5, 25, 2], 7), ((0, 2, 6, -1), 1, [2, 5, 27, 2], 9)],
)
def test_sound_plans_pass(starts, machine, ends, lateness):
    plan = schedule(starts, machine)
    plan.check(lateness)
    assert (plan.end.tolist(), plan.objective) == (ends, lateness)


@pytest.mark.parametrize(
    ("starts", "machine", "fault"),
    [
        ((0, 2, 4, -1), 0, "without time for the changeover"),
        ((0, 2, 5.5, -1), 1, "without time for the changeover"),
        ((0, 2, 4, -1), 1, "at the same time"),
        ((4, 6, 0, -1), 0, "before its release"),
        ((0, 2, 5, 0), 0, "from its fixed start"),
        ((0, 2, 5, -1), 2, "cannot do it"),
        ((0, 2, 5, -1), 0.5, "cannot do it"),
        ((0, 2, 10, -1), 0, "outside its machine's shifts"),
        ((0, 2, 27, -1), 0, "during a downtime"),
        ((7, 24, 48, -1), 0, "before its previous step ends"),
        ((0, 2, 5, -1), 0, "lateness is 7, not 8"),
    ],
)
def test_each_broken_rule_is_caught(starts, machine, fault):
    with pytest.raises(InvalidPlanError, match=fault):
        schedule(starts, machine).check(8)


@pytest.mark.parametrize(
    ("more", "hours"),
    [
        ([], [[0, 8], [24, 32], [48, 56]]),
        ([[-1, TUESDAY, 0, 0]], [[0, 8], [48, 56], [72, 80]]),
        ([[-1, 0, 14 * 60, 30 * 60]], [[0, 32], [48, 56], [72, 80]]),
        ([[0, TUESDAY, 8 * 60, 9 * 60]], [[0, 8], [26, 27], [48, 56]]),
        ([[0, 1, 7 * 60, 9 * 60], [-1, TUESDAY, 0, 600]], [[25, 27], [193, 195], [361, 363]]),
        ([[0, 1, 7 * 60, 9 * 60], [-1, TUESDAY, 0, 0]], [[193, 195], [361, 363], [529, 531]]),
    ],
)
def test_dates_replace_weekdays_and_own_shifts_replace_the_plants(more, hours):
    work = sum(end - start for start, end in hours)
    shop = shop_with({"A": [("x", work)]}, shifts=WEEKDAYS + more, start=MONDAY, unit="hours")
    laid_out = Calendar(shop).open_hours(0)
    assert laid_out[laid_out[:, 1] > 0][:3].tolist() == hours
    Schedule(shop, np.array([hours[0][0]], np.float64)).check(hours[-1][1])


@pytest.mark.parametrize(
    ("change", "cause", "operations"),
    [
        ({"fixed_start": [0, NAN, 1, NAN]}, "overlap", [0, 2]),
        ({"fixed_start": [0, NAN, 3, NAN]}, "no time for the changeover", [0, 2]),
        ({"fixed_start": [NAN, NAN, 29, NAN]}, "in a downtime", [2]),
        ({"fixed_start": [NAN, 1, NAN, NAN]}, "before its job's earlier steps", [0, 1]),
        ({"fixed_start": [NAN, NAN, 0, NAN]}, "before its job is released", [2]),
        ({"shifts": [[0, 0, 0, 600], [2, 0, 0, 600]]}, "'y' has no shift", [1]),
    ],
)
def test_conflicts_name_their_operations(change, cause, operations):
    change = {name: np.array(rule, np.float64) for name, rule in change.items()}
    with pytest.raises(ImpossibleShopError, match=cause) as caught:
        refuse_conflicts(replace(PLANT, alternatives=None, **change))
    assert caught.value.operations == operations


def test_a_plant_survives_the_store_and_an_export():
    for shop in PLANT, tiny_plant(np.random.default_rng(0)):
        for back in unpack_problem(pack_problem(shop)), problem_from_data(problem_to_data(shop)):
            assert back.values() == shop.values()
            assert back.digest() == shop.digest()


@pytest.mark.parametrize(
    "damage",
    [
        {"alternatives": [[9, 1, 5]]},
        {"alternatives": [[2, 0, 5]]},
        {"alternatives": [[2, 1, -5]]},
        {"alternatives": [[3, 1, 5]]},
        {"changeovers": [[-1, 0, 2, 3]]},
        {"downtime": [[0, 30]]},
        {"due": [4]},
        {"family": [0, 0, 1, 3]},
        {"shifts": [[-1, 0, 0, 9999]]},
        {"start": "soon"},
        {"start": None},
    ],
)
def test_an_imported_plant_whose_parts_do_not_fit_is_refused(damage):
    with pytest.raises(CigarError, match="not valid"):
        problem_from_data(problem_to_data(PLANT) | damage)
