"""Coordinating stored jobs from the calling process, as `cigar run` does."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing

from cigar_core.domains import BUILT_IN
from cigar_core.errors import CigarError
from cigar_core.jobs.processes import InProcessAtFirst, Processes
from cigar_core.jobs.scheduler import Scheduler
from cigar_core.store import Record, Workspace, open_store

REPORT_SECONDS = 0.2
SMALL_COST = 5_000_000
"""Weighted evaluations that one core may get through before a pool would have started."""


def run_in_foreground(
    workspace: Workspace,
    record_ids: Sequence[str],
    workers: int | None = None,
    on_progress: Callable[[float], None] = lambda share: None,
    address: str | None = None,
) -> None:
    """Finish these jobs or raise. Create them as `interrupted`, so that no worker takes them."""
    store = open_store(workspace.home)
    small = not workers and _are_small([workspace.own(record_id) for record_id in record_ids])
    with (
        closing((InProcessAtFirst if small else Processes)(workers, store.scratch)) as processes,
        closing(Scheduler(store, processes, address)) as scheduler,
    ):
        for record_id in record_ids:
            finished = workspace.own(record_id).status == "finished"
            if not finished and not scheduler.claim(record_id, resume=True):
                raise CigarError(scheduler.errors.get(record_id, "It is already running."))
        while scheduler.busy:
            next_report = time.monotonic() + REPORT_SECONDS
            while scheduler.busy and time.monotonic() < next_report:
                scheduler.step()
            on_progress(sum(workspace.own(i).progress for i in record_ids) / len(record_ids))
    for record in map(workspace.own, record_ids):
        if record.status != "finished":
            stopped = f"It was stopped. To carry on: cigar resume {record.parent or record.id}"
            raise CigarError(scheduler.errors.get(record.id, stopped))


def _are_small(records: Sequence[Record]) -> bool:
    """Whether they are short experiments. Users' own code may take any time, or crash."""
    built_in = all(
        record.kind == "experiment"
        and record.request["settings"]["domain"] in BUILT_IN
        and not record.request.get("own_methods")
        for record in records
    )
    return built_in and sum(record.request["cost"] for record in records) <= SMALL_COST
