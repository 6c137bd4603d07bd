"""The evaluations of a search that has not finished, in a file that grows as they come.

A transaction of the store takes milliseconds, which is longer than many functions do.
"""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from cigar_core.errors import DamageError
from cigar_core.library.own_problems import History, SearchInfo, read_about
from cigar_core.numerics.problem import Genomes

SECONDS_BETWEEN_SYNCS = 1.0
"""What a power cut can lose. A killed program loses nothing."""


class Journal:
    """One search's file: a line of metadata, a line with the genes' type, then a row per call."""

    def __init__(self, path: Path) -> None:
        self._path = path
        # The system frees the lock when its holder dies.
        self._lock = FileLock(path.with_suffix(".lock"), thread_local=False)
        self._file: int | None = None
        self._synced = 0.0

    @classmethod
    def begin(cls, folder: Path, about: SearchInfo, like: Genomes) -> "Journal":
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        journal = cls(folder / f"{time.time_ns():020}-{about.id}.log")
        journal._lock.acquire()
        journal._write(f"{about.model_dump_json()}\n{like.dtype.str}\n".encode())
        return journal

    @classmethod
    def all_in(cls, folder: Path) -> Iterator["Journal"]:
        """The journals in a folder, newest first."""
        return map(cls, sorted(folder.glob("*.log"), reverse=True))

    def exists(self) -> bool:
        return self._path.exists()

    def take_over(self) -> bool:
        """Lock it until `close`. False if its search is still running, or it is gone."""
        with suppress(Timeout):
            self._lock.acquire(blocking=False)
            if self.exists():
                return True
            self.remove()
        return False

    def read(self) -> tuple[SearchInfo, History]:
        """Its metadata and complete rows. The holder of the lock also truncates a partial row."""
        try:
            head, genes, rows = self._path.read_bytes().split(b"\n", 2)
            about = read_about(head)
            row = np.dtype([("genome", genes.decode(), (about.space.length,)), ("value", "<f8")])
        except (ValueError, TypeError) as error:
            raise DamageError from error
        count, rest = divmod(len(rows), row.itemsize)
        if rest and self._lock.is_locked:
            os.truncate(self._path, self._path.stat().st_size - rest)
        table = np.frombuffer(rows, row, count)
        return about, History(table["genome"].copy(), table["value"].copy())

    def add(self, genome: bytes, value: float) -> None:
        self._write(genome + np.array(value, "<f8").tobytes())

    def close(self) -> None:
        self._close_file()
        self._lock.release()

    def remove(self) -> None:
        self._close_file()  # Windows removes no open file
        self._path.unlink(missing_ok=True)
        self._lock.release()
        with suppress(OSError):
            Path(self._lock.lock_file).unlink()

    def _close_file(self) -> None:
        if self._file is not None:
            os.close(self._file)
        self._file = None

    def _write(self, data: bytes) -> None:
        if self._file is None:
            flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)
            self._file, self._synced = os.open(self._path, flags, 0o600), time.monotonic()
        while data:
            data = data[os.write(self._file, data) :]
        if time.monotonic() > self._synced + SECONDS_BETWEEN_SYNCS:
            os.fsync(self._file)
            self._synced = time.monotonic()
