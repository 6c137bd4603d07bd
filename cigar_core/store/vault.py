"""diskcache made durable: text keys, bytes values, inside SQLite, never evicted or pickled."""

import errno
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import diskcache

from cigar_core.errors import StoreError

FORMAT = 1
JOURNAL_BYTES = 2**22
DISK_FULL = "The disk is full. What was stored before is safe; free some space and try again."


class DamageError(StoreError):
    """One stored value is at fault, and not the store as a whole."""

    def __str__(self) -> str:
        return "Part of this record is damaged and cannot be read. A backup can restore it."


class BytesOnly(diskcache.Disk):  # type: ignore[misc]
    def put(self, key: str) -> tuple[str, bool]:
        return str(key), True

    def get(self, key: str, raw: bool) -> str:
        return key

    def store(self, value: bytes, read: bool, key: Any = None) -> tuple[int, int, None, bytes]:
        return 0, diskcache.core.MODE_RAW, None, bytes(value)

    def fetch(self, mode: int, filename: str | None, value: Any, read: bool) -> bytes:
        return value if isinstance(value, bytes) else b""


class Vault:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with self._explained():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._check_format()
            self._cache = diskcache.Cache(
                folder,
                disk=BytesOnly,
                eviction_policy="none",
                cull_limit=0,
                sqlite_synchronous=2,
                # Before 3.51.3, SQLite's write-ahead log has a rare race between connections.
                # A journal that keeps its room also lets a full disk be read and tidied.
                sqlite_journal_mode="persist",
                sqlite_journal_size_limit=JOURNAL_BYTES,
                # Wiping or moving freed pages as part of a deletion would need room in the journal.
                sqlite_secure_delete=0,
                sqlite_auto_vacuum=2,
            )

    def get(self, key: str) -> bytes | None:
        """SQLite does not notice a changed byte, so each value is tagged with its checksum."""
        value: bytes | None
        with self._explained():
            value, checksum = self._cache.get(key, tag=True)
        if checksum not in (None, zlib.crc32(value or b"")):
            raise DamageError
        return value

    def size(self, key: str) -> int | None:
        """Of a damaged value too."""
        with self._explained():
            value = self._cache.get(key)
        return None if value is None else len(value)

    def set(self, key: str, value: bytes) -> None:
        with self._explained():
            self._cache.set(key, value, tag=zlib.crc32(value))

    def delete(self, key: str) -> None:
        with self._explained():
            self._cache.delete(key)

    def keys(self, prefix: str) -> list[str]:
        """Scans every key."""
        with self._explained():
            return [key for key in self._cache if key.startswith(prefix)]

    def shrink(self) -> None:
        """Give freed room back to the disk. If that fails, later writes still reuse it."""
        with suppress(sqlite3.Error):
            if not (connection := self._cache._con).in_transaction:
                connection.executescript("PRAGMA incremental_vacuum")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the writes inside happen, or none. Transactions may nest."""
        with self._explained(), self._cache.transact():
            yield

    def _check_format(self) -> None:
        # The version is a file's name, so that it is written whole and read without opening
        # the database, which diskcache would write to.
        marks = (mark.suffix[1:] for mark in self.folder.glob("format.*"))
        found = [int(mark) for mark in marks if mark.isdecimal()]
        if found and max(found) > FORMAT:
            raise StoreError(
                f"The data in {self.folder} was written by a newer CIGAR (format {max(found)}; "
                f"this one reads up to {FORMAT}) and has been left untouched. Upgrade CIGAR."
            )
        if not found:
            (self.folder / f"format.{FORMAT}").touch()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, diskcache.Timeout) as error:
            # After a full disk SQLite rolls back by itself, and diskcache's own attempt then fails.
            cause = error.__context__ if "cannot rollback" in str(error) else error
            if "disk is full" in str(cause) or getattr(cause, "errno", None) == errno.ENOSPC:
                raise StoreError(DISK_FULL) from error
            reason = str(cause) or "it is locked or read-only"
            raise StoreError(f"The data folder {self.folder} cannot be used: {reason}.") from error
