"""The background process that works through the queue, and exits when it has long been empty."""

import os
import time
from contextlib import suppress

from filelock import Timeout

from cigar_core.domains import BUILT_IN, load_domain, make_settings
from cigar_core.experiment.methods import Stop
from cigar_core.experiment.walk import Walk
from cigar_core.jobs.experiment_job import run_slice
from cigar_core.jobs.foreground import executors
from cigar_core.jobs.launcher import WORKER_LOCK
from cigar_core.jobs.scheduler import TICK_SECONDS, Scheduler
from cigar_core.store import Store, open_store
from cigar_core.store.store import QUEUE

IDLE_SECONDS = 900


def warm_up(stop: Stop) -> None:
    """Import and compile what the first real job would otherwise wait for."""
    for name in BUILT_IN:
        settings = make_settings({"domain": name, "problems": 4, "generations": 12})
        run_slice(("cigar", 0), Walk(load_domain(name), settings, "cigar", 0), stop)


def serve_queue(store: Store, idle_seconds: float) -> None:
    """Also ends if the server restarts with other hosting; it then starts a new worker."""
    hosting = store.hosting
    with executors(store.scratch, address=hosting.scheduler) as (processes, cluster):
        scheduler = Scheduler(store, processes, cluster)
        if not store.listed(QUEUE):
            for _ in range(processes.slots):
                processes.submit(warm_up, processes.new_flag())
        last_busy = time.monotonic()
        try:
            while time.monotonic() - last_busy < idle_seconds and store.hosting == hosting:
                if not store.scratch.exists():
                    break
                for record_id in store.listed(QUEUE):
                    scheduler.claim(record_id)
                if scheduler.busy:
                    scheduler.step()
                    last_busy = time.monotonic()
                else:
                    time.sleep(TICK_SECONDS)
        finally:
            scheduler.abandon()


def main() -> None:
    store = open_store()
    with suppress(Timeout), store.lock(WORKER_LOCK).acquire(timeout=1):
        serve_queue(store, float(os.environ.get("CIGAR_WORKER_IDLE_SECONDS", IDLE_SECONDS)))


if __name__ == "__main__":
    main()
