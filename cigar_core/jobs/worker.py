"""The background process that runs queued jobs, and exits after a long idle time."""

import os
import time
from contextlib import closing, suppress

from filelock import Timeout

from cigar_core.jobs.processes import Processes
from cigar_core.jobs.scheduler import TICK_SECONDS, Scheduler
from cigar_core.jobs.worker_warmup import WarmUp
from cigar_core.store import Store, open_store
from cigar_core.store.store import QUEUE, SERVER_LOCK, WORKER_LOCK

IDLE_SECONDS = 900
IDLE_SECONDS_WITHOUT_SERVER = 15


def serve_queue(store: Store, idle_seconds: float) -> None:
    """Run queued jobs until idle, or until the server restarts with other hosting settings."""
    hosting, last_busy = store.hosting, time.monotonic()
    with (
        closing(Processes(None, store.scratch)) as processes,
        closing(WarmUp(processes, store.scratch)) as warming,
        closing(Scheduler(store, processes, hosting.scheduler)) as scheduler,
    ):
        while store.scratch.exists() and store.hosting == hosting:
            for record_id in store.listed(QUEUE):
                scheduler.claim(record_id)
            if scheduler.busy:
                warming.give_way()
                scheduler.step()
                last_busy = time.monotonic()
            elif _has_idled(store, time.monotonic() - last_busy, idle_seconds):
                break
            else:
                warming.step(time.monotonic() - last_busy)
                time.sleep(TICK_SECONDS)


def _has_idled(store: Store, seconds: float, most: float) -> bool:
    alone = seconds > IDLE_SECONDS_WITHOUT_SERVER and not store.is_locked(SERVER_LOCK)
    return alone or seconds > most


def main() -> None:
    store = open_store()
    with suppress(Timeout), store.lock(WORKER_LOCK).acquire(timeout=1):
        serve_queue(store, float(os.environ.get("CIGAR_WORKER_IDLE_SECONDS", IDLE_SECONDS)))


if __name__ == "__main__":
    main()
