import json
from io import BytesIO
from zipfile import ZipFile, is_zipfile

import pytest
from typer.testing import CliRunner

from cigar_core import CigarError, compare_experiments, run_sweep
from cigar_core.api.studies import read_design
from cigar_core.cli import app
from cigar_core.exports.catalogue import EXPORTS
from cigar_core.exports.readable import readable_comparison, readable_sweep
from cigar_core.library.experiments import load_experiment, save_experiment
from cigar_core.library.states import current_state
from cigar_core.library.studies import cell_ids, create_study, latest_trials, load_study, save_study
from cigar_core.store import Workspace, open_store
from cigar_core.store.record import VISITOR_PREFIX
from cigar_core.studies.claims import trial_design
from cigar_core.studies.gains import sweep_verdict
from tests.store.damage import damage
from tests.studies.made_up import made_up_study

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

    with pytest.raises(CigarError, match=f"part of the study {record.id}"):
        command("delete", small)
    damage(workspace.home, f"record/{small}")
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


def test_verdicts_stored_under_an_older_test_are_worked_out_again(workspace):
    gains = [-1, 1, 1, 2, 2, 2, 2]
    design = trial_design("circuits", {"repeats": 7, "problems": 2})
    study = made_up_study(design, lambda _, method, repeat: (method == "cigar") * gains[repeat])
    records = save_experiment(workspace, study.experiments[0]), save_study(workspace, study)
    for record in records:
        old = {"outcome": "better", "headline": "Memory helped", "sentences": []}
        workspace.update(record.id, summary=old)
    headlines = ["No clear difference", "Of 2 claims: 2 unclear"]
    assert [row["verdict"] for row in json.loads(command("list", "--json"))][::-1] == headlines
    assert [workspace.own(record.id).summary["headline"] for record in records] == headlines


def test_no_export_of_a_cell_names_its_study_or_a_sibling(workspace):
    study = workspace.own(run_sweep("circuits", AXES, **SMALL).save())
    cell, sibling = cell_ids(study)
    seen = load_experiment(Workspace(open_store(), f"{VISITOR_PREFIX}guest"), cell)
    for export in EXPORTS.values():
        data = export.write(seen)
        if is_zipfile(BytesIO(data)):
            data = b"".join(map(ZipFile(BytesIO(data)).read, ZipFile(BytesIO(data)).namelist()))
        assert study.id.encode() not in data
        assert sibling.encode() not in data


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
