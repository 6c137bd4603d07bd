import pandas as pd
import pytest
from typer.testing import CliRunner

from cigar_core import CigarError, run_experiment, run_sweep
from cigar_core.cli import app
from cigar_core.library.studies import (
    cell_ids,
)
from cigar_core.store import open_store

SMALL = {"problems": 4, "repeats": 3, "generations": 8}


def command(*words):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize(
    "words",
    [
        ("sweep", "circuits", "--vary", "change=5,40"),
        ("sweep", "circuits", "--seeding"),
        ("claims", "harm"),
    ],
)
def test_a_study_cannot_continue_an_experiment(workspace, words):
    earlier = run_experiment("circuits", **SMALL).save()
    with pytest.raises(CigarError, match=r"continues (must stay empty|cannot be changed)"):
        command(*words, "--set", f"continues={earlier}")
    assert workspace.records("study") == []


def test_the_command_line_shows_the_values_as_understood(workspace):
    words = "sweep circuits --vary generations=3,1 --set problems=1 --set repeats=1 --workers 1"
    assert "Generations at 1 and 3" in CliRunner().invoke(app, words.split()).stderr


def test_the_command_line_agrees_with_the_api(workspace, tmp_path):
    changes = [word for key, value in SMALL.items() for word in ("--set", f"{key}={value}")]
    csv = tmp_path / "sweep.csv"
    command("sweep", "circuits", "--vary", "change=5,40", *changes, "--workers", 1, "--csv", csv)
    expected = run_sweep("circuits", {"change": [5, 40]}, **SMALL).table()
    pd.testing.assert_frame_equal(pd.read_csv(csv), expected, check_dtype=False)
    (record,) = workspace.records("study")
    assert "B met other problems than A" in command("compare", *cell_ids(record))


def test_the_command_line_judges_only_what_is_asked(workspace):
    output = command("claims", "circuits-time", "--set", "repeats=2", "--workers", 1)
    assert "circuits-time: UNCLEAR" in output
    assert "circuits-quality" not in output
    assert "circuits-quality" in command("claims", "--list")


def test_an_estimate_stores_nothing(workspace):
    assert "for 1,860,000 tries" in command("estimate", "circuits", "--vary", "change=5,40")
    assert workspace.records("study", "experiment") == []
    assert list(open_store().scratch.iterdir()) == []


@pytest.mark.parametrize("vary", [["change"], ["change=1,2", "change=3,4"]])
def test_a_malformed_axis_is_refused(workspace, vary):
    with pytest.raises(CigarError, match="--vary takes each setting once"):
        command("sweep", "circuits", *[word for axis in vary for word in ("--vary", axis)])
