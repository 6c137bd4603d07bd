import pytest

from cigar_core.errors import LimitError, NotFoundError, StoreError
from cigar_core.store import OPERATOR, Workspace, open_store
from cigar_core.store.access import new_key, operator_key, owner_of
from cigar_core.store.workspace import MAX_NOTES, MAX_TITLE, SHAREABLE

PRIVATE = ("solve", "plan-memory", "case-base", "computation")
READS = {
    "view": lambda workspace, target: workspace.view(target),
    "part": lambda workspace, target: workspace.part(target, "a"),
    "part_names": lambda workspace, target: workspace.part_names(target),
    "parts": lambda workspace, target: workspace.parts(target),
    "sound_parts": lambda workspace, target: workspace.sound_parts(target),
    "damaged_parts": lambda workspace, target: workspace.damaged_parts(target) == set(),
}
WRITES = {
    "create": lambda workspace, target: workspace.create("experiment", parent=target),
    "update": lambda workspace, target: workspace.update(target, {"a": b"theirs"}, title="x"),
    "publish": lambda workspace, target: workspace.publish(target),
    "stop": lambda workspace, target: workspace.stop(target),
    "resume": lambda workspace, target: workspace.resume(target),
    "delete": lambda workspace, target: workspace.delete(target),
}


def test_these_tests_know_every_way_into_the_store():
    public = {name for name in vars(Workspace) if not name.startswith("_")}
    others = {"own", "folder", "damage_warning", "gallery", "transaction"}
    assert public == {*READS, *WRITES, *others, "records", "sound_records"}


@pytest.mark.parametrize("kind", [*SHAREABLE, *PRIVATE])
def test_others_may_at_most_look(workspace, new_visitor, kind):
    owner = new_visitor()
    records = [owner.create(kind, {"a": b"mine"}, status=s) for s in ("queued", "stopped")]
    for other in (new_visitor(), workspace):
        assert other.records(kind) == other.sound_records(kind) == []
        for record in records:
            for attempt in (*WRITES.values(), Workspace.own, Workspace.folder):
                with pytest.raises((NotFoundError, LimitError)):
                    attempt(other, record.id)
            with pytest.raises(StoreError, match="already"):
                other.create(kind, id=record.id)
            for read in READS.values():
                if kind in SHAREABLE:
                    assert read(other, record.id) == read(owner, record.id)
                else:
                    with pytest.raises(NotFoundError):
                        read(other, record.id)
    assert owner.records(kind) == records[::-1]
    assert owner.parts(records[0].id) == {"a": b"mine"}


def test_read_only_shows_and_changes_nothing(workspace):
    record = workspace.create("experiment", {"a": b"x"}, status="stopped")
    locked = Workspace(open_store(), OPERATOR, read_only=True)
    assert all(read(locked, record.id) for read in READS.values())
    for write in WRITES.values():
        with pytest.raises(LimitError, match="read-only"):
            write(locked, record.id)
    assert locked.records("experiment") == [record]


def test_a_record_cannot_change_hands(new_visitor):
    visitor = new_visitor()
    with pytest.raises(TypeError, match="owner"):
        visitor.update(visitor.create("solve").id, owner=OPERATOR)


def test_only_the_operator_fills_the_gallery(workspace, new_visitor):
    visitor, record = new_visitor(), workspace.create("experiment")
    with pytest.raises(LimitError, match="operator"):
        visitor.publish(visitor.create("experiment").id)
    workspace.publish(record.id)
    assert visitor.gallery() == [record]
    workspace.publish(record.id, False)
    assert visitor.gallery() == []
    workspace.publish(record.id)
    workspace.delete(record.id)
    assert visitor.gallery() == []


def test_only_a_key_stands_for_anyone(home):
    store, key = open_store(), new_key()
    assert owner_of(store, operator_key(store)) == OPERATOR
    assert owner_of(store, key) == owner_of(store, key) != owner_of(store, new_key())
    for other in (None, "", OPERATOR, "é" * 48, key[:-1], key + "\n", operator_key(store).upper()):
        assert owner_of(store, other) is None
    Workspace(store, owner_of(store, key)).create("experiment")
    assert key.encode() not in (home / "store" / "cache.db").read_bytes()


@pytest.mark.parametrize(("field", "most"), [("title", MAX_TITLE), ("notes", MAX_NOTES)])
def test_text_has_a_longest_length(workspace, field, most):
    record = workspace.create("experiment", **{field: "é" * most})
    with pytest.raises(LimitError, match=field):
        workspace.update(record.id, **{field: "é" * (most + 1)})
