import json
import random
import zipfile
from contextlib import suppress

import pytest

from cigar_core.errors import StoreError
from cigar_core.library.backup import INDEX, back_up
from cigar_core.library.restore import restore
from cigar_core.settings.hosting import Hosting
from cigar_core.store import OPERATOR, Store, Workspace, open_store
from cigar_core.store.store import QUEUE
from harness.processes import cigar


def contents(store):
    return {
        record.id: (record, Workspace(store, record.owner).parts(record.id))
        for record in store.all_records()
    }


def test_everything_comes_back_to_its_owner(workspace, new_visitor, tmp_path, monkeypatch):
    visitor, shown = new_visitor(), workspace.create("experiment", {"a": b"1", "b/c": b""})
    workspace.publish(shown.id)
    for kind in ("solve", "plan-memory", "case-base", "computation"):
        visitor.create(kind, {"a": kind.encode()}, title="é <b>", summary={"x": float("inf")})
    study = visitor.create("study")
    cell = visitor.create("experiment", parent=study.id)
    original, fresh = open_store(), Store(tmp_path / "fresh")
    fresh.hosting = Hosting(visitor_store_mb=0)
    assert cigar("backup", tmp_path / "b.zip").stdout == "Records backed up: 7.\n"
    monkeypatch.setenv("CIGAR_HOME", str(fresh.home))
    assert cigar("restore", tmp_path / "b.zip").stdout == "Records restored: 7. Already here: 0.\n"
    assert contents(fresh) == contents(original)
    returned = Workspace(fresh, visitor.owner)
    assert returned.gallery() == [shown]
    returned.delete(study.id)
    assert cell.id not in fresh.all_ids()


def test_work_under_way_comes_back_interrupted_and_names_stay_apart(workspace, tmp_path):
    job = workspace.create("experiment", status="queued")
    workspace.create("plan-memory", title="Week")
    back_up(open_store(), tmp_path / "b.zip")
    fresh = Store(tmp_path / "fresh")
    Workspace(fresh, OPERATOR).create("plan-memory", title="week")
    restore(fresh, tmp_path / "b.zip")
    assert (fresh.record(job.id).status, fresh.listed(QUEUE)) == ("interrupted", [])
    titles = [record.title for record in Workspace(fresh, OPERATOR).records("plan-memory")]
    assert titles == ["Week (restored 1)", "week"]


def test_a_damaged_backup_restores_all_or_nothing(workspace, tmp_path):
    for _ in range(2):
        workspace.create("experiment", {"a": bytes(range(200))})
    path, rng, fresh = tmp_path / "b.zip", random.Random(0), Store(tmp_path / "fresh")
    back_up(open_store(), path)
    whole = path.read_bytes()
    for _ in range(150):
        data = bytearray(whole)
        data[rng.randrange(len(data))] ^= rng.randrange(1, 256)
        path.write_bytes(data)
        with suppress(StoreError):
            restore(fresh, path)
        assert contents(fresh) in ({}, contents(open_store()))
        for record_id in fresh.all_ids():
            fresh.delete(record_id, OPERATOR)


def test_a_newer_or_missing_backup_is_refused(home, tmp_path):
    with pytest.raises(StoreError, match="no file"):
        restore(open_store(), tmp_path / "b.zip")
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        archive.writestr(INDEX, json.dumps({"format": 99}))
    with pytest.raises(StoreError, match="newer CIGAR"):
        restore(open_store(), tmp_path / "b.zip")
