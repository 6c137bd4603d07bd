import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cigar_core import CigarError, SettingsError, plan_memory, solve_file
from cigar_core.library.memory_file import SavedPlan, read_memory, write_memory
from cigar_core.library.plan_memory import PlanMemory
from cigar_core.planning.likeness import MOST_RECALLED
from cigar_core.store import Workspace, open_store
from tests.planning.weeks import matrix_table, next_week, plan, problem, shop_table, stops_table
from tests.store.damage import damage


@pytest.fixture
def memory(home):
    return plan_memory("Plant")


@pytest.fixture(scope="module")
def exported():
    tables = shop_table(0, 2, 2), stops_table(0, 4), matrix_table(stops_table(0, 3))
    return write_memory(SavedPlan(f"week {at}", at, plan(table)) for at, table in enumerate(tables))


def titles(found):
    return [one.title for one in found]


def test_the_same_problem_is_stored_once_with_its_best_plan(memory):
    table = shop_table(0, 10, 10)
    poor, good = plan(table), plan(table, 20_000)
    assert good.objective < poor.objective
    for each in (poor, good, poor):
        memory.remember(each, "week")
    assert [entry.objective for entry in memory.entries()] == [good.objective]
    assert memory.plan("week").table().equals(good.table())
    reordered = table.sort_values("job", ascending=False, kind="stable")
    assert solve_file(reordered, evaluations=1, memory="plant").objective <= good.objective
    assert len(memory.entries()) == 1


def test_recall_finds_the_related_among_shops_and_tours(memory):
    for seed in range(6):
        memory.remember(plan(shop_table(seed)), f"shop {seed}")
        memory.remember(plan(stops_table(seed)), f"tour {seed}")
    assert titles(memory.recall(problem(next_week(shop_table(2), 0)))) == ["shop 2"]
    assert titles(memory.recall(problem(next_week(stops_table(4), 0)))) == ["tour 4"]
    assert memory.recall(problem(shop_table(99))) == []


def test_the_latest_related_week_is_recalled_even_if_others_are_more_alike(memory):
    base = distant = stops_table(0)
    for week in range(MOST_RECALLED + 2):
        memory.remember(plan(next_week(base, week)), "close")
        distant = next_week(distant, week)
    memory.remember(plan(distant), "latest")
    assert titles(memory.recall(problem(base))) == ["close"] * MOST_RECALLED + ["latest"]
    with pytest.raises(CigarError, match="Give an id"):
        memory.remove("close")


def test_a_removed_problem_leaves_nothing_behind(memory, workspace):
    memory.remember(plan(shop_table(0)), "week")
    memory.remove(memory.entries()[0].id)
    assert memory.entries() == memory.recall(problem(shop_table(0))) == []
    assert set(workspace.parts(memory.require().id).values()) == {b"", b"[]"}
    with pytest.raises(CigarError, match="holds no problem"):
        memory.remove("week")


def damaged(memory, home, key):
    """Fills the memory with two unrelated shops, and damages a value of the first."""
    for seed, title in enumerate(("hurt", "sound")):
        memory.remember(plan(shop_table(seed)), title)
    damage(home, key.format(memory=memory.require().id, problem=memory.entries()[1].id))


@pytest.mark.parametrize("part", ["index", "sketch/{problem}"])
def test_a_damaged_index_or_sketch_costs_nothing(memory, home, part):
    damaged(memory, home, "part/{memory}/" + part)
    assert titles(memory.recall(problem(next_week(shop_table(0), 0)))) == ["hurt"]
    assert titles(memory.entries()) == ["sound", "hurt"]
    assert titles(read_memory(memory.export_data())) == ["hurt", "sound"]
    assert memory.warning() == ""
    memory.remove("hurt")
    assert titles(memory.entries()) == ["sound"]


@pytest.mark.parametrize("part", ["problem", "plan"])
def test_a_damaged_problem_is_named_and_left_out(memory, home, part):
    damaged(memory, home, f"part/{{memory}}/{part}/{{problem}}")
    assert memory.recall(problem(next_week(shop_table(0), 0))) == []
    assert titles(memory.recall(problem(next_week(shop_table(1), 0)))) == ["sound"]
    assert "left out: 'hurt'." in memory.warning()
    with pytest.warns(UserWarning, match="'hurt'"):
        assert titles(read_memory(memory.export_data())) == ["sound"]
    with pytest.raises(CigarError, match="plan of 'hurt' is damaged"):
        memory.plan("hurt")
    memory.remove("hurt")
    assert memory.warning() == ""


def test_solving_a_damaged_problem_again_replaces_it(memory, home):
    damaged(memory, home, "part/{memory}/plan/{problem}")
    solved = solve_file(shop_table(0), evaluations=1, memory="Plant", title="again")
    assert memory.plan("again").objective == solved.objective
    assert memory.warning() == ""


def test_a_memory_whose_record_is_damaged_is_not_missed_in_silence(memory, home):
    damaged(memory, home, "record/{memory}")
    with pytest.raises(CigarError, match="damaged, and may be the memory 'Plant'"):
        memory.export_data()


@pytest.mark.parametrize("method", ["plan", "remove", "recall", "import_data"])
def test_an_argument_of_the_wrong_type_is_named(memory, method):
    with pytest.raises(SettingsError, match=r"(problem|data) must be"):
        getattr(memory, method)(3)


def test_memories_are_private(memory):
    memory.remember(plan(shop_table(0)), "week")
    assert PlanMemory(Workspace(open_store(), "someone else"), "Plant").entries() == []


def test_export_and_import_lose_nothing_and_add_no_duplicates(memory, exported):
    assert memory.import_data(exported) == 3
    assert memory.import_data(exported) == 0
    assert titles(memory.entries()) == ["week 2", "week 1", "week 0"]
    assert json.loads(memory.export_data()) == json.loads(exported)


@pytest.mark.parametrize(
    ("position", "field", "value", "cause"),
    [
        (0, "plan", [0, 0, 0, 0], "Problem 1.*before its previous step"),
        (1, "plan", [0, 1, 2, 9], "Problem 2.*exactly once"),
        (1, "plan", [0.5, 1, 2, 3], "exactly once"),
        (2, "objective", 1, "Problem 3.*as claimed"),
        (2, "problem", {"kind": "code"}, "not valid"),
        (2, "saved", 1e300, "not a memory"),
    ],
)
def test_a_flawed_file_imports_nothing(memory, exported, position, field, value, cause):
    data = json.loads(exported)
    data["problems"][position][field] = value
    with pytest.raises(CigarError, match=cause):
        memory.import_data(json.dumps(data).encode())
    assert memory.entries() == []


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(
    st.floats(0, 1),
    st.integers(0, 4),
    st.sampled_from(
        [b"", b"-", b"9" * 30, b"e999", b"null", b"[" * 5000, b"\\ud800", b"\xff", b"1"]
    ),
)
def test_damaged_files_are_refused_or_valid(exported, place, cut, inserted):
    at = int(place * len(exported))
    with suppress(CigarError):
        for saved in read_memory(exported[:at] + inserted + exported[at + cut :]):
            saved.plan.check(saved.plan.objective)
