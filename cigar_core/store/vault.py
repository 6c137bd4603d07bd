"""diskcache made durable: text keys, bytes values, inside SQLite, never evicted or pickled."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import diskcache

from cigar_core.errors import StoreError

FORMAT = 1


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
                sqlite_journal_mode="truncate",
            )

    def get(self, key: str) -> bytes | None:
        with self._explained():
            value: bytes | None = self._cache.get(key, retry=True)
        return value

    def set(self, key: str, value: bytes) -> None:
        with self._explained():
            self._cache.set(key, value, retry=True)

    def delete(self, key: str) -> None:
        with self._explained():
            self._cache.delete(key, retry=True)

    def __contains__(self, key: str) -> bool:
        with self._explained():
            return key in self._cache

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of the writes inside happen, or none. Transactions may nest."""
        with self._explained(), self._cache.transact(retry=True):
            yield

    def _check_format(self) -> None:
        # The version is a file's name, so that it is written whole and read without opening
        # the database, which diskcache would write to.
        found = [int(mark.suffix[1:]) for mark in self.folder.glob("format.[0-9]*")]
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
        except (sqlite3.Error, OSError) as error:
            raise StoreError(f"The data folder {self.folder} cannot be used: {error}.") from error
