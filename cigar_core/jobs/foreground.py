"""Coordinating stored jobs from the calling process, as `cigar run` does."""

from collections.abc import Callable, Sequence
from contextlib import closing

from cigar_core.errors import CigarError
from cigar_core.jobs.executors import Processes, available_cores
from cigar_core.jobs.scheduler import Scheduler
from cigar_core.store import Workspace, open_store


def run_in_foreground(
    workspace: Workspace,
    record_ids: Sequence[str],
    workers: int | None = None,
    on_progress: Callable[[float], None] = lambda share: None,
) -> None:
    """Finish these jobs or raise. Create them as `interrupted`, so that no worker takes them."""
    store = open_store(workspace.home)
    with closing(Processes(workers or available_cores(), store.scratch)) as processes:
        scheduler = Scheduler(store, processes)
        try:
            for record_id in record_ids:
                finished = workspace.own(record_id).status == "finished"
                if not finished and not scheduler.claim(record_id, resume=True):
                    raise CigarError(workspace.own(record_id).message or "It is already running.")
            while scheduler.busy:
                scheduler.step()
                on_progress(sum(workspace.own(i).progress for i in record_ids) / len(record_ids))
        finally:
            scheduler.abandon()
    for record in map(workspace.own, record_ids):
        if record.status != "finished":
            raise CigarError(
                record.message or f"It was stopped. Resume it with its id, {record.id}."
            )
