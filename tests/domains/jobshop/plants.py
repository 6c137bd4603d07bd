import numpy as np

from cigar_core.domains.jobshop.shop import Shop

MONDAY = "2027-01-11T06:00:00"
NAN = np.nan


def shop_with(jobs, **rules):
    """From {job name: [(machine name, duration), ...]}. Rules may be given as lists."""
    steps = [(job, *step) for job, route in enumerate(jobs.values()) for step in route]
    machines = tuple(dict.fromkeys(machine for _, machine, _ in steps))
    return Shop(
        tuple(jobs),
        machines,
        np.array([job for job, _, _ in steps]),
        np.array([machines.index(machine) for _, machine, _ in steps]),
        np.array([duration for _, _, duration in steps], np.float64),
        tuple(str(step) for route in jobs.values() for step in range(len(route))),
        **{
            name: np.array(rule, np.float64) if isinstance(rule, list) else rule
            for name, rule in rules.items()
        },
    )
