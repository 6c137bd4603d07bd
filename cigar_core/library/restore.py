"""Restoring a backup. Only missing and damaged values are replaced."""

from itertools import chain, count
from pathlib import Path

from cigar_core.errors import DamageError, NotFoundError
from cigar_core.library.backup import Entry, read_backup
from cigar_core.library.case_bases import NamedCaseBase
from cigar_core.library.plan_memory import KIND as PLAN_MEMORY
from cigar_core.library.stored_plans import StoredPlans
from cigar_core.store import Record, Store, Workspace
from cigar_core.store.store import GALLERY

FOUND_BY_NAME = (NamedCaseBase.KIND, PLAN_MEMORY)
KEPT_OF_NAME = 45
"""Leaves room, within a memory's longest name, to mark it as restored."""
RESULTS = ("scores/", "details/", "outcome", "result")
"""The parts that a job makes again when it is resumed."""


def restore(store: Store, path: Path) -> tuple[int, int]:
    """Add missing records and mend damaged ones. Counts those changed and those left alone."""
    changed, gallery_lost = [], store.gallery_is_damaged()
    for entry, parts in read_backup(path):
        with store.transaction():
            try:
                changed.append(_mend(store, entry, parts))
                publish = gallery_lost
            except NotFoundError:
                _add(store, entry, parts)
                changed.append(publish := True)
            if publish and entry.published:
                store.add_to_list(GALLERY, entry.record.id)
    if store.gallery_is_damaged():
        store.set_list(GALLERY, [])
    return changed.count(True), changed.count(False)


def _add(store: Store, entry: Entry, parts: dict[str, bytes]) -> None:
    record = _as_restored(store, entry.record)
    store.add(record, {name: parts.get(name, b"") for name in entry.parts}, limited=False)
    for name in entry.damaged:
        store.database.mark_damaged(f"part/{record.id}/{name}")
    _mend(store, entry, parts)


def _mend(store: Store, entry: Entry, old: dict[str, bytes]) -> bool:
    """Mend a stored record from the backup's parts. Returns whether anything changed."""
    record_id, changed = entry.record.id, False
    try:
        store.record(record_id)
    except DamageError:
        store.put(record := _as_restored(store, entry.record))
        store.update(record_id, status=record.status)
        changed = True
    damaged = store.damaged_parts(record_id)
    for name in damaged & old.keys():
        if store.database.mend(f"part/{record_id}/{name}", old[name]):
            damaged.remove(name)
            changed = True
    # What is still damaged has changed since the backup, and other parts may depend on it.
    if entry.record.kind == PLAN_MEMORY:
        workspace = Workspace(store, entry.record.owner)
        return StoredPlans(workspace, store.record(record_id)).mend(old) or changed
    return _mend_results(store, entry.record, old, damaged) or changed


def _mend_results(store: Store, then: Record, old: dict[str, bytes], damaged: set[str]) -> bool:
    """Replace damaged results with the backup's. Drop those it lacks, so that they rerun."""
    present = set(store.part_names(then.id))
    parts = {name: data for name, data in old.items() if name in damaged or name not in present}
    lost = {name for name in damaged - old.keys() if name.startswith(RESULTS)}
    # A unit's details mark it as finished, and fit only the scores that were written with them.
    for unit in (name.removeprefix("scores/") for name in present if name.startswith("scores/")):
        scores, details = f"scores/{unit}", f"details/{unit}"
        if details in parts and scores in old:
            parts[scores] = old[scores]
        elif scores in damaged and details in present and not {scores, details} <= old.keys():
            lost.add(details)
    if not (parts or lost):
        return False
    status = "interrupted" if then.active or lost else then.status
    state = {"summary": {} if lost else then.summary, "progress": then.progress}
    store.update(then.id, parts, limited=False, status=status, seconds_left=None, **state)
    store.drop_parts(then.id, lost)
    return True


def _as_restored(store: Store, record: Record) -> Record:
    """The record to store: interrupted if it was active, and renamed if its name is taken."""
    changes = {"status": "interrupted"} if record.active else {}
    if record.kind in FOUND_BY_NAME:
        others = Workspace(store, record.owner).records(record.kind)
        taken = {other.title.casefold() for other in others}
        marked = (f"{record.title[:KEPT_OF_NAME]} (restored {number})" for number in count(1))
        names = chain([record.title], marked)
        changes["title"] = next(name for name in names if name.casefold() not in taken)
    return record.model_copy(update=changes)
