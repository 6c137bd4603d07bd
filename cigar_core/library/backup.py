"""Writing and reading backups: zip files that hold the records of every workspace."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from typing import BinaryIO

from pydantic import BaseModel

from cigar_core.errors import DamageError, NotFoundError, StoreError
from cigar_core.output.files import open_atomic
from cigar_core.output.wording import listed
from cigar_core.store.codec import UNREADABLE
from cigar_core.store.database import FORMAT
from cigar_core.store.record import Record
from cigar_core.store.store import GALLERY, Store

INDEX = "backup.json"
MOST_NAMED = 5


class Entry(BaseModel, ser_json_inf_nan="constants"):
    """A record in a backup, with the names of its parts."""

    record: Record
    parts: list[str]
    damaged: list[str] = []
    """Parts that could not be read, and are empty in the backup."""
    published: bool


class Index(BaseModel, ser_json_inf_nan="constants"):
    format: int
    entries: list[Entry]


def back_up(store: Store, path: Path) -> int:
    """Write a whole backup and count its records. Safe while the server runs.

    If something is damaged this raises, after saving the rest in a file that replaces none.
    """
    _check_target(store, path)
    with suppress(DamageError), open_atomic(path, 0o600) as file:
        return _write(store, file, whole=True)
    others = (path.with_stem(f"{path.stem}-incomplete-{number}") for number in count(1))
    free = next(name for name in chain([path], others) if not name.exists())
    with open_atomic(free, 0o600) as file:
        _write(store, file, whole=False)
    kept = "" if free == path else f", and {path} is unchanged"
    raise StoreError(
        f"The backup is incomplete. {describe_damage(store)} Everything else is in {free}{kept}. "
        "To mend the damage, run `cigar restore` with an earlier backup."
    )


def read_backup(path: Path) -> Iterator[tuple[Entry, dict[str, bytes]]]:
    """Each entry with its sound parts. The whole file is checked before the first."""
    with _opened(path) as (archive, index):
        if archive.testzip():
            raise zipfile.BadZipFile
        for entry in index.entries:
            numbers = {name: n for n, name in enumerate(entry.parts) if name not in entry.damaged}
            yield (
                entry,
                {name: archive.read(f"{entry.record.id}/{n}") for name, n in numbers.items()},
            )


def describe_damage(store: Store) -> str:
    """A sentence that names the damaged records; empty if there are none."""
    names = []
    for record_id in store.all_ids():
        try:
            with suppress(NotFoundError):
                if (entry := _snapshot(store, record_id)[0]).damaged:
                    names.append(f"{record_id} ({entry.record.kind} {entry.record.title!r})")
        except DamageError:
            names.append(record_id)
    if store.gallery_is_damaged():
        names.append("the gallery's list")
    return f"Damaged: {listed(names, MOST_NAMED)}." if names else ""


def _check_target(store: Store, path: Path) -> None:
    """Only an empty file, or a backup of the same data, may be replaced."""
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return
    try:
        with _opened(path) as (_, index):
            earlier = {entry.record.id for entry in index.entries}
    except StoreError as error:
        raise StoreError(f"{error} It was not replaced: name a new file.") from error
    if earlier and earlier.isdisjoint(store.all_ids()):
        raise StoreError(
            f"{path} is a backup of other data than that in {store.home}, so it was not replaced. "
            "Check CIGAR_HOME, or name a new file."
        )


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, Index]]:
    if not path.is_file():
        raise StoreError(f"There is no file {path}.")
    try:
        with zipfile.ZipFile(path) as archive:
            if json.loads(archive.read(INDEX))["format"] > FORMAT:
                raise StoreError(f"{path} was written by a newer CIGAR, and needs one to be read.")
            yield archive, Index.model_validate_json(archive.read(INDEX))
    except UNREADABLE as error:
        raise StoreError(f"{path} is not a whole CIGAR backup.") from error


def _write(store: Store, file: BinaryIO, *, whole: bool) -> int:
    if whole and store.gallery_is_damaged():
        raise DamageError
    entries = []
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for record_id in store.all_ids():
            with suppress(NotFoundError) if whole else suppress(NotFoundError, DamageError):
                entry, parts = _snapshot(store, record_id)
                if whole and entry.damaged:
                    raise DamageError
                for number, name in enumerate(entry.parts):
                    archive.writestr(f"{record_id}/{number}", parts.get(name, b""))
                entries.append(entry)
        archive.writestr(INDEX, Index(format=FORMAT, entries=entries).model_dump_json())
    if not entries:
        cause = describe_damage(store) or "Check CIGAR_HOME."
        raise StoreError(f"{store.home} holds nothing to back up, so no file was written. {cause}")
    return len(entries)


def _snapshot(store: Store, record_id: str) -> tuple[Entry, dict[str, bytes]]:
    with store.transaction():
        record, names = store.record(record_id), store.part_names(record_id)
        parts, published = store.sound_parts(record_id), record_id in store.listed(GALLERY)
    damaged = [name for name in names if name not in parts]
    return Entry(record=record, parts=names, damaged=damaged, published=published), parts
