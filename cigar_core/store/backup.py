"""Every workspace in one zip file, and back again without touching what is already there."""

import json
import os
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from pydantic import BaseModel

from cigar_core.errors import NotFoundError, StoreError
from cigar_core.store.codec import UNREADABLE
from cigar_core.store.record import Record, new_id
from cigar_core.store.store import GALLERY, Store
from cigar_core.store.vault import FORMAT
from cigar_core.store.workspace import Workspace

INDEX = "backup.json"
FOUND_BY_NAME = ("case-base", "plan-memory")
KEPT_OF_NAME = 45
"""Leaves room, within a memory's longest name, to mark it as restored."""


class Entry(BaseModel, ser_json_inf_nan="constants"):
    record: Record
    parts: list[str]
    published: bool


class Index(BaseModel, ser_json_inf_nan="constants"):
    format: int
    entries: list[Entry]


@dataclass(frozen=True)
class Tally:
    copied: int
    skipped: int
    """In a backup, damaged records; in a restore, those that were there already."""


def back_up(store: Store, path: Path) -> Tally:
    """Safe while the server runs. The file appears whole or not at all."""
    draft, entries, damaged = path.with_name(f".{new_id()}.zip"), [], 0
    gallery = store.listed(GALLERY)
    try:
        draft.touch(0o600)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for record_id in store.all_ids():
                try:
                    record, parts = _snapshot(store, record_id)
                except NotFoundError:
                    continue
                except StoreError:
                    damaged += 1
                    continue
                for number, data in enumerate(parts.values()):
                    archive.writestr(f"{record_id}/{number}", data)
                published = record_id in gallery
                entries.append(Entry(record=record, parts=list(parts), published=published))
            archive.writestr(INDEX, Index(format=FORMAT, entries=entries).model_dump_json())
        with draft.open("ab") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return Tally(len(entries), damaged)


def restore(store: Store, path: Path) -> Tally:
    """Add the records that are missing or damaged."""
    if not path.is_file():
        raise StoreError(f"There is no file {path}.")
    try:
        with zipfile.ZipFile(path) as archive:
            if json.loads(archive.read(INDEX))["format"] > FORMAT:
                raise StoreError(f"{path} was written by a newer CIGAR. Upgrade to restore it.")
            index = Index.model_validate_json(archive.read(INDEX))
            if archive.testzip():
                raise zipfile.BadZipFile
            missing = [entry for entry in index.entries if not _is_sound(store, entry.record.id)]
            for entry in missing:
                files = (f"{entry.record.id}/{number}" for number in range(len(entry.parts)))
                _put_back(
                    store, entry, dict(zip(entry.parts, map(archive.read, files), strict=True))
                )
    except UNREADABLE as error:
        raise StoreError(f"{path} is not a whole CIGAR backup.") from error
    return Tally(len(missing), len(index.entries) - len(missing))


def _snapshot(store: Store, record_id: str) -> tuple[Record, dict[str, bytes]]:
    with store.vault.transaction():
        names = store.part_names(record_id)
        return store.record(record_id), {name: store.part(record_id, name) or b"" for name in names}


def _is_sound(store: Store, record_id: str) -> bool:
    with suppress(NotFoundError, StoreError):
        return bool(_snapshot(store, record_id))
    return False


def _free_name(workspace: Workspace, record: Record) -> str:
    taken = {other.title.casefold() for other in workspace.records(record.kind)}
    marked = (f"{record.title[:KEPT_OF_NAME]} (restored {number})" for number in count(1))
    return next(name for name in chain([record.title], marked) if name.casefold() not in taken)


def _put_back(store: Store, entry: Entry, parts: dict[str, bytes]) -> None:
    record = entry.record
    changes: dict[str, object] = {"parts": 0, "size": 0}
    if record.active:
        changes["status"] = "interrupted"
    with store.vault.transaction():
        store.erase(record.id, record.owner)
        if record.kind in FOUND_BY_NAME:
            changes["title"] = _free_name(Workspace(store, record.owner), record)
        store.add(record.model_copy(update=changes), parts, limited=False)
        if entry.published:
            store.enlist(GALLERY, record.id)
