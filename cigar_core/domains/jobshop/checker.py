"""Checks a schedule against its shop, in plain Python that the solver does not use."""

import math
from collections import defaultdict
from itertools import pairwise

from cigar_core.domains.jobshop.shop import Shop
from cigar_core.numerics.problem import Floats
from cigar_core.planning.plan import InvalidPlanError, check_objective


def check_schedule(shop: Shop, start: Floats, claimed: float) -> None:
    if start.shape != shop.duration.shape:
        raise InvalidPlanError("The plan does not give one start time for each operation.")
    starts, durations, jobs = start.tolist(), shop.duration.tolist(), shop.job.tolist()
    ends = [begin + duration for begin, duration in zip(starts, durations, strict=True)]

    def named(operation: int) -> str:
        return f"step {shop.step_names[operation]!r} of job {shop.job_names[jobs[operation]]!r}"

    def too_early(operation: int, before: int) -> bool:
        # Solvers add in another order, which may differ in the last digits.
        return bool(starts[operation] < ends[before] - 1e-12 * ends[before])

    queues = defaultdict(list)
    for operation, machine in enumerate(shop.machine.tolist()):
        if not 0 <= starts[operation] < math.inf:
            raise InvalidPlanError(f"The plan starts {named(operation)} at {starts[operation]}.")
        if durations[operation] > 0:
            queues[shop.machine_names[machine]].append(operation)
    for before, operation in pairwise(range(len(jobs))):
        if jobs[before] == jobs[operation] and too_early(operation, before):
            raise InvalidPlanError(
                f"The plan starts {named(operation)} before its previous step ends."
            )
    for name, queue in queues.items():
        for before, operation in pairwise(sorted(queue, key=lambda at: (starts[at], ends[at]))):
            if too_early(operation, before):
                raise InvalidPlanError(
                    f"The plan has {named(before)} and {named(operation)} "
                    f"on machine {name!r} at the same time."
                )
    check_objective("makespan", max(ends), claimed)
