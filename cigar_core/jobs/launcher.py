import os
import subprocess
import sys
import threading
from pathlib import Path

from cigar_core.store import open_store

WORKER_LOCK = "worker"

_starting = threading.Lock()
_started: dict[Path, "subprocess.Popen[bytes]"] = {}


def ensure_worker(home: Path) -> None:
    """Start the worker unless it lives. It is detached, so it outlives a restart of the server."""
    store = open_store(home)
    with _starting:
        ours = _started.get(home)
        alive = (ours and ours.poll() is None) or store.is_locked(WORKER_LOCK)
        if alive or store.hosting.read_only:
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
            )
