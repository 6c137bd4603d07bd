import io
import json
import shutil
import zipfile

import numpy as np
import pandas as pd
import pytest

from cigar_core import Bits, Optimiser, Permutation, Real, Reals, Sequence, Tour, optimise
from cigar_core.engine.run import TRACE
from cigar_core.errors import CigarError, LimitError
from cigar_core.figures import own_problems as figures
from cigar_core.library import own_memory_file
from cigar_core.library.own_memory import OwnMemory, evaluations_csv
from cigar_core.library.own_memory_file import read_own_memory
from cigar_core.library.own_progress import close_margin, evaluations_to_close, progress
from cigar_core.store import Workspace, open_store, operator_workspace, pack, unpack
from tests.library.own_memories import SPACE, bake
from tests.library.test_old_stores import FIXTURES
from tests.store.damage import damage

LINE = np.arange(6.0)
SPACES = [
    Bits(6),
    Reals(6, -LINE - 1, 2),
    Sequence(6, 3),
    Permutation(6),
    Tour(abs(LINE - LINE[:, None])),
    SPACE,
]


def memory(name):
    return OwnMemory(operator_workspace(), name)


def solved(name):
    return memory(name).solved(memory(name).require())


def unfinished(name):
    return memory(name).unfinished_searches(memory(name).require(), progress(solved(name)).stored)


def search(name, space, day):
    def loss(x):
        x = np.array([x["heat"] / 20, x["trays"]]) if isinstance(x, dict) else x
        return float(((np.cumsum(x) - day) ** 2).sum())

    return optimise(loss, space, maximise=False, memory=name, evaluations=30)


def edited(data, change):
    """`change` gets the arrays, with the description as a dictionary under "memory"."""
    arrays = unpack(data)
    arrays["memory"] = json.loads(arrays["memory"].tobytes())
    change(arrays)
    return pack(arrays | {"memory": np.frombuffer(json.dumps(arrays["memory"]).encode(), "u1")})


def draw_everything(name):
    shown = progress(solved(name))
    figures.effort_chart(*shown.effort(0.01), 0.01)
    figures.values_chart(shown.problems, False)
    figures.helpers_chart(shown.problems)
    figures.parameters_map(shown.answers)
    return figures.parameters_chart(shown.answers.iloc[:, :5])


@pytest.mark.parametrize("space", SPACES, ids=lambda space: type(space).__name__)
def test_an_imported_memory_helps_exactly_as_the_original(home, space):
    for day in range(3):
        search("first", space, day)
    assert memory("copy").import_data(data := memory("first").export_data()) == 3
    assert memory("copy").import_data(data) == 0
    assert memory("copy").export_data() == data
    first, copy, fresh = (search(name, space, 2) for name in ("first", "copy", "fresh"))
    assert first.history.equals(copy.history)
    assert first.helped_by == copy.helped_by
    assert not first.history.equals(fresh.history)
    draw_everything("copy")


@pytest.mark.parametrize("space", SPACES, ids=lambda space: type(space).__name__)
def test_no_shape_that_is_accepted_breaks_a_later_search(home, space):
    search("first", space, 0)
    data, rng = memory("first").export_data(), np.random.default_rng(0)
    for trial, scale in enumerate((0, 3, 300, 3e37) * 2):

        def scramble(arrays, scale=scale, kept=trial // 4):
            shape = arrays["problem/1/shape"][kept:]  # the first number may say what the others are
            shape[:] = scale * rng.normal(size=len(shape))

        memory(str(trial)).import_data(edited(data, scramble))
        assert np.isfinite(search(str(trial), space, 1).value)


def test_an_import_goes_after_what_is_there_and_its_helpers_follow(home):
    helpers = [bake("theirs", day).helped_by for day in range(3)]
    assert helpers[1] == [1]
    bake("ours", 9)
    bake("ours", 8, {"heat": Real(50, 70), "=mode": SPACE["=mode"], "fan": Real(0, 1)})
    assert memory("ours").import_data(memory("theirs").export_data()) == 3
    assert [list(p.about.helped_by) for p in solved("ours")[2:]] == [
        [number + 2 for number in numbers] for numbers in helpers
    ]
    answers = progress(solved("ours")).answers
    assert answers["fan"].notna().tolist() == [False, True, False, False, False]
    assert answers["trays"].isna().tolist() == [False, True, False, False, False]
    assert bake("ours", 3).remembered == 5
    draw_everything("ours")


def test_names_and_labels_stay_text_in_charts():
    answers = pd.DataFrame({"<i>": ["%{x}<br>"]})
    strips = figures.parameters_chart(answers).figure
    assert strips.layout.annotations[0].text == "<b>&lt;i&gt;</b>"
    assert (
        list(strips.layout.yaxis.ticktext) == list(strips.data[0].text) == ["%&#123;x}&lt;br&gt;"]
    )
    assert list(figures.parameters_map(answers).figure.layout.yaxis.ticktext) == ["&lt;i&gt;"]


@pytest.mark.parametrize(("space", "maximise"), [(Bits(4), False), (SPACE, True)])
def test_another_kind_or_direction_is_refused(home, space, maximise):
    bake("theirs", 0)
    optimise(len, space, maximise=maximise, memory="ours", evaluations=10)
    with pytest.raises(CigarError, match="Choose another name"):
        memory("ours").import_data(memory("theirs").export_data())
    assert len(solved("ours")) == 1


def test_searches_that_failed_are_shown_and_travel_with_the_memory(home):
    bake("oven", 0, fail_after=7)
    bake("oven", 0, fail_after=4)
    assert [(len(s.history.values), s.resumable) for s in unfinished("oven")] == [
        (4, True),
        (7, False),
    ]
    for _ in range(2):
        assert memory("copy").import_data(memory("oven").export_data()) == 0
    assert [evaluations_csv(*s[:2]) for s in unfinished("copy")] == [
        evaluations_csv(*s[:2]) for s in unfinished("oven")
    ]
    bake("oven", 0, resume=True)
    assert memory("copy").import_data(memory("oven").export_data()) == 1
    assert [len(s.history.values) for s in unfinished("copy")] == [7]
    folder = operator_workspace().folder(memory("oven").require().id)
    memory("oven").delete()
    assert not (memory("oven").record())
    assert not (folder.exists())


def test_a_problem_that_was_resumed_replaces_its_earlier_copy(home):
    with Optimiser(SPACE, maximise=False, memory="oven", evaluations=20) as optimiser:
        for value in (3, 2, 1):
            optimiser.tell(optimiser.ask()[0], value)
    memory("copy").import_data(early := memory("oven").export_data())
    assert not unfinished("oven")
    bake("oven", 0, resume=True)
    for data in (memory("oven").export_data(), early):
        assert memory("copy").import_data(data) == 0
        assert [problem.run.evaluations for problem in solved("copy")] == [20]


def test_what_is_damaged_is_left_out_of_an_export(home):
    helpers = [bake("oven", day).helped_by for day in range(4)]
    record = memory("oven").require()
    damage(home, f"part/{record.id}/run/0")
    damage(home, f"part/{record.id}/history/1")
    assert "2 parts" in memory("oven").warning(record)
    assert memory("copy").import_data(memory("oven").export_data()) == 3
    assert [list(p.about.helped_by) for p in solved("copy")] == [
        [number - 1 for number in numbers if number > 1] for numbers in helpers[1:]
    ]


def test_the_first_release_s_memory_has_helpers_and_can_be_moved(home):
    shutil.copytree(FIXTURES / "format-1", home)
    old = solved("mine")
    case_base = memory("mine").load(Reals(old[0].about.space.length, -9, 9), False).case_base
    for problem in old:
        kin = problem.run.injections[problem.run.injections["share"] > 0]
        assert set(problem.about.helped_by) == set(case_base.sources(kin["case"]) + 1)
    assert any(problem.about.helped_by for problem in old)
    for name, new in (("copy", len(old)), ("mine", 0)):
        assert memory(name).import_data(memory("mine").export_data()) == new
    assert [p.about for p in solved("copy")] == [p.about for p in old]
    draw_everything("copy")


def about(arrays):
    return arrays["memory"]["problems"][1]["about"]


def replaced(name, change):
    return lambda arrays: arrays.update({name: change(arrays[name])})


EDITS = [
    (replaced("problem/2/genomes", lambda g: g + 1), "Problem 2.*within its space"),
    (replaced("problem/2/genomes", lambda g: g * np.nan), "within its space"),
    (replaced("problem/2/genomes", lambda g: g[:, :2]), "3 genes"),
    (replaced("problem/2/genomes", lambda g: g[1:]), "each with a genome"),
    (replaced("problem/2/genomes", lambda g: g.astype("f4")), "float64"),
    (replaced("problem/2/points", lambda g: g - 1), "points must lie"),
    (replaced("problem/2/values", lambda v: v + 1), "contradict"),
    (replaced("problem/2/trace", lambda t: t[:0]), "trace must"),
    (replaced("problem/2/cases", lambda c: c["value"]), "cases has another type"),
    (replaced("problem/2/shape", lambda s: s * np.nan), "finite"),
    (replaced("abandoned/1/values", lambda v: v[:1]), "Abandoned search 1.*each point"),
    (lambda a: a.pop("problem/2/signature"), "arrays must be"),
    (lambda a: a["memory"]["problems"].pop(), "none of its searches"),
    (lambda a: a["memory"].update(version=2), "newer CIGAR"),
    (lambda a: about(a).update(helped_by=[3]), "helped_by"),
    (lambda a: about(a).update(answer=[2, 2, 2]), "answer must lie"),
    (lambda a: about(a).update(answer=[]), "answer must have"),
    (lambda a: about(a).update(began=1e300), "not a date"),
    (lambda a: about(a).update(id="../x"), "its id"),
    (lambda a: about(a).update(id=a["memory"]["problems"][0]["about"]["id"]), "one id"),
    (lambda a: about(a).pop("id"), "lacks id"),
    (lambda a: about(a).update(ended="soon"), "description.*ended"),
    (lambda a: about(a)["space"].update(kind="Bits"), "cannot have names"),
    (lambda a: about(a)["space"].update(kind="Reals", named=[], high=1), "differ in their kind"),
    (lambda a: about(a)["space"]["named"].pop(), "one name"),
    (lambda a: about(a)["space"]["named"][0][1].update(low=200), "low must be below"),
    (lambda a: about(a)["space"]["named"][1][1].update(low=np.inf), "not finite"),
    (lambda a: about(a)["space"]["named"][2][1].update(options=[]), "one or more"),
]


@pytest.fixture
def exported(home):
    bake("oven", 0, fail_after=3)
    bake("oven", 0)
    bake("oven", 1)
    return memory("oven").export_data()


def test_an_edited_file_gets_one_error_with_the_cause_and_changes_nothing(exported):
    before = open_store().all_records()
    for change, cause in EDITS:
        with pytest.raises(CigarError, match=cause):
            memory("copy").import_data(edited(exported, change))
    assert open_store().all_records() == before


def test_damaged_bytes_are_refused_or_do_not_matter(exported):
    rng, refused = np.random.default_rng(0), 0
    for trial in range(100):
        data = bytearray(exported)
        data[place := rng.integers(len(data))] ^= 1 << rng.integers(8)
        try:
            memory(str(trial)).import_data(bytes(data if trial % 5 else data[:place]))
        except CigarError:
            refused += 1
            assert not memory(str(trial)).record()
        else:
            assert memory(str(trial)).export_data() == exported
    assert refused > 50


def test_limits_and_owners(exported, new_visitor, monkeypatch):
    visitor = new_visitor()
    assert not OwnMemory.records(visitor)
    with pytest.raises(LimitError, match="read-only"):
        OwnMemory(Workspace(open_store(), visitor.owner, read_only=True), "a").import_data(exported)
    assert OwnMemory(visitor, "mine").import_data(exported) == 2
    assert not memory("mine").record()
    size = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(exported)).infolist())
    assert len(read_own_memory(exported, size).problems) == 2
    with pytest.raises(LimitError, match="at most"):
        read_own_memory(exported, size - 1)
    monkeypatch.setattr(own_memory_file, "MAX_SEARCHES", 2)
    for move in (memory("oven").export_data, lambda: read_own_memory(exported)):
        with pytest.raises(LimitError, match="at most 2 searches"):
            move()


@pytest.mark.parametrize(("sign", "level"), [(1, 0), (-1, 0), (1, 5000)])
def test_evaluations_needed_depend_on_neither_direction_nor_level(sign, level):
    def trace(*steps):
        return np.array([(count, sign * value + level) for count, value in steps], TRACE)

    first = trace((1, np.inf), (2, 210), (5, 13), (9, 11), (30, 10))
    assert (margin := close_margin(first, 0.01)) == pytest.approx(2)
    assert evaluations_to_close(first, margin) == 9
    assert evaluations_to_close(trace((1, 41), (20, 40)), margin) == 1
    assert evaluations_to_close(trace((1, 41), (3, -np.inf)), margin) == 3


def test_the_map_of_parameters_scales_each_and_leaves_gaps():
    answers = pd.DataFrame({"a": [10, 30, 15], "b": ["y", None, "x"], "c": [7, 7, np.nan]})
    expected = [[0, 1, 0.5], [1, np.nan, 0.5], [0.25, 0, np.nan]]
    np.testing.assert_array_equal(figures.places_in_range(answers), expected)
    chart = figures.parameters_map(pd.DataFrame(np.eye(1000)))
    assert chart.figure.data[0].z.shape == (200, 200)
    assert "200 of 1,000 problems" in chart.caption
