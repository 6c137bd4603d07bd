"""Sending brief tasks to a Dask cluster. Only the operator ever names the scheduler."""

import logging
import time
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from cigar_core.errors import CigarError
from cigar_core.jobs.job import Task
from cigar_core.jobs.processes import run_task
from cigar_core.store.record import new_id

CONNECT_SECONDS = 4
NO_WORKERS_SECONDS = 30
"""How long work waits for a cluster that has lost its last worker."""
LOST = (OSError, RuntimeError, CancelledError)
"""What a client raises when its scheduler has gone."""


class Cluster:
    """A Dask client with the interface of `Processes`. Its flags are Dask events."""

    def __init__(self, address: str) -> None:
        self.address = address
        self._client: Any = None
        self._threads: int | None = None
        """None if the scheduler did not answer when they were last counted."""
        self._counted = self._last_had_workers = 0.0
        self._pending: dict[Future[Any], Any] = {}

    @property
    def slots(self) -> int:
        """The cluster's threads, counted every second. Tasks fail if it stays without any."""
        now = time.monotonic()
        if self._pending and now - self._counted > 1:
            self._count_threads()
            if now - self._last_had_workers > NO_WORKERS_SECONDS:
                for result in list(self._pending):
                    if self._pending.pop(result, None):
                        result.set_exception(self._why_empty())
        return self._threads or 1

    def connect(self) -> None:
        if not find_spec("distributed"):
            raise CigarError("A scheduler needs Dask: install CIGAR with its `cluster` extra.")
        from distributed import Client

        # It would print a traceback for each attempt to reconnect; the job's record says why.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        if not self._connected:
            try:
                self._client = Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError) as error:
                raise CigarError(f"No Dask scheduler answers at {self.address}.") from error
        deadline = time.monotonic() + CONNECT_SECONDS
        while not self._count_threads():
            if time.monotonic() > deadline:
                raise self._why_empty()
            time.sleep(0.2)

    def submit(self, task: Task, flag: str) -> "Future[Any]":
        from distributed import Event, KilledWorker

        result: Future[Any] = Future()

        def relay(remote: Any) -> None:
            if not self._pending.pop(result, None):
                return
            try:
                result.set_result(remote.result())
            except KilledWorker:
                result.set_exception(BrokenExecutor())
            except (CancelledError, OSError):
                result.set_exception(self._lost())
            except Exception as error:
                result.set_exception(error)

        if not self._connected:
            raise self._lost()
        remote = self._client.submit(run_task, task, Event(flag).is_set, key=new_id())
        self._pending[result] = remote
        remote.add_done_callback(relay)
        return result

    def set_flag(self, flag: str, stop: bool) -> None:
        from distributed import Event

        event = Event(flag, self._client)
        with suppress(*LOST):
            if self._connected:
                (event.set if stop else event.clear)()

    def close(self) -> None:
        if self._client:
            self._client.close()

    @property
    def _connected(self) -> bool:
        return bool(self._client and self._client.status == "running")

    def _count_threads(self) -> int | None:
        self._threads, self._counted = None, time.monotonic()
        with suppress(*LOST):
            if self._connected:
                self._threads = sum(self._client.nthreads().values())
        if self._threads:
            self._last_had_workers = self._counted
        return self._threads

    def _lost(self) -> CigarError:
        return CigarError(f"Contact with the scheduler at {self.address} was lost.")

    def _why_empty(self) -> CigarError:
        # A client still calls itself running for a moment after its scheduler has gone.
        if self._threads is None:
            return self._lost()
        return CigarError(f"The Dask scheduler at {self.address} has no workers.")
