"""Fitting an earlier shop's plan to this one, by dropping and inserting operations."""

import numpy as np

from cigar_core.domains.jobshop.search.routing import Routing
from cigar_core.numerics.problem import Floats, Genome, Ints


def repair(routing: Routing, matches: Ints, earlier_times: Floats, new_times: Floats) -> Genome:
    """Order operations by when they ran before. Times are shares of the earlier plan's length.

    A new job gets its `new_times`, and a new step goes between its job's known ones.
    """
    job, known, progress = routing.job, matches >= 0, routing.even_pace()
    times = np.where(known, earlier_times[matches], new_times)
    for steps in np.split(np.arange(len(job)), np.flatnonzero(np.diff(job)) + 1):
        kept, new = steps[known[steps]], steps[~known[steps]]
        if len(kept) and len(new):
            times[new] = np.interp(progress[new], [0, *progress[kept], 1], [0, *times[kept], 1])
    return routing.in_step_order(np.argsort(times, kind="stable"))
