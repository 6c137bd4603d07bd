"""A kind of plan that the package does not know, through the real command line."""

import json
import os

import pandas as pd
import pytest

from harness.processes import cigar
from tests.planning.third_kind import INSTALLED, WEEK_1, WEEK_2, assert_packed


@pytest.fixture
def run(home, tmp_path):
    WEEK_1.to_csv(tmp_path / "week 1.csv", index=False)
    WEEK_2.to_excel(tmp_path / "week 2.xlsx", index=False)

    def command(*words, installed=True, exit_code=0):
        environment = os.environ | {"COLUMNS": "500"} | (INSTALLED if installed else {})
        done = cigar(*words, cwd=tmp_path, env=environment)
        assert done.returncode == exit_code, done.stderr
        return done.stderr if exit_code else done.stdout

    return command


def test_it_is_read_solved_remembered_and_written(run, tmp_path):
    printed = run("solve", "week 1.csv", "--evaluations", 6000, "--csv", "plan.csv")
    assert "Bins: 6\n33.3% better than by the simple rule “first fit” (9)" in printed
    assert "shorter" not in printed
    assert_packed(pd.read_csv(tmp_path / "plan.csv"), WEEK_1)

    run("memory", "export", "default", "memory.json")
    run("memory", "import", "copy", "memory.json")
    options = "--evaluations", 1, "--memory", "copy", "--xlsx", "plan.xlsx", "--json"
    data = json.loads(run("solve", "week 2.xlsx", *options))
    assert (data["kind"], data["helped_by"]) == ("bins", "week 1.csv")
    assert data["recalled"][0]["repaired"] == data["objective"] == 6
    assert data["changes"] == "2 new items, 2 items gone."
    assert_packed(pd.DataFrame(data["plan"]), WEEK_2)
    assert_packed(pd.read_excel(tmp_path / "plan.xlsx", engine="openpyxl"), WEEK_2)


def test_help_and_refusals_name_it(run, tmp_path):
    assert "A load has one row for each item" in run("solve", "--help")
    (tmp_path / "odd.csv").write_text("a,b\nc,1\n")
    assert "a load needs item and weight" in run("solve", "odd.csv", exit_code=1)


def test_a_memory_that_holds_it_serves_other_kinds_once_it_is_uninstalled(run, tmp_path):
    run("solve", "week 1.csv", "--evaluations", 1)
    (tmp_path / "stops.csv").write_text("x,y\n0,0\n3,4\n")
    assert "Length: 10" in run("solve", "stops.csv", installed=False)
    refusal = run("memory", "export", "default", "memory.json", installed=False, exit_code=1)
    assert "not installed here" in refusal
