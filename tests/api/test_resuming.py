"""A search of `optimise` that is interrupted, fails or is killed."""

import os
import pickle
import signal
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from cigar_core import (
    Bits,
    CigarError,
    FitnessError,
    Optimiser,
    Real,
    Reals,
    SettingsError,
    list_case_bases,
    optimise,
)
from cigar_core.library.case_bases import NamedCaseBase
from tests.api.spaces import SPACE, Recorded, loss

pytestmark = pytest.mark.usefixtures("home")
DAILY = {"maximise": False, "memory": "daily", "evaluations": 40}


def fail_after(calls, space=SPACE, function=loss, **options):
    recorded = Recorded(function, ZeroDivisionError("too far"), calls)
    with pytest.raises(FitnessError, match="too far") as raised:
        optimise(recorded, space, **DAILY | options)
    return recorded, raised.value


def test_ctrl_c_returns_the_best_so_far_which_is_remembered_and_can_be_resumed():
    recorded = Recorded(loss, KeyboardInterrupt, 15)
    early = optimise(recorded, SPACE, **DAILY)
    assert (early.evaluations, early.ended) == (15, "stopped")
    assert early.value == min(map(loss, recorded.points))
    assert list_case_bases() == {"daily": 1}
    whole = optimise(recorded, SPACE, resume=True, **DAILY)
    assert whole.history[:15].equals(early.history)
    assert len(set(recorded.keys)) == len(recorded.keys) == whole.evaluations == 40
    assert (list_case_bases(), whole.remembered, whole.helped_by) == ({"daily": 1}, 0, [])


def test_ctrl_c_before_any_value_is_not_swallowed():
    with pytest.raises(KeyboardInterrupt):
        optimise(Recorded(loss, KeyboardInterrupt, 0), SPACE, **DAILY)


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_does_not_wait_for_workers():
    program = """
import signal, threading
from cigar_core import Reals, optimise
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
calls = iter(range(999))
def slow(x):
    if next(calls) >= 12:
        print("waiting", flush=True)
        threading.Event().wait()
    return x @ x
best = optimise(slow, Reals(3, -1, 1), maximise=False, workers=4, evaluations=99)
print(best.ended, best.evaluations >= 8, flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        last = next(line for line in child.stdout if b"True" in line or b"False" in line)
        child.kill()
    assert b"stopped True" in last


@pytest.mark.parametrize(
    ("space", "function", "options"),
    [
        (SPACE, loss, {}),
        (SPACE, loss, {"method": "cigar"}),
        (Reals(3, -1, 1), lambda x: x @ x, {}),
        (Reals(3, -1, 1), lambda x: x @ x, {"workers": 3}),
    ],
)
def test_after_an_exception_nothing_is_evaluated_again(space, function, options):
    recorded, error = fail_after(13, space, function, **options)
    assert error.best.evaluations == len(recorded.points) >= 13
    assert list_case_bases() == {}
    best = optimise(recorded, space, resume=True, **DAILY | options | {"evaluations": 50})
    assert len(set(recorded.keys)) == len(recorded.keys) == best.evaluations == 50
    assert best.value == min(map(function, recorded.points))


def test_a_resumed_search_with_no_budget_left_only_remembers():
    _, error = fail_after(20)
    best = optimise(pytest.fail, SPACE, resume=True, **DAILY | {"evaluations": 20})
    assert (best.parameters, list_case_bases()) == (error.best.parameters, {"daily": 1})


def test_a_new_search_takes_no_old_value_and_keeps_the_old_calls(workspace):
    fail_after(13)
    best = optimise(lambda p: loss(p) + 100, SPACE, **DAILY)
    assert best.history["value"].min() >= 100
    memory = NamedCaseBase(workspace, "daily")
    [(_, history)] = memory.abandoned(memory.record())
    assert len(history.values) == 13
    assert optimise(lambda p: loss(p) + 200, SPACE, resume=True, **DAILY).value >= 200


def test_a_search_is_not_resumed_with_other_parameters_nor_while_it_runs():
    fail_after(13)
    with pytest.raises(SettingsError, match="had other parameters"):
        optimise(loss, SPACE | {"rate": Real(0.1, 1)}, resume=True, **DAILY)
    with Optimiser(SPACE, resume=True, **DAILY) as running:
        assert running.best.evaluations == 13
        with pytest.raises(SettingsError, match="still running"):
            Optimiser(SPACE, resume=True, **DAILY)


@pytest.mark.parametrize(
    ("space", "function", "near"),
    [(SPACE, loss, 0.01), (Reals(3, -1, 1), lambda x: x @ x, 1e-6), (Bits(12), sum, 1)],
)
def test_one_evaluation_in_each_sitting_gets_as_far(space, function, near):
    recorded = Recorded(function)
    for sitting in range(36):
        with Optimiser(space, resume=True, seed=sitting, **DAILY) as search:
            [trial] = search.ask()
            search.tell(trial, recorded(trial.parameters))
    assert search.best.value <= near
    assert len(set(recorded.keys)) >= 35
    assert list_case_bases() == {"daily": 1}


@pytest.mark.parametrize("asked_again", [0, 4])
def test_trials_that_were_out_overnight_are_told_to_their_own_points(asked_again):
    with Optimiser(SPACE, **DAILY) as search:
        for trial in search.ask(8):
            search.tell(trial, loss(trial.parameters))
        out = pickle.dumps(search.ask(3))
    with Optimiser(SPACE, resume=True, **DAILY) as search:
        new = search.ask(asked_again) if asked_again else []
        for trial in pickle.loads(out):
            search.tell(trial, loss(trial.parameters))
        with pytest.raises(CigarError, match="told already"):
            search.tell(trial, 0)
        for trial in new:
            with suppress(CigarError):
                search.tell(trial, loss(trial.parameters))
    rows = search.best.history.to_dict("records")
    assert len(rows) >= 11
    assert [row["value"] for row in rows] == list(map(loss, rows))


def test_a_constraint_that_is_added_on_resuming_holds_for_the_answer():
    fail_after(25)
    best = optimise(loss, SPACE, resume=True, constraints=[lambda p: p["layers"] - 2], **DAILY)
    assert best.parameters["layers"] == 2


def test_two_first_searches_cannot_mix_directions_in_one_memory():
    first, second = (Optimiser(SPACE, maximise=way, memory="m") for way in (True, False))
    for search in first, second:
        search.tell(search.ask()[0], 1)
    first.close()
    with pytest.warns(UserWarning, match="not remembered.* holds"):
        second.close()
    assert optimise(loss, SPACE, maximise=True, memory="m", evaluations=10).remembered == 1


def test_a_memory_that_is_deleted_meanwhile_begins_again(workspace):
    optimise(loss, SPACE, **DAILY)
    with Optimiser(SPACE, **DAILY) as search:
        search.tell(search.ask()[0], 1)
        workspace.delete(workspace.records("case-base")[0].id)
    memory = NamedCaseBase(workspace, "daily")
    assert [(p.number, p.about.helped_by) for p in memory.problems(memory.record())] == [(1, ())]


def test_half_a_row_is_cut_off_and_a_deleted_memory_leaves_no_journal(home, workspace):
    fail_after(13)
    [journal] = home.rglob("unfinished/*/*.log")
    os.truncate(journal, journal.stat().st_size - 3)
    _, error = fail_after(5, resume=True)
    assert error.best.evaluations == 17
    history = fail_after(0, resume=True)[1].best.history
    assert history.equals(error.best.history)
    workspace.delete(workspace.records("case-base")[0].id)
    assert not list(home.rglob("unfinished/*"))


def test_a_resumed_search_knows_of_noise():
    rng = np.random.default_rng(0)

    def noisy(bits):
        return bits.sum() + rng.normal()

    fail_after(95, Bits(4), noisy, evaluations=100)
    assert optimise(noisy, Bits(4), resume=True, **DAILY | {"evaluations": 100}).draws


@pytest.mark.skipif(sys.platform == "win32", reason="forks")
def test_twenty_kills_lose_no_finished_evaluation(tmp_path):
    """Each life notes a call as it begins, which shows that the one before it has finished."""
    program = """
import os, random, signal, sys, time
from cigar_core import Reals, optimise
def search(**more):
    return optimise(loss, Reals(30, -1, 1), maximise=False, evaluations=3000, **more)
def loss(x):
    return abs(x).sum()
search()  # so that no life begins by loading kernels
def loss(x):
    os.write(log, f"{life} {float(abs(x).sum())!r} {x.tobytes().hex()}\\n".encode())
    if not signal.getitimer(signal.ITIMER_REAL)[0] and life < 20:
        signal.setitimer(signal.ITIMER_REAL, random.Random(life).uniform(0.001, 0.03))
    time.sleep(0.0003)
    return abs(x).sum()
log = os.open(sys.argv[1], os.O_WRONLY | os.O_CREAT | os.O_APPEND)
for life in range(21):
    if not os.fork():
        search(memory="daily", resume=True).history.to_csv(sys.argv[2])
        os._exit(0)
    assert os.waitstatus_to_exitcode(os.wait()[1]) == (-signal.SIGALRM if life < 20 else 0)
"""
    log, saved = tmp_path / "calls", tmp_path / "history.csv"
    subprocess.run([sys.executable, "-c", program, log, saved], check=True, timeout=300)
    calls = [line.split() for line in log.read_text().splitlines()]
    finished = [call for call, after in pairwise([*calls, ["20"]]) if call[0] == after[0]]
    values = list(map(float, pd.read_csv(saved, dtype=str)["value"]))
    assert len(values) == 3000
    assert not Counter(float(value) for _, value, _ in finished) - Counter(values)
    assert len({point for *_, point in finished}) == len(finished)
