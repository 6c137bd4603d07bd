"""The SQLite file under diskcache: its connections, and wiping what was deleted from it."""

import shutil
import sqlite3
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Any

import diskcache

JOURNAL_BYTES = 2**22
"""The journal keeps this much room, so that a full disk can still be read and tidied."""
PAGES_PER_STEP = 200
"""Few enough for the journal's room."""
REWRITTEN_BYTES = 20_000_000
"""Rewriting a larger file after each deletion would hold everyone up."""


class BytesOnly(diskcache.Disk):  # type: ignore[misc]
    def put(self, key: str) -> tuple[str, bool]:
        return str(key), True

    def get(self, key: str, raw: bool) -> str:
        return key

    def store(self, value: bytes, read: bool, key: Any = None) -> tuple[int, int, None, bytes]:
        return 0, diskcache.core.MODE_RAW, None, bytes(value)

    def fetch(self, mode: int, filename: str | None, value: Any, read: bool) -> bytes:
        return value if isinstance(value, bytes) else b""


class SqliteCache(diskcache.Cache):  # type: ignore[misc]
    """Text keys and bytes values, inside SQLite, never evicted or pickled."""

    def __init__(self, folder: Path) -> None:
        super().__init__(
            folder,
            disk=BytesOnly,
            eviction_policy="none",
            cull_limit=0,
            sqlite_synchronous=2,
            # Before 3.51.3, SQLite's write-ahead log has a rare race between connections.
            sqlite_journal_mode="persist",
            sqlite_journal_size_limit=JOURNAL_BYTES,
            sqlite_secure_delete=1,
            sqlite_auto_vacuum=2,
        )
        self._file = Path(self.directory, diskcache.core.DBNAME)
        if self._was_never_rewritten() and self._has_room():
            self.wipe()

    @property
    def _con(self) -> sqlite3.Connection:
        """This thread's connection. diskcache would leave it open after the thread has ended."""
        connection: sqlite3.Connection = super()._con
        if not hasattr(self._local, "closer") or self._local.closer.connection is not connection:
            self._local.closer = _Closer(connection)
        return connection

    @property
    def in_transaction(self) -> bool:
        return self._con.in_transaction

    def keys(self, prefix: str, containing: bytes) -> list[str]:
        query = "SELECT key FROM Cache WHERE key >= ?1 AND key < ?1 || char(1114111)"
        query += " AND (?2 = x'' OR instr(value, ?2)) ORDER BY rowid"
        return [key for (key,) in self._con.execute(query, (prefix, containing))]

    def choose_wiping(self) -> None:
        """Zero freed pages if the journal has room for that. If not, `wipe` cuts them off."""
        self._pragma(f"secure_delete = {'ON' if self._has_room() else 'FAST'}")

    def wipe(self) -> None:
        """Give free pages back to the disk, and zero the journal, which holds pages as they were.

        What fails here is made up for by the next call.
        """
        with suppress(sqlite3.Error):
            # Only a rewrite reaches the stray copies of rows that SQLite, rarely, leaves in a page.
            small = self._file.stat().st_size < REWRITTEN_BYTES
            if (small or self._was_never_rewritten()) and self._has_room():
                self._con.executescript("VACUUM; PRAGMA user_version = 1")
        with suppress(sqlite3.Error):
            for _ in range(0, self._pragma("freelist_count"), PAGES_PER_STEP):
                self._con.executescript(f"PRAGMA incremental_vacuum({PAGES_PER_STEP})")
        # While this transaction holds the lock and writes nothing, no one uses the journal.
        with (
            suppress(sqlite3.Error, OSError, diskcache.Timeout),
            self.transact(),
            Path(f"{self._file}-journal").open("r+b") as journal,
        ):
            journal.write(bytes(JOURNAL_BYTES))

    def _was_never_rewritten(self) -> bool:
        """Whether the file may still hold what an earlier CIGAR deleted without wiping."""
        return not self._pragma("user_version")

    def _has_room(self) -> bool:
        needed = 2 * self._file.stat().st_size + JOURNAL_BYTES
        return shutil.disk_usage(self.directory).free > needed

    def _pragma(self, statement: str) -> int:
        [(value,)] = self._con.execute(f"PRAGMA {statement}")
        return int(value)


class _Closer:
    """Closes a connection when dropped, as a thread's local values are when the thread ends."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        weakref.finalize(self, _close, connection).atexit = False


def _close(connection: sqlite3.Connection) -> None:
    with suppress(sqlite3.ProgrammingError):  # another thread's, which the collector will close
        connection.close()
