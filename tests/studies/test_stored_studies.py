import pandas as pd
import pytest
from typer.testing import CliRunner

from cigar_core import CigarError, compare_experiments, run_sweep
from cigar_core.api.studies import read_design
from cigar_core.cli import app
from cigar_core.exports.studies import readable_comparison, readable_sweep
from cigar_core.jobs.studies import cell_ids, create_study, current_state, latest_trials, load_study
from cigar_core.store import Workspace, open_store
from cigar_core.store.record import VISITOR_PREFIX
from cigar_core.studies.claims import trial_design
from cigar_core.studies.gains import sweep_verdict

SMALL = {"problems": 4, "repeats": 3, "generations": 8}
AXES = {"generations": [9, 29]}


def command(*words):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_a_study_follows_its_cells(workspace):
    record = create_study(workspace, read_design("circuits", AXES, False, SMALL))
    small, large = cell_ids(record)
    assert open_store().listed("queue") == [small, large]
    assert current_state(workspace, record).status == "queued"

    workspace.update(small, status="finished", progress=1.0)
    workspace.update(large, seconds_left=7.0)
    state = current_state(workspace, record)
    assert (state.status, state.progress, state.seconds_left) == ("running", 0.25, 7.0)

    workspace.stop(record.id)
    assert current_state(workspace, record).status == "stopped"
    workspace.update(large, status="failed", message="No room.")
    assert current_state(workspace, record).message == "No room."
    workspace.resume(record.id)
    assert open_store().listed("queue") == [large]

    workspace.delete(small)
    assert current_state(workspace, record).status == "damaged"
    workspace.delete(record.id)
    assert workspace.records("study", "experiment") == []


def test_a_study_with_no_results_yet_can_be_read(workspace):
    record = create_study(workspace, read_design("circuits", AXES, False, SMALL), "stopped")
    study = load_study(workspace, record.id)
    assert sweep_verdict(study).headline == "No verdict yet"
    assert readable_sweep(study)["Gain"].tolist() == ["", ""]
    comparison = compare_experiments(*cell_ids(record))
    assert "A has finished 0 of its 3 repeats." in comparison.cautions()
    assert "Mean" not in readable_comparison(comparison)


def test_others_may_look_and_only_the_owner_keeps_the_verdict(workspace):
    results = run_sweep("circuits", AXES, **SMALL)
    record = workspace.own(results.save())
    guest = Workspace(open_store(), f"{VISITOR_PREFIX}guest")
    assert current_state(guest, record).summary["headline"] == results.verdict.headline
    assert workspace.own(record.id).summary == {}
    current_state(workspace, record)
    assert workspace.own(record.id).summary["headline"] == results.verdict.headline


def test_a_refused_study_leaves_nothing_behind(workspace):
    guest = Workspace(open_store(), f"{VISITOR_PREFIX}guest")
    design = read_design("circuits", {"change": range(10)}, False, {"repeats": 500})
    with pytest.raises(CigarError, match="too large for a visitor"):
        create_study(guest, design)
    assert guest.records("study", "experiment") == []
    assert open_store().listed("queue") == []


def test_only_the_fixed_design_of_a_trial_counts_as_its_verdict(workspace):
    create_study(workspace, trial_design("circuits"), "stopped")
    newest = create_study(workspace, trial_design("circuits"), "stopped")
    create_study(workspace, trial_design("circuits", {"change": "0"}), "stopped")
    create_study(workspace, read_design("circuits", AXES, False, SMALL), "stopped")
    assert latest_trials(workspace) == {"circuits": newest}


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
