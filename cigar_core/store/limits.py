"""Checks of the limits on visitors' work and storage. Nothing stored is ever evicted."""

from math import ceil

from cigar_core.errors import LimitError
from cigar_core.settings.hosting import MEGABYTE, Hosting
from cigar_core.store.record import Record

EVALUATIONS_PER_SECOND = 2_000_000
"""How a time limit is counted against limits on work."""


def check_queue(hosting: Hosting, new: Record, waiting: list[Record]) -> None:
    """Refuse `new` unless it fits beside the visitors' jobs that are `waiting`."""
    if new.request.get("seconds") and new.request["seconds"] > hosting.visitor_seconds:
        raise LimitError(f"Visitors may search for up to {hosting.visitor_seconds} seconds here.")
    everyone = [new, *waiting]
    own = [record for record in everyone if record.owner == new.owner]
    whole = [record for record in own if _job(record) == _job(new)]
    if _work(whole) > hosting.visitor_work:
        raise LimitError(
            f"This is too large for a visitor: the limit here is {hosting.visitor_work:,} million "
            f"tries, and it takes {'at least ' if new.parent else ''}{ceil(_work(whole)):,} "
            "million. Use fewer problems, repeats or generations."
        )
    if _jobs(own) > hosting.visitor_queue or _work(own) > hosting.visitor_work:
        raise LimitError(
            f"Visitors may have {hosting.visitor_queue} jobs waiting, of "
            f"{hosting.visitor_work:,} million tries in all. Let yours finish, or stop one."
        )
    if _jobs(everyone) > hosting.server_queue or _work(everyone) > hosting.server_work:
        raise LimitError("This server's queue is full. Try again in a few minutes.")


def check_storage(hosting: Hosting, own_bytes: int, all_bytes: int) -> None:
    if own_bytes > hosting.visitor_store_mb * MEGABYTE:
        raise LimitError(
            f"Visitors may store {hosting.visitor_store_mb:,} MB here, and this would go past it. "
            "Delete something, in History or Solve, to make room."
        )
    if all_bytes > hosting.server_store_mb * MEGABYTE:
        raise LimitError("This server has no more room for visitors' results. Tell its operator.")


def _job(record: Record) -> str:
    return record.parent or record.id


def _jobs(records: list[Record]) -> int:
    return len(set(map(_job, records)))


def _work(records: list[Record]) -> float:
    costs = (
        r.request.get("cost") or (r.request.get("seconds") or 0) * EVALUATIONS_PER_SECOND
        for r in records
    )
    return float(sum(costs)) / 1e6
