"""The scheduler, which runs several jobs' tasks in turn and stores their results."""

import logging
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pkgutil import resolve_name
from typing import Any, NamedTuple

from filelock import BaseFileLock, Timeout

from cigar_core.errors import CigarError, NotFoundError, StoreError
from cigar_core.jobs.cluster import Cluster
from cigar_core.jobs.job import KINDS, Job, Task
from cigar_core.jobs.processes import Processes
from cigar_core.store import Store, Workspace
from cigar_core.store.record import new_id
from cigar_core.store.store import QUEUE

TICK_SECONDS = 0.05
MAX_CRASHES_IN_A_ROW = 12
PATIENCE_SECONDS = 2.0
"""How long others wait for a lane's tasks before they get to run beside them."""

log = logging.getLogger(__name__)


@dataclass(eq=False)
class ClaimedJob:
    """A job that this process is coordinating."""

    job: Job
    lock: BaseFileLock
    executor: Processes | Cluster
    flag: str = field(default_factory=new_id)
    """The name under which its tasks are told to stop."""
    open: bool = True
    retries: list[Task] = field(default_factory=list)
    crashes: int = 0
    first_result: tuple[float, float] | None = None
    """Its time and share. The pace is measured from here, after any compiling."""

    @property
    def id(self) -> str:
        return self.job.record.id

    @property
    def groups(self) -> tuple[str, str, str]:
        """The ids by which turns are shared out: the owner, the study or job, and the job."""
        record = self.job.record
        return record.owner, record.parent or record.id, record.id


class RunningTask(NamedTuple):
    claim: ClaimedJob
    task: Task
    since: float


class Scheduler:
    """Runs claimed jobs. Brief and long tasks each have a lane: a set of slots of their own."""

    def __init__(self, store: Store, processes: Processes, address: str | None = None) -> None:
        """With the `address` of a Dask scheduler, brief tasks run on that cluster."""
        self._store, self._processes = store, processes
        self._cluster = Cluster(address) if address else None
        self._claims: list[ClaimedJob] = []
        self._running: dict[Future[Any], RunningTask] = {}
        self._last_turns: dict[str, int] = {}
        self._turns = count(1)
        self._next_poll = 0.0
        self.errors: dict[str, str] = {}
        """Why jobs failed, by id, in case the store could not be told."""

    @property
    def busy(self) -> bool:
        return bool(self._claims)

    def claim(self, record_id: str, *, resume: bool = False) -> bool:
        """Take up a queued job, or with `resume` any unfinished one, if no one else has it."""
        if any(claim.id == record_id for claim in self._claims):
            return False
        lock = self._store.lock(record_id)
        try:
            lock.acquire(timeout=1 if resume else 0)
        except Timeout:
            return False
        with self._recording_errors(record_id):
            with self._store.transaction():
                record = self._store.record(record_id)
                if not (record.active or (resume and record.resumable)):
                    lock.release()
                    return False
                self._store.update(record_id, status="running", message="")
            job: Job = resolve_name(KINDS[record.kind])(
                Workspace(self._store, record.owner), record
            )
            if cluster := self._cluster if job.brief_tasks else None:
                cluster.connect()
            self._claims.append(ClaimedJob(job, lock, cluster or self._processes))
            return True
        lock.release()
        with suppress(StoreError):
            if not self._store.is_readable(record_id):
                self._store.remove_from_list(QUEUE, record_id)
        return False

    def step(self) -> None:
        """Start tasks in the free slots, then wait up to one tick for results."""
        if time.monotonic() > self._next_poll:
            for claim in self._claims:
                if claim.open and not self._is_wanted(claim):
                    self._close_claim(claim)
            self._next_poll = time.monotonic() + TICK_SECONDS
        for brief in (True, False):
            self._fill_lane(brief)
        self._release_closed()
        if self._running:
            for future in wait(self._running, TICK_SECONDS, FIRST_COMPLETED).done:
                self._collect(future)

    def close(self) -> None:
        """Stop every task and release every job. Finished results stay in the store."""
        for claim in self._claims:
            self._close_claim(claim)
        wait(self._running, timeout=5)
        self._running.clear()
        self._release_closed()
        if self._cluster:
            self._cluster.close()

    def _fill_lane(self, brief: bool) -> None:
        candidates = [c for c in self._claims if c.open and c.job.brief_tasks == brief]
        while candidates and (admitted := self._admitted(candidates, brief)):
            claim = min(admitted, key=self._turn)
            if self._start_task(claim):
                self._last_turns |= dict.fromkeys(claim.groups, next(self._turns))
            else:
                candidates.remove(claim)

    def _admitted(self, candidates: list[ClaimedJob], brief: bool) -> list[ClaimedJob]:
        """The jobs that may start a task.

        Once slow tasks have filled a lane, it takes as many again from owners, and kinds of
        work, that have none in it.
        """
        slots = candidates[0].executor.slots
        running = [r for r in self._running.values() if r.claim.job.brief_tasks == brief]
        if len(running) < slots:
            return candidates
        recent = any(time.monotonic() - r.since < PATIENCE_SECONDS for r in running)
        if recent or len(running) >= 2 * slots:
            return []
        present = {(r.claim.job.record.owner, r.claim.job.record.kind) for r in running}
        return [c for c in candidates if (c.job.record.owner, c.job.record.kind) not in present]

    def _turn(self, claim: ClaimedJob) -> list[int]:
        """A sort key by which the job that has waited longest comes first."""
        return [self._last_turns.get(group, 0) for group in claim.groups]

    def _start_task(self, claim: ClaimedJob) -> bool:
        with self._recording_errors(claim.id):
            if task := claim.retries.pop() if claim.retries else claim.job.next_task():
                future = claim.executor.submit(task, claim.flag)
                self._running[future] = RunningTask(claim, task, time.monotonic())
                if claim.job.needs_room:
                    self._processes.end_idle_children()
                return True
            if self._tasks_of(claim):
                return False
            summary = claim.job.summary()
            self._store.update(
                claim.id, status="finished", progress=1.0, seconds_left=None, summary=summary
            )
        self._close_claim(claim)
        return False

    def _collect(self, future: "Future[Any]") -> None:
        claim, task, _ = self._running.pop(future)
        if not claim.open:
            return
        with self._recording_errors(claim.id):
            if isinstance(future.exception(), BrokenExecutor):
                claim.crashes += 1
                if claim.crashes > MAX_CRASHES_IN_A_ROW * claim.executor.slots:
                    raise CigarError("The work keeps being killed, perhaps for lack of memory.")
                claim.retries.append(task)
                return
            claim.crashes = 0
            progress = claim.job.accept(future.result())
            left = self._seconds_left(claim, progress.share)
            self._store.update(claim.id, progress.parts, progress=progress.share, seconds_left=left)
            return
        self._close_claim(claim)

    def _seconds_left(self, claim: ClaimedJob, share: float) -> float | None:
        now = time.monotonic()
        since, share_then = claim.first_result = claim.first_result or (now, share)
        if share <= share_then or now - since < 1:
            return None
        return (now - since) * (1 - share) / (share - share_then)

    def _is_wanted(self, claim: ClaimedJob) -> bool:
        with suppress(NotFoundError, StoreError):
            return self._store.record(claim.id).status == "running"
        return False

    def _tasks_of(self, claim: ClaimedJob) -> int:
        return sum(running.claim is claim for running in self._running.values())

    def _close_claim(self, claim: ClaimedJob) -> None:
        claim.open = False
        if self._tasks_of(claim):
            claim.executor.set_flag(claim.flag, True)

    def _release_closed(self) -> None:
        for claim in [c for c in self._claims if not c.open and not self._tasks_of(c)]:
            claim.executor.set_flag(claim.flag, False)
            claim.lock.release()
            self._claims.remove(claim)

    @contextmanager
    def _recording_errors(self, record_id: str) -> Iterator[None]:
        """Put an error on the job's record instead of raising it, so that other jobs go on."""
        try:
            yield
        except Exception as error:
            message = str(error)
            if not isinstance(error, CigarError):
                log.exception("Job %s failed", record_id)
                message = f"Something unexpected went wrong: {error!r}"
            self.errors[record_id] = message
            with suppress(NotFoundError, StoreError):
                self._store.update(record_id, status="failed", message=message, seconds_left=None)
