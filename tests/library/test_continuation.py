"""A continued experiment stands by itself: it needs nothing of the earlier one, and names none."""

import re

import pytest

import cigar_core
from cigar_core.domains import make_settings
from cigar_core.exports.catalogue import EXPORTS
from cigar_core.jobs.foreground import run_in_foreground
from cigar_core.library.experiments import create_experiment
from harness.processes import cigar

SMALL = {"problems": 3, "repeats": 2, "population": 20, "generations": 12}


@pytest.fixture
def parent(workspace):
    return cigar_core.run_experiment("circuits", **SMALL).save()


@pytest.fixture(params=["saved", "queued"])
def continuation(request, workspace, parent):
    if request.param == "saved":
        return cigar_core.run_experiment("circuits", **SMALL, continues=parent).save()
    settings = make_settings({"domain": "circuits", **SMALL, "continues": parent})
    record = create_experiment(workspace, settings, status="interrupted")
    run_in_foreground(workspace, [record.id], workers=1)
    return record.id


def test_it_opens_replays_exports_and_reruns_without_its_parent(
    workspace, parent, continuation, tmp_path
):
    before = cigar_core.open_experiment(continuation).table()
    workspace.delete(parent)
    results = cigar_core.open_experiment(continuation)
    assert results.table().equals(before)
    assert results.replay("cigar")["matches_record"].all()
    for kind in EXPORTS:
        results.export(kind, tmp_path / f"export.{kind}")
        assert parent.encode() not in (tmp_path / f"export.{kind}").read_bytes()
    assert cigar_core.run_experiment(tmp_path / "export.toml").table().equals(before)


def test_its_settings_say_what_they_need_on_another_machine(parent, tmp_path, monkeypatch):
    saved = cigar_core.run_experiment("circuits", **SMALL, continues=parent).save()
    results, file = cigar_core.open_experiment(saved), tmp_path / "settings.toml"
    results.export("toml", file)
    results.export("archive", tmp_path / "whole.cigar")
    expected = results.table()
    assert file.read_text().startswith("# This needs the memory of 3 earlier problems.")

    monkeypatch.setenv("CIGAR_HOME", str(tmp_path / "elsewhere"))
    with pytest.raises(cigar_core.CigarError, match=r"is not stored here.*`cigar import`"):
        cigar_core.run_experiment(file)
    imported = cigar("import", tmp_path / "whole.cigar", check=True).stdout.strip()
    file.write_text(re.sub(saved, imported, file.read_text()))
    assert cigar_core.run_experiment(file).table().equals(expected)


def test_an_experiment_that_began_empty_has_no_memory_at_its_start(parent):
    with pytest.raises(cigar_core.SettingsError, match="began without a memory"):
        cigar_core.run_experiment("circuits", **SMALL, continues=f"{parent}/start")
