"""Deleting the work of visitors who have not come back. It happens only on request."""

import time

from cigar_core.store.record import VISITOR_PREFIX
from cigar_core.store.store import Store

DAY_SECONDS = 86400


def prune_visitors(store: Store, days: int) -> int:
    """Empty the workspaces of visitors whose newest record is older, and count the records."""
    records = [r for r in store.all_records() if r.owner.startswith(VISITOR_PREFIX)]
    recent = {r.owner for r in records if (time.time() - r.created) / DAY_SECONDS < days}
    away = {record.owner for record in records} - recent
    stale = [(i, owner) for owner in away for i in store.listed(f"owner/{owner}")]
    for record_id, owner in stale:
        store.delete(record_id, owner)
    return len(stale)
