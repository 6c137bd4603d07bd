"""The background process that works through the queue, and exits when it has long been empty."""

import os
import time
from contextlib import closing, suppress

from filelock import Timeout

from cigar_core.jobs.foreground import executors
from cigar_core.jobs.scheduler import TICK_SECONDS, Scheduler
from cigar_core.jobs.worker_warmup import warm_up_in_steps
from cigar_core.store import Store, open_store
from cigar_core.store.store import QUEUE, SERVER_LOCK, WORKER_LOCK

IDLE_SECONDS = 900
IDLE_SECONDS_WITHOUT_SERVER = 15


def serve_queue(store: Store, idle_seconds: float) -> None:
    """Also ends if the server restarts with other hosting; it then starts a new worker."""
    hosting = store.hosting
    with (
        executors(store.scratch, address=hosting.scheduler) as (processes, cluster),
        closing(warm_up_in_steps(processes, store.scratch)) as warming,
    ):
        scheduler = Scheduler(store, processes, cluster)
        last_busy = time.monotonic()
        try:
            while store.scratch.exists() and store.hosting == hosting:
                for record_id in store.listed(QUEUE):
                    scheduler.claim(record_id)
                if scheduler.busy:
                    scheduler.step()
                    last_busy = time.monotonic()
                elif _has_idled(store, time.monotonic() - last_busy, idle_seconds):
                    break
                else:
                    next(warming, None)
                    time.sleep(TICK_SECONDS)
        finally:
            scheduler.abandon()


def _has_idled(store: Store, seconds: float, most: float) -> bool:
    alone = seconds > IDLE_SECONDS_WITHOUT_SERVER and not store.is_locked(SERVER_LOCK)
    return alone or seconds > most


def main() -> None:
    store = open_store()
    with suppress(Timeout), store.lock(WORKER_LOCK).acquire(timeout=1):
        serve_queue(store, float(os.environ.get("CIGAR_WORKER_IDLE_SECONDS", IDLE_SECONDS)))


if __name__ == "__main__":
    main()
