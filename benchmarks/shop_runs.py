"""Timed runs of the job-shop solver. The clock includes set-up and the repair of earlier plans."""

import os
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from benchmarks.recalling import recall
from cigar_core.domains.jobshop.checker import check_schedule
from cigar_core.domains.jobshop.search.planner import ShopPlanner
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.numerics.problem import Genome
from cigar_core.planning.search import search_plan


class Solved(NamedTuple):
    shop: Shop
    plan: Genome
    makespan: float


def solve(shop: Shop, seconds: float, seed: int, memory: Sequence[Solved] = ()) -> Solved:
    deadline, planner = time.perf_counter() + seconds, ShopPlanner(shop)
    carried = recall(planner, shop, [earlier[:2] for earlier in memory])
    left = max(deadline - time.perf_counter(), 1e-6)
    run = search_plan(planner, carried, seed=seed, seconds=left)
    return _checked(planner, run.best_genome)


def polish_previous(shop: Shop, seconds: float, seed: int, memory: Sequence[Solved]) -> Solved:
    """Last week's plan, repaired, under one unbroken tabu search on every core."""
    deadline, planner = time.perf_counter() + seconds, ShopPlanner(shop)
    plans = np.tile(planner.carry_over(*memory[-1][:2]), (os.cpu_count() or 1, 1))
    halt = np.zeros(1, np.bool_)
    with ThreadPoolExecutor(len(plans)) as pool:
        for plan, rng in zip(plans, np.random.default_rng(seed).spawn(len(plans)), strict=True):
            pool.submit(planner.improve, plan, 10**15, rng, halt)
        time.sleep(max(deadline - time.perf_counter(), 0))
        halt[0] = True
    return _checked(planner, plans[planner.evaluate(plans).argmin()])


def _checked(planner: ShopPlanner, plan: Genome) -> Solved:
    makespan = float(planner.evaluate(plan[None])[0])
    check_schedule(planner.shop, planner.decode(plan), makespan)
    return Solved(planner.shop, plan, makespan)
