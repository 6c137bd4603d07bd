"""Sending brief tasks to a Dask cluster. Only the operator ever names the scheduler."""

import logging
import time
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from cigar_core.errors import CigarError
from cigar_core.jobs.executors import Flag, run_task
from cigar_core.jobs.job import Task
from cigar_core.store.record import new_id

CONNECT_SECONDS = 4
PATIENCE_SECONDS = 30
"""How long work waits for a cluster that has lost its last worker."""
LOST = (OSError, RuntimeError, CancelledError)
"""What a client raises when its scheduler has gone."""


class EventFlag:
    """A Dask event, which tasks look up by name from wherever they run."""

    def __init__(self, client: Any) -> None:
        self._name, self._client = f"cigar-stop-{new_id()}", client

    def __getstate__(self) -> dict[str, Any]:
        return {"_name": self._name, "_client": None}

    def set(self) -> None:
        with suppress(*LOST):
            if self._client.status == "running":
                self._event().set()

    def is_set(self) -> bool:
        return bool(self._event().is_set())

    def clear(self) -> None:
        with suppress(*LOST):
            if self._client.status == "running":
                self._event().clear()

    def _event(self) -> Any:
        from distributed import Event

        return Event(self._name, self._client)


class Cluster:
    def __init__(self, address: str) -> None:
        self.address = address
        self._client: Any = None
        self._threads, self._counted, self._last_staffed = 0, 0.0, 0.0
        self._answered = False
        self._pending: dict[Future[Any], Any] = {}

    @property
    def slots(self) -> int:
        """Counted afresh every second. Waiting tasks fail if the cluster stays empty."""
        now = time.monotonic()
        if self._pending and now - self._counted > 1:
            self._count_threads()
            if now - self._last_staffed > PATIENCE_SECONDS:
                for result in list(self._pending):
                    self._settle(result, error=self._why_empty())
        return max(self._threads, 1)

    def connect(self) -> None:
        if not find_spec("distributed"):
            raise CigarError("A scheduler needs Dask: install CIGAR with its `cluster` extra.")
        from distributed import Client

        # It would print a traceback for each attempt to reconnect; the job's record says why.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        if not (self._client and self._client.status == "running"):
            try:
                self._client = Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False)
            except (OSError, ValueError) as error:
                raise CigarError(f"No Dask scheduler answers at {self.address}.") from error
        deadline = time.monotonic() + CONNECT_SECONDS
        while not self._count_threads():
            if time.monotonic() > deadline:
                raise self._why_empty()
            time.sleep(0.2)

    def new_flag(self) -> Flag:
        self.connect()
        return EventFlag(self._client)

    def submit(self, task: Task, flag: Flag) -> "Future[Any]":
        from distributed import KilledWorker

        result: Future[Any] = Future()

        def relay(remote: Any) -> None:
            try:
                self._settle(result, value=remote.result())
            except KilledWorker:
                self._settle(result, error=BrokenExecutor())
            except (CancelledError, OSError):
                self._settle(result, error=self._lost())
            except Exception as error:
                self._settle(result, error=error)

        if self._client.status != "running":
            raise self._lost()
        remote = self._pending[result] = self._client.submit(run_task, task, flag, key=new_id())
        remote.add_done_callback(relay)
        return result

    def close(self) -> None:
        if self._client:
            self._client.close()

    def _settle(
        self, result: "Future[Any]", value: Any = None, error: BaseException | None = None
    ) -> None:
        if self._pending.pop(result, None) is None:
            return
        if error:
            result.set_exception(error)
        else:
            result.set_result(value)

    def _count_threads(self) -> int:
        self._threads, self._counted, self._answered = 0, time.monotonic(), False
        with suppress(*LOST):
            if self._client.status == "running":
                self._threads = sum(self._client.nthreads().values())
                self._answered = True
        if self._threads:
            self._last_staffed = self._counted
        return self._threads

    def _lost(self) -> CigarError:
        return CigarError(f"Contact with the scheduler at {self.address} was lost.")

    def _why_empty(self) -> CigarError:
        """A client still calls itself running for a moment after its scheduler has gone."""
        if not self._answered:
            return self._lost()
        return CigarError(f"The Dask scheduler at {self.address} has no workers.")
