"""Named parameters, ask and tell, constraints, workers and the result."""

import gc
import math
import os
import subprocess
import sys
import threading
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

from cigar_core import (
    Bits,
    Choice,
    CigarError,
    FitnessError,
    Integer,
    Optimiser,
    Permutation,
    Real,
    Reals,
    Sequence,
    SettingsError,
    optimise,
)
from cigar_core.settings.methods import METHODS
from tests.api.spaces import SPACE, Recorded, loss

pytestmark = pytest.mark.usefixtures("home")


def distance(genome):
    return float(((genome - np.sqrt(np.arange(len(genome)))) ** 2).sum())


EVERY_KIND = pytest.mark.parametrize(
    ("space", "function"),
    [
        (SPACE, loss),
        (Reals(3, [-1, 0, 1], [1, 5, 100]), distance),
        (Bits(12), distance),
        (Sequence(5, 4), distance),
        (Permutation(7), distance),
    ],
    ids=["named", "reals", "bits", "sequence", "order"],
)


def test_named_parameters_arrive_as_python_values_and_the_optimum_is_found():
    recorded = Recorded(loss)
    best = optimise(recorded, SPACE, maximise=False, evaluations=50)
    assert best.parameters == {"rate": pytest.approx(0.01, rel=0.1), "layers": 5, "kind": "b"}
    assert {tuple(map(type, point.values())) for point in recorded.points} == {(float, int, str)}
    assert all(1e-4 <= p["rate"] <= 1 and 1 <= p["layers"] <= 8 for p in recorded.points)
    assert best.genome.tolist() == list(best.parameters.values())


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"cigar-problem"}))
def test_every_method_takes_named_parameters(method):
    for remembered in range(2):
        best = optimise(loss, SPACE, maximise=False, evaluations=30, method=method, memory="m")
        assert (best.value, best.remembered) == (loss(best.parameters), remembered)


def test_options_may_be_any_objects():
    options = [None, (1, 2), [3], math.sin, lambda: 0, lambda: 1, np.arange(3)]
    space = {"option": Choice(options), "fixed": Integer(4, 4)}
    for wanted in options:
        best = optimise(lambda p, w=wanted: p["option"] is w, space, maximise=True, memory="any")
        assert best.parameters["option"] is wanted


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Real(1, 1), "low must be below high"),
        (lambda: Real(0, math.inf), "both finite"),
        (lambda: Real(0, 1, log=True), "low must be above 0"),
        (lambda: Integer(3, 2), "low must not be above high"),
        (lambda: Integer(0, 2.5), "high must be a whole number"),
        (lambda: Choice([]), "one or more"),
        (lambda: Choice("ab"), "one or more"),
        (lambda: Reals(3, [0, 0], 1), "one for each of the 3 genes; got 2"),
        (lambda: Reals(2, [0, 1], [1, 1]), "low must be below high"),
        (lambda: Optimiser({}, maximise=True), "number of parameters"),
        (lambda: Optimiser({"x": (0, 1)}, maximise=True), r"Real\(low, high\).*'x': \(0, 1\)"),
        (lambda: Optimiser(SPACE, maximise=True, resume=True), "needs the memory"),
        (lambda: Optimiser(SPACE, maximise=True).ask(0), "at least 1"),
        (lambda: optimise(loss, SPACE, maximise=True, workers=0), "workers must be from 1"),
        (lambda: optimise(loss, SPACE, maximise=True, vectorised=True), "not a dictionary"),
    ],
)
def test_a_wrong_space_or_argument_is_refused(make, message):
    with pytest.raises(SettingsError, match=message):
        make()


@EVERY_KIND
@pytest.mark.parametrize("method", ["adaptive", "cigar"])
def test_the_budget_goes_on_new_points_but_for_one_look_for_noise(space, function, method):
    recorded = Recorded(function)
    best = optimise(recorded, space, maximise=False, evaluations=70, method=method)
    assert best.evaluations == len(recorded.points) == 70
    has_real_genes = isinstance(space, dict | Reals)
    assert len(set(recorded.keys)) == (70 if has_real_genes else 69)


def test_a_small_space_ends_the_search_early():
    recorded = Recorded(lambda p: p["a"] * 10 + p["b"])
    best = optimise(recorded, {"a": Integer(1, 4), "b": Choice([1, 2, 3])}, maximise=True)
    assert (best.value, best.ended, best.evaluations) == (43, "exhausted", 13)
    assert len(Counter(recorded.keys)) == 12


@pytest.mark.parametrize("sign", [1, -1])
def test_a_target_ends_the_search_at_once(sign):
    recorded = Recorded(lambda p: sign * loss(p))
    best = optimise(recorded, SPACE, maximise=sign < 0, target=sign * 0.01)
    assert (best.ended, best.evaluations_to_best) == ("target", len(recorded.points))
    assert sign * best.value <= 0.01 < min(map(loss, recorded.points[:-1]))


@EVERY_KIND
def test_trials_may_be_told_in_any_order(space, function):
    def search(order):
        with Optimiser(space, maximise=False, evaluations=80) as optimiser:
            while not optimiser.done:
                trials = optimiser.ask(4)
                assert 1 <= len(trials) <= 4
                for trial in trials[::order]:
                    optimiser.tell(trial, function(trial.parameters))
        return optimiser.best.history

    assert search(1).equals(history := search(-1))
    assert len(history) == 80


@EVERY_KIND
@pytest.mark.parametrize("seed", range(2))
def test_asks_and_tells_may_be_mixed_at_will(space, function, seed):
    rng, out, told = np.random.default_rng(seed), [], []
    search = Optimiser(space, maximise=False, evaluations=40, memory="lab")
    while not search.done:
        out += search.ask(rng.integers(1, 4))
        told.append(function((trial := out.pop(rng.integers(len(out)))).parameters))
        search.tell(trial, told[-1])
        assert search.best.value == min(told)
    assert (out, len(told), search.ask()) == ([], 40, [])
    assert Optimiser(space, maximise=False, memory="lab").ask()


def test_a_wrong_tell_is_refused_and_changes_nothing():
    search, other = (Optimiser(SPACE, maximise=False) for _ in range(2))
    with pytest.raises(CigarError, match="Nothing has been evaluated"):
        search.best  # noqa: B018
    first, second = search.ask(2)
    with pytest.raises(SettingsError, match="one that this search gave"):
        search.tell(other.ask()[0], 1)
    with pytest.raises(FitnessError, match=r"\(1, 2\) has 2. CIGAR has a single goal"):
        search.tell(first, (1, 2))
    with pytest.raises(FitnessError, match="got None"):
        search.tell(first, None)
    search.tell(first, (3,))
    with pytest.raises(CigarError, match="Trial 0 has been told already"):
        search.tell(first, 1)
    search.close()
    with pytest.raises(CigarError, match="closed before trial 1"):
        search.tell(second, 1)
    assert (search.best.value, search.best.evaluations, search.best.ended) == (3, 1, "stopped")


def test_trials_that_are_out_when_the_target_is_reached_still_count():
    with Optimiser(SPACE, maximise=False, target=1, memory="m") as search:
        while not search.done:
            for trial in (trials := search.ask(4)):
                search.tell(trial, loss(trial.parameters))
    assert search.best.history["value"].tolist()[-4:] == [loss(t.parameters) for t in trials]
    assert (search.best.ended, search.best.value <= 1) == ("target", True)


def test_a_target_that_is_met_at_first_costs_only_the_check_for_noise():
    best = optimise(loss, SPACE, maximise=False, target=100, method="ga")
    assert (best.evaluations, best.ended) == (2, "target")


def test_a_forgotten_optimiser_leaves_no_thread():
    before = set(threading.enumerate())
    Optimiser(SPACE, maximise=False, memory="m").ask()
    gc.collect()
    for thread in set(threading.enumerate()) - before:
        thread.join(60)
        assert not thread.is_alive()


def test_a_tuple_of_one_is_a_fitness_and_one_of_two_is_not():
    assert optimise(lambda bits: (sum(bits),), Bits(5), maximise=True).value == 5
    with pytest.raises(FitnessError, match=r"single goal.* on the parameters \{'rate'"):
        optimise(lambda p: (1, 2), SPACE, maximise=True)


@pytest.mark.parametrize(
    ("space", "function", "constraints", "optimum"),
    [
        (SPACE, loss, [lambda p: p["layers"] - 3, lambda p: 0.1 - p["rate"]], 2),
        (Reals(3, -2, 2), lambda x: ((x - 1) ** 2).sum(), [lambda x: x.sum() - 1], 4 / 3),
        (Reals(6, -9, 9), sum, [lambda x: (x - 2) @ (x - 2) - 0.06], 12 - 0.6),
        (Bits(30), lambda x: -x @ np.arange(30), [lambda x: x.sum() - 2], -57),
        (Permutation(8), lambda x: -x @ np.arange(8), [lambda x: 7 - x[0]], -112),
    ],
)
@pytest.mark.parametrize("workers", [1, 3])
def test_only_allowed_points_are_evaluated(space, function, constraints, optimum, workers):
    recorded, calls = Recorded(function), 80 if space is SPACE else 600
    best = optimise(
        recorded, space, maximise=False, constraints=constraints, evaluations=calls, workers=workers
    )
    assert max(g(point) for g in constraints for point in recorded.points) <= 0
    assert best.value == pytest.approx(optimum, rel=0.02)


@pytest.mark.parametrize(
    ("constraint", "message"),
    [
        (lambda p: 9 - p["layers"], r"No allowed point.*'layers': 8.* gives 1\."),
        (lambda p: p["layers"] <= 3, "not True or False"),
        (lambda p: p["depth"], r"KeyError\('depth'\) on the parameters"),
    ],
)
def test_constraints_that_cannot_be_met_or_used_are_refused(constraint, message):
    with pytest.raises(CigarError, match=message):
        optimise(pytest.fail, SPACE, maximise=False, constraints=[constraint])


@EVERY_KIND
def test_workers_are_all_kept_busy_and_give_the_same_result_each_time(space, function):
    together = threading.Barrier(4)

    def in_fours(point):
        together.wait(60)
        return function(point)

    one, other = (
        optimise(each, space, maximise=False, evaluations=40, workers=4, seed=3)
        for each in (in_fours, function)
    )
    assert one.history.equals(other.history)
    assert one.evaluations == 40


def test_processes_give_what_threads_give():
    options = {"maximise": False, "evaluations": 20}
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        found = optimise(math.fsum, Reals(3, 0, 1), workers=pool, **options)
        with pytest.raises(FitnessError, match=r"(?i)pickle|local object"):
            optimise(lambda x: 0, Reals(3, 0, 1), workers=pool, **options)
    assert found.history.equals(optimise(math.fsum, Reals(3, 0, 1), workers=2, **options).history)


def test_the_result_has_its_history_a_chart_and_a_summary():
    recorded = Recorded(lambda p: np.nan if p["value"] == 2 else p["x"] + p["value"])
    space = {"x": Real(0, 1), "value": Integer(1, 3)}
    best = optimise(recorded, space, maximise=True, evaluations=20)
    history = best.history
    assert list(history) == ["x", "value (parameter)", "value", "best"]
    assert history.iloc[:, :2].to_numpy().tolist() == [[*p.values()] for p in recorded.points]
    assert history.loc[best.evaluations_to_best, "value"] == history["best"].iloc[-1] == 4
    dots, line = best.chart().figure.data
    assert (len(dots.y), line.x[-1], line.y[-1]) == (20 - best.unusable, 20, 4)
    assert str(best).splitlines()[:3] == [
        f"Best value 4, at evaluation {best.evaluations_to_best} of 20.",
        "  x = 1",
        "  value = 3",
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_only_a_terminal_gets_a_progress_bar():
    call = "from cigar_core import *; optimise(sum, Bits(9), maximise=True, evaluations=20)"
    command = [sys.executable, "-c", call]
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""
    ours, theirs = os.openpty()
    subprocess.run(command, stderr=theirs, env=os.environ | {"TERM": "xterm"}, check=True)
    assert b"20/20" in os.read(ours, 100_000)
    os.close(ours)
    os.close(theirs)
