from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest

from cigar_core.domains.jobshop.forms import what_ifs, with_downtime, with_rush_order
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.errors import CigarError
from cigar_core.planning.fields import from_values
from cigar_core.planning.solving import EarlierPlan, Limits
from tests.domains.jobshop.test_waits import SAW, planned
from tests.planning.weeks import plan, shop_table, solve

RUSH = {"name": "R", "like": "B", "release": 0, "due": datetime(2027, 1, 11, 8), "weight": 5}


@pytest.mark.parametrize("seed", range(6))
def test_a_rush_order_has_the_choices_of_its_model_and_nothing_fixed(seed):
    shop = planned(seed).problem
    cells = tuple(map(str, range(2 * len(shop.job))))
    shop = replace(shop, other_headings=("customer", "drawing"), other_cells=cells)
    rushed, _ = with_rush_order(shop, **RUSH | {"like": f"J{seed}"})
    rushed = from_values(Shop, rushed.values())
    operation, machine, duration = rushed.modes
    model, copy = (rushed.job[operation] == job for job in (seed, 6))
    for column in rushed.positions()[operation], rushed.family[operation], machine, duration:
        assert column[copy].tolist() == column[model].tolist()
    assert not rushed.is_fixed[rushed.job == 6].any()
    assert (rushed.due[-1], rushed.weight[-1]) == (120, 5)
    assert tuple(filter(None, rushed.other_cells)) == cells
    assert rushed.other_cells[len(rushed.job)] == cells[len(shop.job)]


@pytest.mark.parametrize("make", [lambda: planned(3), lambda: plan(shop_table(0))])
def test_a_rush_order_as_first_offered_can_be_planned_and_stored(make):
    old = make()
    rush = what_ifs(old)[0]
    shop, _ = rush.apply(**{field.name: field.default for field in rush.fields})
    steady = EarlierPlan("old", "old", 1, old)
    new = solve(from_values(Shop, shop.values()), Limits(evaluations=1000), steady=steady).plan
    assert (new.problem.job_names[-1], new.problem.goal) == ("Rush 1", "lateness")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"name": " "}, "Give the order a name"),
        ({"name": "a."}, "already an order called “a.”"),
        ({"due": None}, "Fill in “Due”"),
        ({"due": datetime(2027, 1, 10)}, "due after it can start"),
        ({"due": 1e12}, "too far"),
        ({"weight": 0}, "above 0"),
        ({"weight": None}, "above 0"),
    ],
)
def test_a_faulty_rush_order_is_refused(change, message):
    with pytest.raises(CigarError, match=message):
        with_rush_order(SAW, **RUSH | change)


def test_a_downtime_is_added_by_the_clock_unless_it_is_impossible():
    shop = replace(SAW, unit="hours", fixed_start=np.array([np.nan, 480]))
    down, told = with_downtime(shop, "Saw", datetime(2027, 1, 11, 7), datetime(2027, 1, 12, 7, 30))
    assert down.downtime.tolist() == [[0, 100, 120], [0, 1, 25.5]]
    assert told == "“Saw” is down from Mon 11 Jan 07:00 to Tue 12 Jan 07:30."
    shop = replace(SAW, fixed_start=np.array([0, np.nan]))
    for since, until, message in (
        (9, 9, "later than"),
        (-9, 0, "over before the plan starts"),
        (59, 70, "step '1' of job 'A' is fixed on it from Mon 11 Jan 06:00 to Mon 11 Jan 07:00"),
    ):
        with pytest.raises(CigarError, match=message):
            with_downtime(shop, "Saw", since, until)
    assert len(with_downtime(shop, "Saw", 60, 70)[0].downtime) == 2
