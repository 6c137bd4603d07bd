"""The playground's rounds, the domains' editors, and what is said of memory's part."""

import numpy as np
import pytest

from cigar_core.domains import BUILT_IN
from cigar_core.errors import LimitError, SettingsError
from cigar_core.experiment import playground as module
from cigar_core.experiment.playground import MAX_MOVES, MAX_ROUNDS, Playground, playable
from cigar_core.figures.playground import playground_view
from cigar_core.figures.race import as_json


def random_move(playground, rng):
    board = playground.editor.board(playground.problem)
    edits = {"drag": board.drag, "click": board.click_handle, "ground": board.click_ground}
    if rng.random() < 0.3:
        return str(rng.choice(["similar", "unrelated", "forget"]))
    action = rng.choice([action for action, offered in edits.items() if offered])
    handle, x, y = rng.integers([len(board.handles), 1001, board.sketch.height + 1])
    return f"{action}-{handle}-{x}-{y}"


def after(name, *moves, seed=0):
    return Playground.of(name, seed).played(moves)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", BUILT_IN)
def test_any_play_gives_fair_real_races_that_a_link_repeats(name, seed):
    playground, rng = after(name, seed=seed), np.random.default_rng(seed)
    for _ in range(15):
        playground = playground.played([*playground.moves, random_move(playground, rng)])
        problem, plain, cigar, _ = playground.rounds[-1]
        assert plain.evaluations == cigar.evaluations == playground.settings.budget
        assert problem.encoding.holds(playground.case_base().genomes)
        assert playground.domain.is_sound(problem)
        for run in (plain, cigar):
            assert problem.evaluate(run.best_genome[None])[0] == run.best
        view = playground_view(playground)
        gain = (cigar.best - plain.best) * (1 if problem.maximise else -1)
        assert view["memory"][-1]["result"] == {1: "won", 0: "drew", -1: "lost"}[np.sign(gain)]
        helped = any(tile.get("part") == "helped" for tile in view["memory"])
        related = playground.moves[-1] != "unrelated"
        assert helped == (related and gain > 0 and cigar.injections["share"].sum() >= 0.5)
        assert helped == view["comment"].startswith("Memory helped")
        assert gain > 0 or "luck" not in view["comment"]
        assert "part" not in view["memory"][-1]
    assert as_json(playground_view(after(name, *playground.moves, seed=seed))) == as_json(view)
    assert len(as_json(view)) < 80_000


def test_forgetting_keeps_the_problem_and_makes_the_searches_the_same():
    before = after("tsp", "similar", "ground-0-5-5")
    [only] = before.played([*before.moves, "forget"]).rounds
    assert np.array_equal(only.problem.points, before.problem.points)
    assert np.array_equal(only.plain.genomes, only.cigar.genomes)
    assert len(before.played(["similar"]).rounds) == 2, "going back undoes a move"


def test_memory_is_credited_after_a_small_change_and_never_after_an_unrelated_one():
    def credited(last):
        views = (playground_view(after("tsp", "drag-0-500-500", last, seed=s)) for s in range(20))
        return sum(view["comment"].startswith("Memory helped") for view in views)

    assert credited("similar") >= 10
    lucky = playground_view(after("tsp", *["similar"] * 3, "unrelated", seed=28))
    assert lucky["comment"].endswith("unrelated, so that was luck.")


def test_cities_are_moved_added_and_removed_in_the_problem_and_in_memory():
    start = after("tsp")
    points, tour = start.problem.points, start.remembered[0][-1].tolist()
    assert after("tsp", "drag-3-100-200").problem.points[3].tolist() == [100, 800]
    fewer = after("tsp", "click-3-0-0")
    kept = [city for city in tour if city != 3]
    assert np.array_equal(fewer.problem.points[fewer.remembered[0][-1]], points[kept])
    _, x, y = start.editor.board(start.problem).handles[7]
    more = after("tsp", f"ground-0-{x:.0f}-{y:.0f}")
    tour.insert(tour.index(7) + 1, 30)
    assert more.remembered[0][-1].tolist() == tour
    with pytest.raises(SettingsError, match="5 to 40 cities"):
        after("tsp", *["click-0-0-0"] * 26)
    assert len(after("tsp", *["click-0-0-0"] * 25, "unrelated").problem.points) == 5


def test_each_other_editor_changes_only_what_was_touched():
    def change(name, field, move):
        playground = after(name)
        handles = playground.editor.board(playground.problem).handles
        edited = playground.played([move(handles)]).problem
        return getattr(edited, field).astype(float) - getattr(playground.problem, field)

    assert np.flatnonzero(change("circuits", "table", lambda _: "click-9-0-0")).tolist() == [9]
    longer = change("jobshop", "durations", lambda at: f"drag-6-{at[6].x + 50:.0f}-0")
    assert np.argwhere(longer).tolist() == np.argwhere(longer > 0).tolist() == [[1, 1]]
    swapped = change("allocation", "risk", lambda at: f"drag-0-0-{at[2].y:.0f}")
    assert np.argwhere(swapped < 0).tolist() == [[0, 2], [2, 0]]
    assert np.flatnonzero(change("functions", "optimum", lambda _: "drag-0-750-0")).tolist() == [
        0,
        1,
    ]
    assert after("functions", "drag-0-750-0").problem.optimum[:2].tolist() == [2.56, 5.12]


@pytest.mark.parametrize(
    "move",
    ["", "drag", "drag-64-1-1", "click-64-1-1", "click-0-1001-1", "ground-0-1-1", "click-٣-1-1"],
)
def test_a_move_that_the_board_does_not_offer_is_refused(move):
    with pytest.raises(SettingsError, match="Change 2 does not fit"):
        after("circuits", "similar", move)


def test_a_link_buys_bounded_work(monkeypatch):
    runs, search = [], module.search_with
    monkeypatch.setattr(module, "search_with", lambda *a, **k: runs.append(1) or search(*a, **k))
    full = ["similar"] * (MAX_ROUNDS - 1)
    for moves, most, reason in (
        ([*full, "similar"], np.inf, "Memory is full"),
        (["forget"] * (MAX_MOVES + 1), np.inf, "Start again"),
        ([], 0, "more work than a visitor"),
    ):
        with pytest.raises(LimitError, match=reason):
            Playground.of("circuits", 0).played(moves, most)
    assert not runs
    longest = after("circuits", *["similar"] * (MAX_MOVES - MAX_ROUNDS), "forget", *full)
    assert len(runs) == 2 * len(longest.rounds) == 2 * MAX_ROUNDS
    assert list(playable()) == list(BUILT_IN)
    with pytest.raises(SettingsError, match="no such kind"):
        Playground.of("os:system", 0)
