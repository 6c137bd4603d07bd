"""`cigar memory` on the memories of `optimise`. Those of plans are in test_solve.py."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from cigar_core import CigarError, list_case_bases, solve_file
from cigar_core.cli import app
from tests.library.own_memories import bake
from tests.library.test_old_stores import FIXTURES
from tests.planning.weeks import shop_table


@pytest.fixture
def run(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(app, line, catch_exceptions=False)


def printed(result):
    return json.loads(result.stdout)


def test_a_memory_is_listed_shown_copied_and_deleted(run):
    first, second = bake("oven", 0), bake("oven", 1)
    bake("oven", 2, fail_after=5)
    killed, *rows = printed(run("memory show oven --json"))
    assert [(r["problem"], r["value"], r["parameters"], r["helped_by"]) for r in rows] == [
        (2, second.value, second.parameters, second.helped_by),
        (1, first.value, first.parameters, []),
    ]
    assert (killed["problem"], killed["ended"], killed["evaluations"]) == (None, "unfinished", 5)
    assert "problem 1" in run("memory show oven").stdout

    run("memory export oven oven.npz")
    assert run("memory import copy oven.npz").stdout == "New problems: 2.\n"
    run("memory delete oven")
    assert printed(run("memory list --json")) == [
        {"name": "copy", "problems": 2, "kind": "optimise"}
    ]
    run("memory evaluations copy 2 calls.csv")
    table = pd.read_csv("calls.csv")
    assert table["value"].tolist() == pytest.approx(second.history["value"].tolist())
    assert "'=1+1" in table["'=mode"].tolist()
    run(f"memory evaluations copy {killed['id']} calls.csv")
    assert len(pd.read_csv("calls.csv")) == 5


def test_one_name_for_both_kinds(run):
    solve_file(shop_table(1), evaluations=10, title="Week 1")
    bake("default", 0)
    listed = run("memory list").stdout.split()
    assert listed[-6:] == ["default", "1", "solve", "default", "1", "optimise"]
    plans = run("memory show default")
    assert "Week 1" in plans.stdout
    assert "--kind optimise" in plans.stderr
    assert printed(run("memory show default --kind optimise --json"))[0]["evaluations"] == 20
    run("memory export default plans.json")
    assert "Week 1" in Path("plans.json").read_text()
    for line, cause in (
        ("memory export default plans.json --kind optimise", "would overwrite"),
        ("memory delete default", "Two memories"),
    ):
        with pytest.raises(CigarError, match=cause):
            run(line)
    run("memory delete default --kind solve")
    assert list_case_bases() == {"default": 1}
    assert len(printed(run("memory list --json"))) == 1


def test_the_first_release_s_memory_and_refusals(run, home):
    shutil.copytree(FIXTURES / "format-1", home)
    run("memory export mine mine.npz")
    run("memory import copy mine.npz")
    assert run("memory show copy").stdout == run("memory show mine").stdout
    assert printed(run("memory show copy --json"))[0]["began"] is None
    Path("cut.npz").write_bytes(Path("mine.npz").read_bytes()[:-30])
    for line, cause in (
        ("memory evaluations mine 1 calls.csv", "not kept"),
        ("memory evaluations mine 99 calls.csv", "no search"),
        ("memory evaluations mine 1 mine.npz", "would overwrite"),
        ("memory remove mine 1", "only as a whole"),
        ("memory show default --kind optimise", "no memory called"),
        ("memory import other cut.npz", "damaged"),
        ("memory import ' ' mine.npz", "visible characters"),
        ("import mine.npz", "cigar memory import"),
    ):
        with pytest.raises(CigarError, match=cause):
            run(line)
