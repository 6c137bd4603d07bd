"""Backing up and restoring never cost what was sound, as the command line shows."""

import shutil

import pytest
from typer.testing import CliRunner

from cigar_core import Bits, optimise, plan_memory
from cigar_core.cli import app
from cigar_core.domains import make_settings
from cigar_core.errors import CigarError
from cigar_core.jobs.direct import run_directly
from cigar_core.jobs.foreground import run_in_foreground
from cigar_core.library.experiments import load_experiment, save_experiment
from cigar_core.store import open_store, operator_workspace
from harness.processes import cigar
from harness.soak import differences
from tests.jobs.work import SMALL, queue
from tests.library.test_old_stores import FIXTURES
from tests.planning.weeks import plan, shop_table
from tests.store.damage import damage


def command(*arguments):
    """What it printed. It raises what would end the program with an error."""
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.fixture
def backup(home, tmp_path):
    return tmp_path / "good.zip"


@pytest.fixture(scope="module")
def plans():
    return [plan(shop_table(seed, 4, 3)) for seed in range(6)]


def contents(memory):
    return [(entry, memory.plan(entry.id).table().to_csv()) for entry in memory.entries()]


@pytest.mark.parametrize(
    "key",
    [
        "part/{memory}/plan/{old}",
        "part/{memory}/problem/{old}",
        "part/{memory}/sketch/{old}",
        "part/{memory}/sketch/{new}",
        "part/{memory}/index",
        "name/{memory}/0",
        "name/{memory}/9",
        "record/{memory}",
        "list/owner/operator",
    ],
)
def test_a_memory_is_mended_and_keeps_its_newer_plans(home, backup, plans, key):
    memory = plan_memory("Plant")
    for week, one in enumerate(plans):
        memory.remember(one, f"week {week}")
        if not week:
            command("backup", backup)
    before, record, entries = contents(memory), memory.require(), memory.entries()
    damage(home, key.format(memory=record.id, old=entries[-1].id, new=entries[0].id))
    command("restore", backup)
    assert contents(memory) == before
    assert memory.require() == record
    assert command("backup", backup) == "Records backed up: 1.\n"


@pytest.mark.parametrize(("part", "survives"), [("problem", True), ("plan", False)])
def test_improved_and_removed_problems_stay_so_if_they_can(home, backup, plans, part, survives):
    memory, table = plan_memory("Plant"), shop_table(0, 10, 10)
    poor, good = plan(table), plan(table, 20_000)
    memory.remember(plans[0], "removed")
    memory.remember(poor, "poor")
    command("backup", backup)
    memory.remove("removed")
    memory.remember(good, "good")
    damage(home, f"part/{memory.require().id}/{part}/{memory.entries()[0].id}")
    command("restore", backup)
    objective = good.objective if survives else poor.objective
    assert [(entry.title, entry.objective) for entry in memory.entries()] == [("good", objective)]
    assert memory.plan("good").objective == objective


def test_damage_that_is_newer_than_the_backup_is_named_and_costs_nothing_else(home, backup, plans):
    memory = plan_memory("Plant")
    memory.remember(plans[0], "old")
    command("backup", backup)
    for title, one in zip(("hurt", "new"), plans[1:], strict=False):
        memory.remember(one, title)
    damage(home, f"part/{memory.require().id}/plan/{memory.entries()[1].id}")
    with pytest.raises(CigarError, match=r"could not mend everything.*'Plant'"):
        command("restore", backup)
    assert [entry.title for entry in memory.entries()] == ["new", "hurt", "old"]
    assert memory.plan("new").objective == plans[2].objective


def test_the_only_index_of_an_old_memory_gets_its_titles_back(home, backup, plans):
    shutil.copytree(FIXTURES / "format-1", home)
    memory = plan_memory("default")
    before = contents(memory)
    command("backup", backup)
    damage(home, f"part/{memory.require().id}/index")
    memory.remember(plans[0], "new")
    assert [entry.title for entry in memory.entries()] == ["new", "(title lost)"]
    command("restore", backup)
    assert contents(memory)[1:] == before
    assert memory.entries()[0].title == "new"


@pytest.mark.parametrize("key", ["part/{}/run/0", "record/{}"])
def test_a_case_base_is_mended_and_keeps_its_newer_runs(home, workspace, backup, key):
    for number in range(3):
        optimise(sum, Bits(8), maximise=True, memory="mine", evaluations=100)
        if not number:
            command("backup", backup)
    [record] = workspace.records("case-base")
    before = workspace.parts(record.id)
    damage(home, key.format(record.id))
    command("restore", backup)
    assert workspace.parts(record.id) == before
    assert workspace.records("case-base") == [record]


@pytest.mark.parametrize(
    ("key", "kept", "status"),
    [
        ("part/{}/details/ga/0", 12, "finished"),
        ("part/{}/scores/ga/1", 11, "interrupted"),
        ("part/{}/details/ga/1", 11, "interrupted"),
        ("part/{}/scores/ga/2", 10, "interrupted"),
        ("record/{}", 12, "interrupted"),
    ],
)
def test_an_experiment_resumed_since_keeps_its_units(home, workspace, backup, key, kept, status):
    whole = run_directly(make_settings(SMALL))
    parts = workspace.parts(save_experiment(workspace, whole).id)
    shorter = save_experiment(workspace, run_directly(make_settings(SMALL | {"problems": 2})))
    record_id = queue(workspace, SMALL, status="interrupted")
    begun = {name: data for name, data in parts.items() if name.endswith("/0")}
    workspace.update(record_id, begun | {"scores/ga/1": workspace.part(shorter.id, "scores/ga/1")})
    command("backup", backup)
    workspace.update(record_id, parts, status="finished")
    damage(home, key.format(record_id))
    command("restore", backup)
    assert workspace.own(record_id).status == status
    assert len(workspace.parts(record_id)) == workspace.own(record_id).parts == kept
    run_in_foreground(workspace, [record_id], 1)
    assert not differences(load_experiment(workspace, record_id), whole)


def test_a_solve_falls_back_on_its_earlier_plan(home, workspace, backup):
    earlier = {"status": "stopped", "summary": {"headline": "9"}}
    record = workspace.create("solve", {"problem": b"same", "outcome": b"old"}, **earlier)
    command("backup", backup)
    workspace.update(record.id, {"outcome": b"new"}, summary={"headline": "8"}, notes="newer")
    damage(home, f"part/{record.id}/outcome")
    command("restore", backup)
    assert workspace.part(record.id, "outcome") == b"old"
    assert workspace.own(record.id) == record.model_copy(update={"notes": "newer"})


def test_what_was_deleted_comes_back_and_what_was_changed_stays(workspace, backup):
    changed, deleted = (workspace.create("experiment", {"a": b"old"}) for _ in range(2))
    command("backup", backup)
    workspace.update(changed.id, {"a": b"new"})
    workspace.delete(deleted.id)
    assert command("restore", backup) == "Records restored: 1. Already here: 1.\n"
    assert [workspace.part(record.id, "a") for record in (changed, deleted)] == [b"new", b"old"]


def test_a_damaged_gallery_is_mended(home, workspace, backup):
    shown = workspace.create("experiment")
    workspace.publish(shown.id)
    command("backup", backup)
    damage(home, "list/gallery")
    assert workspace.gallery() == []
    command("restore", backup)
    assert workspace.gallery() == [shown]


@pytest.mark.parametrize("other", ["missing", "empty", "used", "damaged"])
def test_a_good_backup_outlasts_a_wrong_or_ruined_folder(workspace, backup, monkeypatch, other):
    record = workspace.create("experiment")
    command("backup", backup)
    good, elsewhere = backup.read_bytes(), backup.parent / "elsewhere"
    if other == "damaged":
        damage(workspace.home, f"record/{record.id}")
    else:
        monkeypatch.setenv("CIGAR_HOME", str(elsewhere))
    if other == "empty":
        open_store()
    if other == "used":
        operator_workspace().create("experiment")
    refused = cigar("backup", backup)
    assert refused.returncode == 1
    assert (record.id if other == "damaged" else "CIGAR_HOME") in refused.stderr
    assert backup.read_bytes() == good
    assert [path for path in backup.parent.iterdir() if path.is_file()] == [backup]
    assert elsewhere.exists() == (other in ("empty", "used"))


def test_all_but_the_damage_is_saved_beside_a_good_backup(home, backup, plans, monkeypatch):
    memory = plan_memory("Plant")
    memory.remember(plans[0], "old")
    command("backup", backup)
    memory.remember(plans[1], "new")
    good, before = backup.read_bytes(), contents(memory)
    damage(home, f"part/{memory.require().id}/plan/{memory.entries()[1].id}")
    for path, written in ((backup, "good-incomplete-1"), (backup.with_stem("new"), "new")):
        with pytest.raises(CigarError, match=rf"incomplete.*'Plant'.*{written}\.zip"):
            command("backup", path)
    assert backup.read_bytes() == good
    monkeypatch.setenv("CIGAR_HOME", str(home.with_name("fresh")))
    with pytest.raises(CigarError, match="could not mend everything"):
        command("restore", backup.with_stem("good-incomplete-1"))
    assert plan_memory("Plant").plan("new").objective == plans[1].objective
    command("restore", backup)
    assert contents(plan_memory("Plant")) == before


def test_a_later_backup_adds_to_an_earlier_one(home, backup, plans, monkeypatch):
    for name, one in zip(("first", "second"), plans, strict=False):
        plan_memory("Plant").remember(one, name)
        command("backup", backup.with_stem(name))
    before = contents(plan_memory("Plant"))
    monkeypatch.setenv("CIGAR_HOME", str(home.with_name("fresh")))
    for name in ("first", "second"):
        command("restore", backup.with_stem(name))
    assert contents(plan_memory("Plant")) == before


@pytest.mark.parametrize("name", ["orders.csv", "orders.xlsx", "home/store/cache.db"])
def test_a_file_that_is_no_backup_is_not_replaced(workspace, tmp_path, name):
    record, path = workspace.create("experiment"), tmp_path / name
    shop_table(0).to_csv(tmp_path / "orders.csv")
    shop_table(0).to_excel(tmp_path / "orders.xlsx")
    start = path.read_bytes()[:16]
    with pytest.raises(CigarError, match=r"not replaced|own store"):
        command("backup", path)
    assert path.read_bytes()[:16] == start
    assert workspace.records("experiment") == [record]
