"""Starting the worker, and keeping it alive."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from filelock import Timeout

from cigar_core.errors import StoreError
from cigar_core.settings.hosting import hosting_from_environment
from cigar_core.store import Store, open_store
from cigar_core.store.store import QUEUE, SERVER_LOCK, WORKER_LOCK

POLL_SECONDS = 1
HIDDEN_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)
"""Windows ignores `start_new_session`. With DETACHED_PROCESS, each child would open a window."""

_starting = threading.Lock()
_started: dict[Path, "subprocess.Popen[bytes]"] = {}


def ensure_worker(home: Path) -> None:
    """Start the worker unless it lives. It is detached, so it outlives a restart of the server."""
    store = open_store(home)
    with _starting:
        ours = _started.get(home)
        alive = (ours and ours.poll() is None) or store.is_locked(WORKER_LOCK)
        if alive or hosting_from_environment().read_only:
            return
        with (store.scratch / "worker.log").open("ab") as log:
            _started[home] = subprocess.Popen(
                [sys.executable, "-m", "cigar_core.jobs.worker"],
                cwd=Path(__file__).parents[2],
                env=os.environ | {"CIGAR_HOME": str(home)},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                creationflags=HIDDEN_CONSOLE,
            )


def begin_work(store: Store) -> None:
    """Give the worker this server's settings, and the example to run unless it is stored."""
    store.hosting = hosting_from_environment()
    ensure_worker(store.home)
    from cigar_core.library.example import prepare_example  # while the worker starts

    prepare_example(store)


def supervise_worker(home: Path) -> None:
    """Restart the worker whenever there is queued work. It runs for the life of the server."""
    store = open_store(home)
    server_lock = store.lock(SERVER_LOCK)
    while True:
        with suppress(Timeout, StoreError, OSError):
            if ours := _started.get(home):
                ours.poll()  # lets the system forget a worker that has ended
            if not server_lock.is_locked:
                server_lock.acquire(timeout=POLL_SECONDS)
            if store.listed(QUEUE):
                ensure_worker(home)
        time.sleep(POLL_SECONDS)
