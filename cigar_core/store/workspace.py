"""One person's view of the store. Ownership is checked here, on every access."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from cigar_core.errors import CigarError, LimitError, NotFoundError, StoreError
from cigar_core.store.record import OPERATOR, Record
from cigar_core.store.store import GALLERY, Store, open_store

MAX_TITLE = 200
MAX_NOTES = 3000
READ_ONLY = "This server is read-only: it shows results and starts no work."
SHAREABLE = ("experiment", "study")
"""Kinds that anyone who knows the id may look at. Only the owner may change them."""


class Workspace:
    """One owner's access to the store."""

    def __init__(self, store: Store, owner: str, *, read_only: bool = False) -> None:
        self._store = store
        self.owner = owner
        self.is_operator = owner == OPERATOR
        self.read_only = read_only
        self.home = store.home

    def create(self, kind: str, parts: Mapping[str, bytes] | None = None, **fields: Any) -> Record:
        """Store a new record. With `status="queued"` it is a job for the worker."""
        self._check_writable(fields)
        record = Record(kind=kind, owner=self.owner, **fields)
        if record.parent:
            self.own(record.parent)
        return self._store.add(record, parts)

    def records(self, *kinds: str) -> list[Record]:
        """This workspace's records of these kinds, newest first. Damaged ones are always listed."""
        found = []
        for record_id in reversed(self._store.listed(f"owner/{self.owner}")):
            try:
                with suppress(NotFoundError):
                    found.append(self._store.record(record_id))
            except StoreError:
                found.append(Record(id=record_id, kind="", owner=self.owner, status="damaged"))
        return [record for record in found if record.kind in kinds or record.status == "damaged"]

    def sound_records(self, kind: str) -> list[Record]:
        """As `records`, without the damaged ones."""
        return [record for record in self.records(kind) if record.kind == kind]

    def damage_warning(self, memory: str) -> str:
        """The warning for a memory that was not found; empty unless some record is damaged."""
        if not any(record.status == "damaged" for record in self.records()):
            return ""
        return (
            f"A stored record is damaged, and may be the memory {memory!r}. "
            "To mend it, restore a backup with `cigar restore`."
        )

    def view(self, record_id: str, *kinds: str) -> Record:
        """A record of this workspace or a shareable one, and of one of `kinds` if given."""
        record = self._store.record(record_id)
        visible = record.owner == self.owner or record.kind in SHAREABLE
        if not visible or (kinds and record.kind not in kinds):
            raise NotFoundError("Nothing of this kind is stored under this id.")
        return record

    def own(self, record_id: str, *kinds: str) -> Record:
        """As `view`, but only a record of this workspace."""
        record = self.view(record_id, *kinds)
        if record.owner != self.owner:
            raise NotFoundError("This belongs to someone else, so you can only look at it.")
        return record

    def part(self, record_id: str, name: str) -> bytes | None:
        return self._store.part(self.view(record_id).id, name)

    def part_names(self, record_id: str) -> list[str]:
        """The names of a record's parts, in the order they were first written."""
        return self._store.part_names(self.view(record_id).id)

    def parts(self, record_id: str, prefix: str = "") -> dict[str, bytes]:
        names = self.part_names(record_id)
        found = {n: self._store.part(record_id, n) for n in names if n.startswith(prefix)}
        return {name: data for name, data in found.items() if data is not None}

    def folder(self, record_id: str) -> Path:
        return self._store.folder(self.own(record_id).id)

    def sound_parts(self, record_id: str, prefix: str = "") -> dict[str, bytes]:
        """As `parts`, but a damaged one is left out instead of raising."""
        return self._store.sound_parts(self.view(record_id).id, prefix)

    def damaged_parts(self, record_id: str) -> set[str]:
        return self._store.damaged_parts(self.view(record_id).id)

    def update(
        self, record_id: str, parts: Mapping[str, bytes] | None = None, **changes: Any
    ) -> Record:
        self._check_writable(changes)
        if fixed := changes.keys() & {"id", "kind", "owner", "parent", "limited"}:
            raise TypeError(f"A record's {fixed.pop()} cannot be changed.")
        return self._store.update(self.own(record_id).id, parts, **changes)

    def gallery(self) -> list[Record]:
        published = []
        for record_id in reversed(self._store.listed(GALLERY)):
            with suppress(NotFoundError, StoreError):
                published.append(self.view(record_id))
        return published

    def publish(self, record_id: str, published: bool = True) -> None:
        self._check_writable()
        if not self.is_operator:
            raise LimitError("Only the operator can change the gallery.")
        change = self._store.add_to_list if published else self._store.remove_from_list
        change(GALLERY, self.own(record_id, "experiment").id)

    def stop(self, record_id: str) -> None:
        with self._store.transaction():
            for record in self._with_children(record_id):
                if record.active:
                    self._store.update(record.id, status="stopped", seconds_left=None)

    def resume(self, record_id: str) -> None:
        """Put unfinished work back in the worker's queue."""
        with self._store.transaction():
            for record in self._with_children(record_id):
                if record.resumable:
                    self._store.update(record.id, status="queued", message="")

    def delete(self, record_id: str) -> None:
        self._check_writable()
        if record_id not in self._store.listed(f"owner/{self.owner}"):
            self.own(record_id)
        if self._store.is_readable(record_id) and (study := self.own(record_id).parent):
            raise CigarError(f"This is part of the study {study}. Delete that as a whole.")
        self._store.delete(record_id, self.owner)

    def transaction(self) -> AbstractContextManager[None]:
        return self._store.transaction()

    def _check_writable(self, fields: Mapping[str, Any] | None = None) -> None:
        if self.read_only:
            raise LimitError(READ_ONLY)
        for name, most in (("title", MAX_TITLE), ("notes", MAX_NOTES)):
            if len((fields or {}).get(name, "")) > most:
                raise LimitError(f"The {name} may have up to {most:,} characters.")

    def _with_children(self, record_id: str) -> list[Record]:
        self._check_writable()
        records = [self.own(record_id)]
        for child in self._store.listed(f"pieces/{record_id}"):
            with suppress(NotFoundError, StoreError):
                records.append(self.own(child))
        return records


def operator_workspace() -> Workspace:
    """The workspace of the command line and the Python API."""
    return Workspace(open_store(), OPERATOR)
