import gc
import os
import pickle
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cigar_core.errors import LimitError, NotFoundError, StoreError
from cigar_core.settings.hosting import Hosting
from cigar_core.store import OPERATOR, Store, Workspace, open_store, pack, unpack
from cigar_core.store.access import operator_key, owner_of
from cigar_core.store.database import FORMAT, Database
from cigar_core.store.store import QUEUE, RECORD_BYTES
from harness.processes import cigar
from tests.store.damage import damage

ENDLESS_WRITER = """
import itertools, sys
from cigar_core.store import operator_workspace
for number in itertools.count():
    data = bytes([number % 256]) * 100_000
    print(operator_workspace().create("note", {"a": data, "b": data}).id, flush=True)
"""


def sql(home, statement, *values):
    with closing(sqlite3.connect(home / "store" / "cache.db")) as connection, connection:
        return connection.execute(statement, values).fetchall()


def test_a_killed_writer_loses_nothing_that_it_had_confirmed(home):
    confirmed = []
    for count in (1, 4, 9):
        command = [sys.executable, "-c", ENDLESS_WRITER]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as writer:
            confirmed += [writer.stdout.readline().strip() for _ in range(count)]
            writer.kill()
    reopened = Workspace(Store(home), OPERATOR)
    records = reopened.records("note")
    assert set(confirmed) <= {record.id for record in records}
    for record in records:
        parts = reopened.parts(record.id)
        assert parts["a"] == parts["b"]
        assert len(parts["a"]) == 100_000


def test_wiping_beside_a_writer_that_is_killed_loses_nothing(home, workspace):
    confirmed, command = set(), [sys.executable, "-c", ENDLESS_WRITER]
    for _ in range(3):
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as writer:
            for _ in range(3):
                confirmed.add(writer.stdout.readline().strip())
                workspace.delete(workspace.create("other").id)
            writer.kill()
            workspace.delete(workspace.create("other").id)
    assert sql(home, "PRAGMA integrity_check") == [("ok",)]
    assert confirmed <= {record.id for record in workspace.records("note")}
    assert all(len(workspace.parts(record_id)) == 2 for record_id in confirmed)


def test_threads_that_write_at_once_lose_no_record(workspace):
    with ThreadPoolExecutor(6) as threads:
        made = set(threads.map(lambda _: workspace.create("note").id, range(30)))
    assert {record.id for record in workspace.records("note")} == made


def test_a_failed_transaction_leaves_no_trace(workspace):
    kept = workspace.create("note", {"a": b"old" * 20_000})

    def change_then_fail():
        with workspace.transaction():
            workspace.update(kept.id, {"a": b"new"})
            workspace.create("note")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        change_then_fail()
    assert workspace.records("note") == [kept]
    assert workspace.part(kept.id, "a") == b"old" * 20_000


def test_nothing_is_evicted_past_the_size_limit_of_diskcache(tmp_path):
    database = Database(tmp_path)
    database._cache.reset("size_limit", 1000)
    for number in range(30):
        database.set(str(number), bytes(40_000))
    assert len(database.keys("")) == 30
    assert not list(tmp_path.rglob("*.val"))


def test_a_planted_pickle_is_never_loaded(home, workspace, tmp_path):
    class Planted:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    record = workspace.create("note", {"a": b"x"})
    planted, pickle_mode = pickle.dumps(Planted()), 4
    change = "UPDATE Cache SET value = ?, mode = ?, tag = NULL WHERE key LIKE 'part/%'"
    sql(home, change, planted, pickle_mode)
    assert workspace.part(record.id, "a") == planted
    np.savez(tmp_path / "objects.npz", a=np.array([Planted()]))
    with pytest.raises(StoreError, match="damaged"):
        unpack((tmp_path / "objects.npz").read_bytes())
    assert not (tmp_path / "ran").exists()


def test_only_its_user_can_enter_the_folder(home, workspace):
    assert stat.S_IMODE((home / "store").stat().st_mode) == 0o700


def test_a_newer_format_is_refused_untouched(home, workspace):
    workspace.create("note")
    (home / "store" / f"format.{FORMAT}").rename(home / "store" / f"format.{FORMAT + 1}")

    def files():
        return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in home.rglob("*") if p.is_file()}

    before, refused = files(), cigar("list")
    assert refused.returncode == 1
    assert "newer CIGAR" in refused.stderr
    assert "Traceback" not in refused.stderr
    assert files() == before


def test_a_file_that_is_no_database_gets_a_message(tmp_path):
    (tmp_path / "cache.db").write_bytes(b"not a database" * 100)
    with pytest.raises(StoreError, match="cannot be used"):
        Database(tmp_path)


@pytest.mark.parametrize("key", ["record/{}", "part/{}/a"])
def test_damage_to_one_record_is_named_and_spares_the_rest(home, workspace, key):
    broken, sound = (workspace.create("note", {"a": b"first", "b": b"second"}) for _ in range(2))
    damage(home, key.format(broken.id))
    with pytest.raises(StoreError, match="damaged"):
        workspace.parts(broken.id)
    assert [record.id for record in workspace.records("note")] == [sound.id, broken.id]
    assert workspace.parts(sound.id) == {"a": b"first", "b": b"second"}
    workspace.delete(broken.id)
    assert workspace.records("note") == [sound]
    assert not [key for key in open_store().database.keys("") if broken.id in key]


def test_damaged_lists_are_worked_out_again(home, workspace):
    parent = workspace.create("study")
    piece = workspace.create("experiment", parent=parent.id, status="queued")
    for name in (QUEUE, f"owner/{OPERATOR}", f"pieces/{parent.id}"):
        damage(home, f"list/{name}")
    assert workspace.records("study", "experiment") == [piece, parent]
    assert open_store().listed(QUEUE) == [piece.id]
    workspace.delete(parent.id)
    with pytest.raises(NotFoundError):
        workspace.view(piece.id)


def test_a_damaged_name_of_a_part_does_no_harm(home, workspace):
    record = workspace.create("note", {"b": b"first", "a": b"second"})
    damage(home, f"name/{record.id}/0")
    assert list(workspace.parts(record.id).items()) == [("b", b"first"), ("a", b"second")]


def test_damaged_counts_of_bytes_are_worked_out_again(home, new_visitor):
    open_store().hosting = Hosting(visitor_store_mb=1)
    visitor, room = new_visitor(), 1_000_000 - 2 * RECORD_BYTES
    visitor.create("note", {"a": bytes(room // 2)})
    gone = visitor.create("note", {"a": b"x"})
    for key in ("usage", f"usage/{visitor.owner}"):
        damage(home, key)
    visitor.delete(gone.id)
    with pytest.raises(LimitError, match="may store 1 MB"):
        visitor.create("note", {"a": bytes(room // 2 + 1)})
    visitor.create("note", {"a": bytes(room // 2)})


def test_a_server_outlives_damage_to_its_limits_and_its_key(home, monkeypatch):
    monkeypatch.setenv("CIGAR_VISITOR_QUEUE", "7")
    open_store().hosting = Hosting(visitor_queue=7)
    operator_key(open_store())
    for key in ("hosting", "operator-key"):
        damage(home, key)
    reopened = Store(home)
    assert reopened.hosting == Hosting(visitor_queue=7)
    assert owner_of(reopened, operator_key(reopened)) == OPERATOR


def test_threads_that_have_ended_leave_no_file_open(home, workspace):
    record = workspace.create("note", status="running")

    def open_files():
        return [file.path for file in psutil.Process().open_files() if str(home) in file.path]

    before = open_files()
    gc.disable()  # as good as off in the server
    try:
        for _ in range(30):
            with ThreadPoolExecutor(1) as thread:
                thread.submit(workspace.stop, record.id).result()
                thread.submit(workspace.update, record.id, status="running").result()
        assert open_files() == before
    finally:
        gc.enable()


def test_a_full_disk_gets_a_message_and_deleting_makes_room(home, workspace):
    large = workspace.create("note", {"a": bytes(2_000_000)})
    small = workspace.create("note", {"a": b"kept"})
    [(pages,)] = sql(home, "PRAGMA page_count")
    open_store().database._cache.reset("sqlite_max_page_count", pages, update=False)
    with pytest.raises(StoreError, match="The disk is full"):
        workspace.create("note", {"a": bytes(500_000)})
    with pytest.raises(StoreError, match="The disk is full"):
        workspace.update(small.id, {"a": bytes(500_000)})
    assert workspace.records("note") == [small, large]
    assert workspace.part(small.id, "a") == b"kept"
    workspace.delete(large.id)
    assert (home / "store" / "cache.db").stat().st_size < 200_000
    workspace.create("note", {"a": bytes(500_000)})


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.integers(0, 10**6), st.integers(1, 255))
def test_packed_arrays_come_back_exactly_or_not_at_all(place, change):
    data = bytearray(pack({"a": np.arange(5.0)}))
    data[place % len(data)] ^= change
    try:
        arrays = unpack(bytes(data))
    except StoreError:
        return
    assert arrays["a"].tolist() == [0, 1, 2, 3, 4]
