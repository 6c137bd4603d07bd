import json
from dataclasses import dataclass, replace

import numpy as np
import pytest

from cigar_core import plan_memory
from cigar_core.domains import kinds
from cigar_core.domains.jobshop import shop
from cigar_core.domains.kinds import read_problem
from cigar_core.errors import CigarError
from cigar_core.library.memory_file import problem_from_data, problem_to_data
from cigar_core.library.solve_parts import pack_problem, unpack_problem
from cigar_core.planning.fields import Amounts, Names
from cigar_core.planning.solving import Limits, solve
from tests.planning.weeks import shop_table, templates
from tests.tables.samples import INPUTS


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
        ("shop", {"duration": [-1] * 7}),
        ("shop", {"job_names": ["a", "a", "b"]}),
        ("shop", {"step_names": ["a"] * 7}),
        ("plane", {"points": None}),
        ("plane", {"points": [[0, 0, 0]] * 4}),
        ("plane", {"metric": "matrix"}),
        ("plane", {"metric": "XRAY1"}),
        ("plane", {"points": [[0, float("inf")]] * 4}),
        ("matrix", {"matrix": (np.eye(4) - 1).tolist()}),
        ("plane", {"names": ["a", "b", "c", "\ud800"]}),
        ("globe", {"points": [[91, 0]] * 4}),
        ("matrix", {"matrix": [[0, 1], [1, 0]]}),
        ("matrix", {"matrix": [[1] * 4] * 4}),
    ],
)
def test_unsound_data_is_refused(layout, change):
    with pytest.raises(CigarError, match="not valid"):
        problem_from_data(data_of(layout) | change)


@pytest.mark.parametrize(
    ("source", "digest"),
    [
        (INPUTS / "orders-excel.csv", "fbc6a6f38c79"),
        (INPUTS / "revisit-unused.txt", "dda66f0776bb"),
        (INPUTS / "small-coordinates.csv", "8c9ea27eae9a"),
        (INPUTS / "halves.tsp", "36ce55e66105"),
        (INPUTS / "lower-row.tsp", "ac61949ca391"),
        (b",A,B,C\nA,0,1,2\nB,10,0,3\nC,20,30,0", "36dd7ddfbeb3"),
        (b"name,lat,lon\nB,1,2\nA,3,4.5", "594bdb396c52"),
    ],
)
def test_digests_are_those_that_the_first_release_stored(source, digest):
    assert read_problem(source).problem.digest() == digest


@dataclass(frozen=True, eq=False)
class Shop(shop.Shop):
    """The shop as it would be with two more columns."""

    price: Amounts | None = None
    colour: Names | None = None


@pytest.fixture
def extended(monkeypatch):
    """The kind of plan with that shop in place of today's."""
    kind = replace(kinds.kinds()["jobshop"], problem=Shop)
    monkeypatch.setitem(kinds.kinds(), "jobshop", kind)
    return kind


OLD = read_problem(shop_table(0, 2, 2)).problem
NEW = Shop(
    **{name: getattr(OLD, name) for name in OLD.values()},
    price=np.array([5, 7.5]),
    colour=("red", "blue"),
)


def test_a_new_field_counts_in_the_digest_once_it_has_a_value():
    variants = OLD, NEW, replace(NEW, price=NEW.price + 1), replace(NEW, colour=None)
    assert len({variant.digest() for variant in variants}) == 4
    assert Shop(**{name: getattr(OLD, name) for name in OLD.values()}).digest() == OLD.digest()


def test_a_new_field_is_stored_exported_and_checked_on_import(extended, home):
    plan_memory("one").remember(solve(extended, NEW, Limits(evaluations=1)).plan, "week")
    exported = plan_memory("one").export_data()
    plan_memory("two").import_data(exported)
    back = plan_memory("two").plan("week").problem
    assert (back.price.tolist(), back.colour) == ([5, 7.5], ("red", "blue"))
    with pytest.raises(CigarError, match="price"):
        plan_memory("three").import_data(exported.replace(b"7.5", b"-7.5"))


def test_a_problem_stored_before_a_field_was_added_still_opens(extended):
    for back in unpack_problem(pack_problem(OLD)), problem_from_data(problem_to_data(OLD)):
        assert (type(back), back.price, back.digest()) == (Shop, None, OLD.digest())
