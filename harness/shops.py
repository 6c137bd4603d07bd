"""Random shops in Taillard's style, and streams of weeks in which they change a little."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import numpy as np
from numpy.random import Generator

from cigar_core.domains.jobshop.shop import Shop
from cigar_core.numerics.problem import Ints

REPLACED_JOBS = 0.1
CHANGED_DURATIONS = 0.1
LARGEST_CHANGE = 0.2


def random_shop(jobs: int, machines: int, rng: Generator) -> Shop:
    """Every job visits every machine once, in random order, for 1 to 99 units of time."""
    return next(weeks(jobs, machines, rng))


def weeks(
    jobs: int, machines: int, rng: Generator, prefix: str = "J", replaced: float = REPLACED_JOBS
) -> Iterator[Shop]:
    """Each week a share of the jobs are replaced and a tenth of the durations move by up to 20%."""
    names = (f"{prefix}{number}" for number in count())
    job_names = [next(names) for _ in range(jobs)]
    routes = np.array([rng.permutation(machines) for _ in range(jobs)])
    times = rng.integers(1, 100, routes.shape)
    while True:
        yield _shop(job_names, routes, times)
        factors = 1 + rng.uniform(-LARGEST_CHANGE, LARGEST_CHANGE, times.shape)
        changed = rng.random(times.shape) < CHANGED_DURATIONS
        times = np.where(changed, np.rint(times * factors), times).astype(np.int64)
        for job in rng.choice(jobs, round(replaced * jobs), replace=False):
            job_names[job] = next(names)
            routes[job], times[job] = rng.permutation(machines), rng.integers(1, 100, machines)


def flow_line_weeks(jobs: int, machines: int, rng: Generator) -> Iterator[Shop]:
    """As `weeks`, but every job takes the machines in the same order."""
    for shop in weeks(jobs, machines, rng):
        yield replace(shop, machine=np.tile(np.arange(machines), jobs))


def alternating_weeks(jobs: int, machines: int, rng: Generator) -> Iterator[Shop]:
    """Two kinds of week take turns. They share the machines but no job, and each drifts."""
    kinds = weeks(jobs, machines, rng, "A"), weeks(jobs, machines, rng, "B")
    while True:
        yield from map(next, kinds)


def _shop(job_names: list[str], routes: Ints, times: Ints) -> Shop:
    jobs, machines = routes.shape
    return Shop(
        job_names=tuple(job_names),
        machine_names=tuple(f"M{machine}" for machine in range(machines)),
        job=np.repeat(np.arange(jobs), machines),
        machine=routes.flatten(),
        duration=times.flatten().astype(np.float64),
        step_names=tuple(str(step) for step in range(machines)) * jobs,
    )


def flexible_shop(
    jobs: int, machines: int, steps: int, choices: int, spread: int, rng: Generator
) -> Shop:
    """Each operation has up to `choices` machines, whose times differ by up to `spread`."""
    count = jobs * steps
    able = rng.permuted(np.tile(np.arange(machines), (count, 1)), axis=1)[:, :choices]
    times = rng.integers(10, 100 - spread, (count, 1)) + rng.integers(0, spread + 1, able.shape)
    shop = _shop([f"J{job}" for job in range(jobs)], able[:, 0].reshape(jobs, -1), times[:, 0])
    operation, other = np.nonzero(np.arange(1, choices) < rng.integers(1, choices + 1, (count, 1)))
    rows = operation, able[operation, other + 1], times[operation, other + 1]
    return replace(
        shop,
        machine_names=tuple(f"M{machine}" for machine in range(machines)),
        alternatives=np.column_stack(rows).astype(np.float64),
    )
