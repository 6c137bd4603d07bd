"""A plain compiled annealer: a list of operations, each put on the machine that ends it first.

It knows releases, alternatives, changeovers and downtime, but no shifts or fixed work.
"""

import math
import time

import numpy as np
from numba import njit

from cigar_core.domains.jobshop.schedule import Schedule
from cigar_core.domains.jobshop.shop import Shop

HOT, COLD = 0.7, 0.04
"""Temperatures, as shares of an operation's mean duration times a job's mean weight."""
MOVES_BETWEEN_LOOKS = 2_000


def anneal(shop: Shop, seconds: float, seed: int) -> float:
    """The checked lateness after so many seconds on one core, from the order of due times."""
    table_of, tables = shop.changeover_tables
    machines = np.arange(len(shop.machine_names) + 1)
    stops = shop.downtime[np.lexsort(shop.downtime.T[::-1])]
    plant = (
        np.searchsorted(shop.job, np.arange(len(shop.job_names))),
        np.searchsorted(shop.modes.operation, np.arange(len(shop.job) + 1)),
        shop.modes.machine, shop.modes.duration, shop.families, tables[table_of],
        np.searchsorted(stops[:, 0], machines), stops,
        shop.job_release, shop.job_due, shop.job_weight,
    )  # fmt: skip
    jobs = shop.job[np.argsort(shop.job_due[shop.job], kind="stable")]
    best, decisions = jobs.copy(), np.empty(2 * len(jobs))
    scale, rng = shop.duration.mean() * shop.job_weight.mean(), np.random.default_rng(seed)
    _steps(plant, jobs, best, rng.random((0, 4)), 1.0)
    started = time.perf_counter()
    while (spent := (time.perf_counter() - started) / seconds) < 1:
        temperature = scale * HOT * (COLD / HOT) ** spent
        _steps(plant, jobs, best, rng.random((MOVES_BETWEEN_LOOKS, 4)), temperature)
    lateness = _decode(plant, best, decisions)
    Schedule(shop, decisions).check(lateness)
    return lateness


@njit(nogil=True, cache=True)
def _steps(plant, jobs, best, draws, temperature):
    """Each move takes one entry of the list of jobs to another place, mostly a near one."""
    decisions, count = np.empty(2 * len(jobs)), len(jobs)
    now, least = _decode(plant, jobs, decisions), _decode(plant, best, decisions)
    for draw in draws:
        source, distance = int(draw[0] * count), int(count ** draw[1])
        target = min(max(source + (distance if draw[2] < 0.5 else -distance), 0), count - 1)
        _shift(jobs, source, target)
        value = _decode(plant, jobs, decisions)
        if value <= now - temperature * math.log(draw[3] + 1e-300):
            now = value
            if now < least:
                least = now
                best[:] = jobs
        else:
            _shift(jobs, target, source)


@njit(nogil=True, cache=True)
def _shift(jobs, source, target):
    step, job = 1 if target > source else -1, jobs[source]
    for place in range(source, target, step):
        jobs[place] = jobs[place + step]
    jobs[target] = job


@njit(nogil=True, cache=True)
def _decode(plant, jobs, decisions):
    firsts, modes, machine, duration, family, gaps, first_stop, stops, release, due, weight = plant
    following, ready = firsts.copy(), release.copy()
    free, last = np.zeros(len(gaps)), np.full(len(gaps), gaps.shape[1] - 1)
    for job in jobs:
        operation, end, chosen = following[job], np.inf, 0
        following[job] += 1
        for mode in range(modes[operation], modes[operation + 1]):
            on = machine[mode]
            start = max(ready[job], free[on] + gaps[on, last[on], family[operation]])
            for stop in range(first_stop[on], first_stop[on + 1]):
                if start < stops[stop, 2] and start + duration[mode] > stops[stop, 1]:
                    start = stops[stop, 2]
            if start + duration[mode] < end:
                end, chosen = start + duration[mode], mode
        on = machine[chosen]
        ready[job], free[on], last[on] = end, end, family[operation]
        decisions[operation], decisions[len(jobs) + operation] = end - duration[chosen], on
    return (weight * np.maximum(ready - due, 0)).sum()
