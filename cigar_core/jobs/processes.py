"""Running tasks in child processes on this machine."""

import gc
import math
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from cigar_core.errors import CigarError
from cigar_core.jobs.job import Stop, Task
from cigar_core.settings.machine import affordable_processes

STOP_POLL_SECONDS = 0.05
START_SECONDS = 1.5
MOST_CHILDREN_PER_SLOT = 5
"""Two for brief tasks, two for long ones (see `Scheduler`), and one for warming up."""
LARGEST_POOL_ON_WINDOWS = 61
SPAWN = multiprocessing.get_context("spawn")


class Processes:
    """A pool of child processes, started as needed. One that dies costs only its task.

    Each has a pipe of its own: ProcessPoolExecutor shares one, and waits for ever if a child is
    killed halfway through sending a result.
    """

    def __init__(self, slots: int | None, scratch: Path) -> None:
        self.slots = slots or affordable_processes()
        self._scratch = scratch
        self._threads = ThreadPoolExecutor(MOST_CHILDREN_PER_SLOT * self.slots)
        self._children: dict[Connection, BaseProcess] = {}
        self._idle: list[Connection] = []

    def submit(self, task: Task, flag: str = "") -> "Future[Any]":
        """Start a task, which is told to stop once the flag of this name is set."""
        # The child used last is the likeliest to have the kernels loaded.
        starting = not self._idle
        pipe = self._start_child() if starting else self._idle.pop()
        return self._threads.submit(self._exchange, pipe, starting, task, self._file(flag).exists)

    def set_flag(self, flag: str, stop: bool) -> None:
        if stop:
            self._file(flag).touch()
        else:
            self._file(flag).unlink(missing_ok=True)

    def end_idle_children(self) -> None:
        while self._idle:
            with self._idle.pop() as pipe:
                child = self._children.pop(pipe)
                child.kill()
                child.join()

    def close(self) -> None:
        children = list(self._children.values())
        for child in children:
            child.kill()
        self._threads.shutdown(cancel_futures=True)
        for child in children:
            child.join()

    def _file(self, flag: str) -> Path:
        return self._scratch / f"{flag}.stop"

    def _start_child(self) -> Connection:
        ours, theirs = SPAWN.Pipe()
        with theirs:
            child = SPAWN.Process(target=_serve_tasks, args=[theirs])
            child.start()
        self._children[ours] = child
        return ours

    def _exchange(self, pipe: Connection, starting: bool, task: Task, is_set: Stop) -> Any:
        try:
            if starting:
                _await_start(pipe, self._children[pipe])
            pipe.send((task, is_set))
            result, error = pipe.recv()
        except (EOFError, OSError) as lost:
            self._children.pop(pipe).join()
            raise BrokenExecutor from lost
        self._idle.append(pipe)
        if error:
            raise error
        return result


class InProcessAtFirst(Processes):
    """Runs tasks in the caller until they have taken as long as children take to start."""

    _until = math.inf

    def submit(self, task: Task, flag: str = "") -> "Future[Any]":
        if time.monotonic() > self._until:
            return super().submit(task, flag)
        future: Future[Any] = Future()
        try:
            future.set_result(task(lambda: False))
        except Exception as error:
            future.set_exception(error)
        # The first task does not count: it loads the kernels, as each child would have to.
        self._until = min(self._until, time.monotonic() + START_SECONDS)
        return future


def process_pool(size: int) -> ProcessPoolExecutor:
    if sys.platform == "win32":
        size = min(size, LARGEST_POOL_ON_WINDOWS)
    return ProcessPoolExecutor(size, SPAWN, _initialise_child)


def run_task(task: Task, is_set: Stop) -> Any:
    """Run a task. It may ask every few microseconds whether to stop, so the flag is polled less."""
    stopped, next_poll = False, 0.0

    def stop() -> bool:
        nonlocal stopped, next_poll
        if not stopped and (now := time.monotonic()) >= next_poll:
            stopped, next_poll = is_set(), now + STOP_POLL_SECONDS
        return stopped

    return task(stop)


def _await_start(pipe: Connection, child: BaseProcess) -> None:
    """On Windows, the pipe does not notice the death of a child that has yet to take its end."""
    if pipe not in wait([pipe, child.sentinel]):
        raise EOFError
    pipe.recv_bytes()


def _serve_tasks(pipe: Connection) -> None:
    _initialise_child()
    with suppress(EOFError, OSError):
        pipe.send_bytes(b"started")
        while True:
            request = pipe.recv_bytes()
            try:
                reply = pickle.dumps((run_task(*pickle.loads(request)), None))
            except CigarError as error:
                reply = pickle.dumps((None, error))
            except Exception as error:
                # Not every exception survives being pickled, and no traceback does.
                stand_in = RuntimeError(repr(error))
                stand_in.add_note(traceback.format_exc())
                reply = pickle.dumps((None, stand_in))
            pipe.send_bytes(reply)


def _initialise_child() -> None:
    """Leave Ctrl+C to the parent, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(50_000)  # else a tenth of importing and compiling goes to seeking garbage

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=exit_with_parent, daemon=True).start()
