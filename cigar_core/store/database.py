"""A key-value database with checksums and transactions, whose failures are `StoreError`s."""

import errno
import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import diskcache

from cigar_core.errors import DamageError, StoreError
from cigar_core.store.sqlite_cache import SqliteCache

FORMAT = 1
NO_CHECKSUM = -1
"""The tag of a value that is known to be damaged. It matches no bytes."""
DISK_FULL = "The disk is full. What was stored before is safe; free some space and try again."


class Database:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._thread = threading.local()
        with self._as_store_errors():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._check_format()
            self._cache = SqliteCache(folder)

    def get(self, key: str) -> bytes | None:
        """The value, checked against its checksum, since SQLite does not notice a changed byte."""
        with self._as_store_errors():
            stored: tuple[bytes | None, int | None] = self._cache.get(key, tag=True)
        value, checksum = stored
        if checksum not in (None, zlib.crc32(value or b"")):
            raise DamageError
        return value

    def is_damaged(self, key: str) -> bool:
        with suppress(DamageError):
            self.get(key)
            return False
        return True

    def size(self, key: str) -> int | None:
        """The length of the value, even of a damaged one; None if there is none."""
        with self._as_store_errors():
            value = self._cache.get(key)
        return None if value is None else len(value)

    def set(self, key: str, value: bytes) -> None:
        with self.transaction():
            self._cache.set(key, value, tag=zlib.crc32(value))

    def mend(self, key: str, value: bytes) -> bool:
        """Write `value` if the checksum shows that it is what the key held before the damage."""
        with self.transaction():
            found, checksum = self._cache.get(key, tag=True)
            if same := checksum == zlib.crc32(value) or (
                checksum != NO_CHECKSUM and found == value
            ):
                self.set(key, value)
        return bool(same)

    def mark_damaged(self, key: str) -> None:
        with self.transaction():
            self._cache.set(key, b"", tag=NO_CHECKSUM)

    def delete(self, key: str) -> None:
        with self.transaction():
            self._cache.delete(key)
            self.wipe()

    def keys(self, prefix: str, containing: bytes = b"") -> list[str]:
        """The keys that start with `prefix` and whose values hold `containing`, oldest first."""
        with self._as_store_errors():
            return self._cache.keys(prefix, containing)

    def wipe(self) -> None:
        """When this transaction ends, leave no earlier value in any of the store's files."""
        self._thread.wipe = True

    def after_commit(self, action: Callable[[], None]) -> None:
        """Run `action` once the outermost transaction has committed, and never if it fails."""
        self._thread.after_commit.append(action)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the writes inside happen, or none. Transactions may nest."""
        with self._as_store_errors():
            if outermost := not self._cache.in_transaction:
                self._cache.choose_wiping()
                self._thread.after_commit = []
            with self._cache.transact():
                yield
            for action in self._thread.after_commit if outermost else ():
                action()
            if outermost and vars(self._thread).pop("wipe", False):
                self._cache.wipe()

    def close(self) -> None:
        """Close this thread's connection now, as Windows needs before the folder is removed."""
        self._cache.close()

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
    def _as_store_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, diskcache.Timeout) as error:
            # After a full disk SQLite rolls back by itself, and diskcache's own attempt then fails.
            cause = error.__context__ if "cannot rollback" in str(error) else error
            if "disk is full" in str(cause) or getattr(cause, "errno", None) == errno.ENOSPC:
                raise StoreError(DISK_FULL) from error
            reason = str(cause) or "it is locked or read-only"
            raise StoreError(f"The data folder {self.folder} cannot be used: {reason}.") from error
