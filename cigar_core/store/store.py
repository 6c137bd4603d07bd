"""Records and their parts, whoever owns them. Pages and commands go through `Workspace`."""

import json
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout
from platformdirs import user_data_path
from pydantic import ValidationError

from cigar_core.errors import NotFoundError, StoreError
from cigar_core.store.record import Record
from cigar_core.store.vault import Vault

QUEUE = "queue"


class Store:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.vault = Vault(home / "store")
        self.scratch = home / "run"
        """Locks and signals between processes; nothing here needs to be kept."""
        self.scratch.mkdir(mode=0o700, exist_ok=True)

    def add(self, record: Record, parts: Mapping[str, bytes] | None = None) -> Record:
        with self.vault.transaction():
            self._write(record)
            self.enlist(f"owner/{record.owner}", record.id)
            if record.parent:
                self.enlist(f"pieces/{record.parent}", record.id)
            return self.update(record.id, parts, status=record.status)

    def record(self, record_id: str) -> Record:
        record = self._read(record_id)
        if record.status == "running" and not self.is_locked(record_id):
            record = self._read(record_id)  # it may have finished since the first look
            if record.status == "running":
                carries_on = record_id in self.listed(QUEUE)
                return record.model_copy(
                    update={"status": "queued" if carries_on else "interrupted"}
                )
        return record

    def update(
        self, record_id: str, parts: Mapping[str, bytes] | None = None, **changes: Any
    ) -> Record:
        """Write parts and change fields, all or nothing. The queue follows the status."""
        with self.vault.transaction():
            record = self._read(record_id)
            count, size = record.parts, record.size
            for name, data in (parts or {}).items():
                replaced = self.vault.get(f"part/{record_id}/{name}")
                if replaced is None:
                    self.vault.set(f"name/{record_id}/{count}", name.encode())
                    count += 1
                size += len(data) - len(replaced or b"")
                self.vault.set(f"part/{record_id}/{name}", data)
            record = record.model_copy(update=changes | {"parts": count, "size": size})
            self._write(record)
            if changes.get("status") == "queued":
                self.enlist(QUEUE, record_id)
            elif "status" in changes and not record.active:
                self.delist(QUEUE, record_id)
        return record

    def part(self, record_id: str, name: str) -> bytes | None:
        return self.vault.get(f"part/{record_id}/{name}")

    def part_names(self, record_id: str) -> list[str]:
        names: list[str] = []
        while (name := self.vault.get(f"name/{record_id}/{len(names)}")) is not None:
            names.append(name.decode())
        return names

    def delete(self, record_id: str, owner: str) -> None:
        with self.vault.transaction():
            for piece in self.listed(f"pieces/{record_id}"):
                self.delete(piece, owner)
            for index, name in enumerate(self.part_names(record_id)):
                self.vault.delete(f"part/{record_id}/{name}")
                self.vault.delete(f"name/{record_id}/{index}")
            self.vault.delete(f"record/{record_id}")
            self.vault.delete(f"list/pieces/{record_id}")
            self.delist(f"owner/{owner}", record_id)
            self.delist(QUEUE, record_id)

    def listed(self, name: str) -> list[str]:
        """The ids in a named list, oldest first."""
        ids: list[str] = json.loads(self.vault.get(f"list/{name}") or b"[]")
        return ids

    def enlist(self, name: str, record_id: str) -> None:
        with self.vault.transaction():
            if record_id not in (ids := self.listed(name)):
                self.vault.set(f"list/{name}", json.dumps([*ids, record_id]).encode())

    def delist(self, name: str, record_id: str) -> None:
        with self.vault.transaction():
            if record_id in (ids := self.listed(name)):
                ids.remove(record_id)
                self.vault.set(f"list/{name}", json.dumps(ids).encode())

    def lock(self, name: str) -> BaseFileLock:
        """Held by whichever process is working on `name`; the system frees it if that one dies."""
        return FileLock(self.scratch / f"{name}.lock", thread_local=False)

    def is_locked(self, name: str) -> bool:
        try:
            with self.lock(name).acquire(blocking=False):
                return False
        except Timeout:
            return True

    def _read(self, record_id: str) -> Record:
        data = self.vault.get(f"record/{record_id}")
        if data is None:
            raise NotFoundError("Nothing is stored under this id. It may have been deleted.")
        try:
            return Record.model_validate_json(data)
        except ValidationError as error:
            raise StoreError("This record is damaged and cannot be read.") from error

    def _write(self, record: Record) -> None:
        self.vault.set(f"record/{record.id}", record.model_dump_json().encode())


def data_home() -> Path:
    chosen = os.environ.get("CIGAR_HOME")
    return (Path(chosen).expanduser() if chosen else user_data_path("cigar", False)).resolve()


def open_store(home: Path | None = None) -> Store:
    """One `Store` for each folder in each process."""
    return _open(home or data_home())


_open = cache(Store)
