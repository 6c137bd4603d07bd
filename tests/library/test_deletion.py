"""What is deleted is in no file of the data folder."""

import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress

import pytest

from cigar_core import plan_memory
from cigar_core.errors import StoreError
from cigar_core.jobs.computations import request_computation
from cigar_core.library.solves import create_solve
from cigar_core.store import open_store
from tests.library.test_old_stores import FIXTURES
from tests.planning.weeks import plan, problem, shop_table

NAME = "Zanzibar Joinery"
ON_A_FULL_DISK = """
import contextlib, os, pathlib, subprocess, sys
from cigar_core.store import operator_workspace
workspace = operator_workspace()
gone = workspace.create("note")
for number in range(300):
    workspace.update(gone.id, {str(number): b"Zanzibar" * 4000})
kept = workspace.create("note", {"a": b"kept" * 2_000_000})
with contextlib.suppress(OSError):
    (workspace.home / "filler").write_bytes(bytes(50_000_000))
assert os.statvfs(workspace.home).f_bavail == 0
subprocess.run([sys.executable, "-m", "cigar_core.cli", "delete", gone.id], check=True)
assert workspace.records("note") == [kept]
assert workspace.part(kept.id, "a") == b"kept" * 2_000_000
assert not any(b"Zanzibar" in file.read_bytes() for file in workspace.home.glob("store/*"))
workspace.create("note", {"a": bytes(5_000_000)})
"""


def files_with(home, text):
    files = (path for path in home.rglob("*") if path.is_file())
    return [path.name for path in files if text.encode() in path.read_bytes()]


@pytest.fixture
def orders():
    table = shop_table(0, 4, 3)
    return table.assign(job=[f"{NAME} {job}" for job in table["job"]])


@pytest.mark.parametrize("other_bytes", [0, 25_000_000], ids=["small store", "large store"])
def test_a_deleted_plan(home, workspace, orders, other_bytes):
    workspace.create("note", {"a": bytes(other_bytes)})
    record = create_solve(workspace, problem(orders), NAME, 1, None)
    workspace.update(record.id, {"outcome": NAME.encode() * 900})
    workspace.update(record.id, {"outcome": b"better"})
    workspace.create("note")
    assert files_with(home, NAME)
    workspace.delete(record.id)
    assert files_with(home, NAME) == []


def test_a_problem_removed_from_a_memory(home, orders):
    memory = plan_memory()
    memory.remember(plan(orders), NAME)
    memory.remember(plan(shop_table(1, 4, 3)), "another")
    memory.remove(NAME)
    assert files_with(home, NAME) == []


def test_a_records_files_go_only_when_its_deletion_commits(home, workspace):
    record = workspace.create("note")
    (folder := workspace.folder(record.id)).mkdir(parents=True)
    (folder / "journal").write_text(NAME)
    with suppress(StoreError), workspace.transaction():
        workspace.delete(record.id)
        raise StoreError
    workspace.create("note")  # the next commit must not make up for the deletion
    assert workspace.own(record.id) == record
    assert files_with(home, NAME) == ["journal"]
    with workspace.transaction():
        workspace.delete(record.id)
    assert not folder.exists()


def test_a_title_or_notes_that_were_rewritten(home, workspace):
    record = workspace.create("experiment", title=NAME, notes=NAME * 100)
    workspace.update(record.id, title="", notes="")
    assert files_with(home, NAME) == []


def test_what_anyone_had_computed_from_an_experiment(home, workspace, new_visitor):
    gone, kept = workspace.create("experiment"), workspace.create("experiment")
    tweak = workspace.create("experiment", request={"tweaks": gone.id})
    other, visitor = request_computation(workspace, "replay", experiment=kept.id), new_visitor()
    for viewer, name, arguments in (
        (workspace, "export", {"experiment": gone.id}),
        (visitor, "explain", {"source": {"experiment": gone.id}}),
    ):
        viewer.update(request_computation(viewer, name, **arguments).id, {"result": NAME.encode()})
    workspace.delete(gone.id)
    assert files_with(home, NAME) == []
    assert open_store().all_records() == [kept, tweak, other]


def test_what_an_earlier_version_deleted(home):
    shutil.copytree(FIXTURES / "format-1", home)
    with closing(sqlite3.connect(home / "store" / "cache.db", isolation_level=None)) as old:
        old.executescript("PRAGMA secure_delete = 0; PRAGMA journal_mode = persist")
        old.execute("INSERT INTO Cache (key, value) VALUES ('gone', ?)", [NAME * 900])
        old.execute("DELETE FROM Cache WHERE key = 'gone'")
    assert files_with(home, NAME)
    open_store()
    assert files_with(home, NAME) == []


def test_any_mix_of_writes_and_deletions(home, workspace):
    rng, living = random.Random(0), []
    for _ in range(200):
        if len(living) < 20 or rng.random() < 0.2:
            living.append(workspace.create("note").id)
        record_id = rng.choice(living)
        if rng.random() < 0.2:
            living.remove(record_id)
            workspace.delete(record_id)
            assert files_with(home, f"<{record_id}>") == []
        else:
            data = f"<{record_id}>".encode() * int(2 ** rng.uniform(0, 10))
            workspace.update(record_id, {rng.choice("abc"): data})


def test_a_deleted_job_leaves_no_lock_file(workspace):
    record = workspace.create("experiment", status="running")
    with open_store().lock(record.id):
        assert workspace.own(record.id).status == "running"
    workspace.delete(record.id)
    assert {file.name for file in open_store().scratch.iterdir()} <= {"server.lock", "worker.lock"}


def test_deleting_works_on_a_disk_that_is_really_full(home):
    home.mkdir()
    mounted = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=40m none "$0" && "$@"', home]
    if not shutil.which("unshare") or subprocess.run([*mounted, "true"]).returncode:
        pytest.skip("This system gives a process no small disk of its own.")
    assert subprocess.run([*mounted, sys.executable, "-c", ON_A_FULL_DISK]).returncode == 0
