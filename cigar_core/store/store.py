"""The records and parts of all owners. Pages and commands go through `Workspace`."""

import json
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from filelock import BaseFileLock, FileLock, Timeout
from platformdirs import user_data_path
from pydantic import ValidationError

from cigar_core.errors import DamageError, NotFoundError, StoreError
from cigar_core.settings.hosting import Hosting, hosting_from_environment
from cigar_core.store.database import Database
from cigar_core.store.limits import check_queue, check_storage
from cigar_core.store.record import OPERATOR, VISITOR_PREFIX, Record

QUEUE = "queue"
GALLERY = "gallery"
WORKER_LOCK = "worker"
SERVER_LOCK = "server"
"""Held by a server, which restarts the worker while there is work in the queue."""
RECORD_BYTES = 4000
"""What a record counts for against limits on storage, beside its parts."""


class Store:
    """The records of all owners in one data folder, with the queue and the locks."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.database = Database(home / "store")
        self.transaction = self.database.transaction
        self.scratch = home / "run"
        """Locks and signals between processes; nothing here needs to be kept."""
        self.scratch.mkdir(mode=0o700, exist_ok=True)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as the folder's path, which the receiving process opens."""
        return open_store, (self.home,)

    @property
    def hosting(self) -> Hosting:
        """The settings that the server last started with, which the worker obeys too."""
        try:
            return Hosting.model_validate_json(
                self.database.get("hosting") or b"{}", extra="ignore"
            )
        except DamageError:
            return hosting_from_environment()

    @hosting.setter
    def hosting(self, hosting: Hosting) -> None:
        with suppress(StoreError):
            if self.database.get("hosting") and hosting == self.hosting:
                return  # so that a server can start on a full disk
        self.database.set("hosting", hosting.model_dump_json().encode())

    def add(
        self, record: Record, parts: Mapping[str, bytes] | None = None, *, limited: bool = True
    ) -> Record:
        with self.transaction():
            if self.database.size(f"record/{record.id}") is not None:
                raise StoreError("Something is already stored under this id.")
            self._charge(record.owner, RECORD_BYTES, limited)
            self.put(record)
            return self.update(record.id, parts, limited=limited, status=record.status)

    def put(self, record: Record) -> None:
        """Write a record, with its size counted from the parts already stored under its id."""
        with self.transaction():
            keys = self.database.keys(f"part/{record.id}/")
            size = sum(self.database.size(key) or 0 for key in keys)
            self._write(record.model_copy(update={"parts": len(keys), "size": size}))
            for name in _lists_of(record) - {QUEUE}:
                self.add_to_list(name, record.id)

    def record(self, record_id: str) -> Record:
        """The record. If the process that ran it has died, it is queued or interrupted."""
        record = self._read(record_id)
        if record.status == "running" and not self.is_locked(record_id):
            record = self._read(record_id)  # it may have finished since the first look
            if record.status == "running":
                has_worker = self.is_locked(SERVER_LOCK) or self.is_locked(WORKER_LOCK)
                carries_on = has_worker and record_id in self.listed(QUEUE)
                return record.model_copy(
                    update={"status": "queued" if carries_on else "interrupted"}
                )
        return record

    def update(
        self,
        record_id: str,
        parts: Mapping[str, bytes] | None = None,
        *,
        limited: bool = True,
        **changes: Any,
    ) -> Record:
        """Write parts and change fields, all or nothing. The queue follows the status."""
        with self.transaction():
            record = self._read(record_id)
            count, size = record.parts, record.size
            for name, data in (parts or {}).items():
                replaced = self.database.size(f"part/{record_id}/{name}")
                if replaced is None:  # the format lists the names, though the keys tell them too
                    self.database.set(f"name/{record_id}/{count}", name.encode())
                    count += 1
                size += len(data) - (replaced or 0)
                self.database.set(f"part/{record_id}/{name}", data)
            self._charge(record.owner, size - record.size, limited)
            if changes.keys() & {"title", "notes"} or b"" in (parts or {}).values():
                self.database.wipe()
            record = record.model_copy(update=changes | {"parts": count, "size": size})
            self._write(record)
            if changes.get("status") == "queued":
                self._enqueue(record)
            elif "status" in changes and not record.active:
                self.remove_from_list(QUEUE, record_id)
        return record

    def part(self, record_id: str, name: str) -> bytes | None:
        return self.database.get(f"part/{record_id}/{name}")

    def part_names(self, record_id: str) -> list[str]:
        prefix = f"part/{record_id}/"
        return [key.removeprefix(prefix) for key in self.database.keys(prefix)]

    def sound_parts(self, record_id: str, prefix: str = "") -> dict[str, bytes]:
        """The parts whose names start with `prefix`, without the damaged ones."""
        parts = {}
        for name in self.part_names(record_id):
            with suppress(DamageError):
                if name.startswith(prefix) and (data := self.part(record_id, name)) is not None:
                    parts[name] = data
        return parts

    def damaged_parts(self, record_id: str) -> set[str]:
        prefix = f"part/{record_id}/"
        return {
            name for name in self.part_names(record_id) if self.database.is_damaged(prefix + name)
        }

    def drop_parts(self, record_id: str, names: Iterable[str]) -> None:
        with self.transaction():
            record = self._read(record_id)
            for key in (f"part/{record_id}/{name}" for name in names):
                self._charge(record.owner, -(self.database.size(key) or 0), limited=False)
                self.database.delete(key)
            kept = self.part_names(record_id)
            for number, name in enumerate(kept):
                self.database.set(f"name/{record_id}/{number}", name.encode())
            for number in range(len(kept), record.parts):
                self.database.delete(f"name/{record_id}/{number}")
            self.put(record)

    def delete(self, record_id: str, owner: str) -> None:
        """Remove a record, even a damaged one, with its children and all computations on it."""
        with self.transaction():
            for child in self.listed(f"pieces/{record_id}"):
                self.delete(child, owner)
            parts = self.database.keys(f"part/{record_id}/")
            if self.database.size(f"record/{record_id}") is not None:
                freed = RECORD_BYTES + sum(self.database.size(key) or 0 for key in parts)
                self._charge(owner, -freed, limited=False)
            names = self.database.keys(f"name/{record_id}/")
            for key in (*parts, *names, f"record/{record_id}", f"list/pieces/{record_id}"):
                self.database.delete(key)
            for name in (f"owner/{owner}", QUEUE, GALLERY):
                self.remove_from_list(name, record_id)
            for other in self._readable(self.all_ids(mentioning=f'"{record_id}"')):
                if other.kind == "computation":
                    self.delete(other.id, other.owner)
            self.database.after_commit(partial(self._remove_files, record_id))

    def folder(self, record_id: str) -> Path:
        """Where a record's unfinished work may keep files, which go when the record does."""
        return self.home / "unfinished" / f"record-{quote(record_id, safe='')}"

    def is_readable(self, record_id: str) -> bool:
        return bool(self._readable([record_id]))

    def all_ids(self, mentioning: str = "") -> list[str]:
        keys = self.database.keys("record/", mentioning.encode())
        return [key.removeprefix("record/") for key in keys]

    def all_records(self) -> list[Record]:
        """Every owner's readable records, oldest first."""
        return sorted(self._readable(self.all_ids()), key=lambda record: record.created)

    def listed(self, name: str) -> list[str]:
        """The ids in a named list, oldest first."""
        try:
            ids: list[str] = json.loads(self.database.get(f"list/{name}") or b"[]")
        except DamageError:
            if name == GALLERY:
                return []  # the records do not tell, so it is left for a restore to mend
            with self.transaction():
                ids = [record.id for record in self.all_records() if name in _lists_of(record)]
                self.set_list(name, ids)
        return ids

    def set_list(self, name: str, ids: list[str]) -> None:
        self.database.set(f"list/{name}", json.dumps(ids).encode())

    def gallery_is_damaged(self) -> bool:
        return self.database.is_damaged(f"list/{GALLERY}")

    def add_to_list(self, name: str, record_id: str) -> None:
        with self.transaction():
            if record_id not in (ids := self.listed(name)):
                self.set_list(name, [*ids, record_id])

    def remove_from_list(self, name: str, record_id: str) -> None:
        with self.transaction():
            if record_id in (ids := self.listed(name)):
                ids.remove(record_id)
                self.set_list(name, ids)

    def lock(self, name: str) -> BaseFileLock:
        """The lock of the process that works on `name`. The system frees it if that one dies."""
        return FileLock(self.scratch / f"{name}.lock", thread_local=False)

    def is_locked(self, name: str) -> bool:
        try:
            with self.lock(name).acquire(blocking=False):
                return False
        except Timeout:
            return True

    def _remove_files(self, record_id: str) -> None:
        with suppress(OSError):
            Path(self.lock(record_id).lock_file).unlink()
        shutil.rmtree(self.folder(record_id), ignore_errors=True)

    def _readable(self, record_ids: Iterable[str]) -> list[Record]:
        records = []
        for record_id in record_ids:
            with suppress(NotFoundError, DamageError):
                records.append(self._read(record_id))
        return records

    def _enqueue(self, record: Record) -> None:
        if record.owner.startswith(VISITOR_PREFIX):
            waiting = self._readable(set(self.listed(QUEUE)) - {record.id})
            check_queue(self.hosting, record, [r for r in waiting if r.owner != OPERATOR])
        self.add_to_list(QUEUE, record.id)

    def _charge(self, owner: str, size: int, limited: bool) -> None:
        """Keep count of the bytes that each visitor, and all of them, have stored."""
        if size and owner.startswith(VISITOR_PREFIX):
            keys = {f"usage/{owner}": owner, "usage": VISITOR_PREFIX}
            totals = [self._usage(key, owners) + size for key, owners in keys.items()]
            if limited and size > 0:
                check_storage(self.hosting, *totals)
            for key, total in zip(keys, totals, strict=True):
                self.database.set(key, str(total).encode())

    def _usage(self, key: str, owner_prefix: str) -> int:
        try:
            return int(self.database.get(key) or 0)
        except DamageError:
            records = (r for r in self.all_records() if r.owner.startswith(owner_prefix))
            return sum(RECORD_BYTES + record.size for record in records)

    def _read(self, record_id: str) -> Record:
        data = self.database.get(f"record/{record_id}")
        if data is None:
            raise NotFoundError("Nothing is stored under this id. It may have been deleted.")
        try:
            return Record.model_validate_json(data)
        except ValidationError as error:
            raise DamageError from error

    def _write(self, record: Record) -> None:
        self.database.set(f"record/{record.id}", record.model_dump_json().encode())


def _lists_of(record: Record) -> set[str]:
    lists = {f"owner/{record.owner}": True, f"pieces/{record.parent}": record.parent}
    return {name for name, belongs in (lists | {QUEUE: record.active}).items() if belongs}


def data_home() -> Path:
    chosen = os.environ.get("CIGAR_HOME")
    return (Path(chosen).expanduser() if chosen else user_data_path("cigar", False)).resolve()


def open_store(home: Path | None = None) -> Store:
    """The store in `home`, by default the user's. A process opens each folder once."""
    return _open(home or data_home())


_open = cache(Store)
