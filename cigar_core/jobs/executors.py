"""Where tasks run, and how they are told to stop."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, Protocol

from cigar_core.jobs.job import Task
from cigar_core.store.record import new_id

STOP_POLL_SECONDS = 0.05


class Flag(Protocol):
    """Picklable. Raised by the coordinator, seen by tasks."""

    def set(self) -> None: ...
    def is_set(self) -> bool: ...
    def clear(self) -> None: ...


class Executor(Protocol):
    @property
    def slots(self) -> int:
        """How many tasks are worth running at once."""

    def new_flag(self) -> Flag: ...
    def submit(self, task: Task, flag: Flag) -> "Future[Any]": ...
    def close(self) -> None: ...


class FileFlag:
    def __init__(self, path: Path) -> None:
        self._path = path

    def set(self) -> None:
        self._path.touch()

    def is_set(self) -> bool:
        return self._path.exists()

    def clear(self) -> None:
        self._path.unlink(missing_ok=True)


class Processes:
    """A pool on this machine that mends itself when a child dies."""

    def __init__(self, slots: int, scratch: Path) -> None:
        self.slots = slots
        self._scratch = scratch
        self._pool = self._new_pool()

    def new_flag(self) -> Flag:
        return FileFlag(self._scratch / f"{new_id()}.stop")

    def submit(self, task: Task, flag: Flag) -> "Future[Any]":
        try:
            return self._pool.submit(run_task, task, flag)
        except BrokenExecutor:
            self._pool = self._new_pool()
            return self._pool.submit(run_task, task, flag)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _new_pool(self) -> ProcessPoolExecutor:
        # Room for the scheduler's two lanes; children start only as they are needed.
        return process_pool(2 * self.slots)


def process_pool(size: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), _follow_parent)


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_task(task: Task, flag: Flag) -> Any:
    return task(_throttled(flag))


def _throttled(flag: Flag) -> Callable[[], bool]:
    """The engine asks every few microseconds; the flag is looked at far less often."""
    stopped, next_look = False, 0.0

    def stop() -> bool:
        nonlocal stopped, next_look
        if not stopped and (now := time.monotonic()) >= next_look:
            stopped, next_look = flag.is_set(), now + STOP_POLL_SECONDS
        return stopped

    return stop


def _follow_parent() -> None:
    """Leave Ctrl+C to the parent, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            wait([parent.sentinel])
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
