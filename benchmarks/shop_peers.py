"""CP-SAT on the usual interval model of a job shop with whole durations."""

from collections import defaultdict

import numpy as np
from ortools.sat.python import cp_model

from cigar_core.domains.jobshop.checker import check_schedule
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.numerics.problem import Floats

WORKERS = (2, 8)


def cp_sat(
    shop: Shop, seconds: float, workers: int, seed: int, hint: Floats | None = None
) -> float:
    """The checked makespan, or infinity if it found no plan. Building the model is not timed."""
    model, durations = cp_model.CpModel(), shop.duration.astype(int).tolist()
    starts = [model.new_int_var(0, sum(durations), "") for _ in durations]
    makespan = model.new_int_var(0, sum(durations), "")
    queues = defaultdict(list)
    for index, (start, duration) in enumerate(zip(starts, durations, strict=True)):
        queues[shop.machine[index]].append(model.new_fixed_size_interval_var(start, duration, ""))
        goes_on = index + 1 < len(starts) and shop.job[index + 1] == shop.job[index]
        model.add(start + duration <= (starts[index + 1] if goes_on else makespan))
    for queue in queues.values():
        model.add_no_overlap(queue)
    model.minimize(makespan)
    if hint is not None:
        values = [*hint, (hint + shop.duration).max()]
        for variable, value in zip([*starts, makespan], values, strict=True):
            model.add_hint(variable, int(value))
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = seconds
    solver.parameters.num_workers = workers
    solver.parameters.random_seed = seed
    if solver.solve(model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return np.inf
    found = np.array([solver.value(start) for start in starts], np.float64)
    length = float((found + shop.duration).max())
    check_schedule(shop, found, length)
    return length
