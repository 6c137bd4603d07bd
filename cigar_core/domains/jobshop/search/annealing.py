"""Simulated annealing of a plan, for any rules and either goal."""

import math

import numpy as np
from numpy.random import Generator

from cigar_core.domains.jobshop.search.proposals import clear, draw, propose
from cigar_core.domains.jobshop.search.scoring import Scoring, score
from cigar_core.domains.jobshop.search.sweep import (
    CHANGE,
    GAP_PRICE,
    MOST_CHANGES,
    MOVE_PRICE,
    NODE,
    RANDOM,
    TARGET,
    Sweep,
    advance,
    lay_out,
    try_move,
)
from cigar_core.domains.jobshop.search.timing import Timing, time_modes
from cigar_core.numerics.compiled import inner_kernel, kernel
from cigar_core.numerics.problem import Floats, Genome, Table
from cigar_core.planning.planner import Halt

K = {
    "hot": 0.5,
    "cold": 0.03,
    "within": 0.7,
    "tie": 0.1,
    "mhot": 0.1,
    "mcold": 0.01,
    "ex": 15,
    "wait": 50,
    "adv": 75,
    "all": 100,
    "job": 25,
    "near": 40,
    "far": 75,
    "stretch": 75,
    "patience": 1.5,
    "gapw": 0.5,
    "tries": 4,
    "horizon": 250,
    "guide": 0.01,
}
STATS = np.zeros((9, 4))
FAR_BEHIND = -1e30
PRIORITY = 1e3
"""How much more a missed fixed start counts than lateness, and lateness than makespan."""


class Annealing:
    """Annealing for one shop. Threads may share it."""

    def __init__(self, timing: Timing, scoring: Scoring, least_lateness: float) -> None:
        self._timing, self._scoring, self._least_lateness = timing, scoring, least_lateness
        aims, _count = scoring.aims, len(scoring.aims)
        self._duration = float(timing.modes["duration"].mean()) or 1.0
        weights = aims["weight"][aims["weight"] > 0]
        self._weight = float(weights.mean()) if len(weights) else 0.0
        self._nodes = _nodes(timing, aims)

    def improve(
        self, genome: Genome, effort: int, rng: Generator, halt: Halt, spent: float
    ) -> None:
        """Try `effort` moves, the cooler the more of the search is `spent`, and keep the best plan.

        The last of them may not add lateness, and shorten the plan. All do once none can be saved.
        """
        timing, current = self._timing.copy(), genome.copy()
        now = score(timing, self._scoring, genome, time_modes(timing, genome)[1])
        tie_break = effort
        if self._weight and (now.overrun or now.lateness > self._least_lateness):
            tie_break = int(K["tie"] * effort)
            heat = self._weight * self._duration * K["hot"] * (K["cold"] / K["hot"]) ** spent
            self._anneal(timing, current, genome, effort - tie_break, heat, 0.0, rng, halt)
        heat = self._duration * K["mhot"] * (K["mcold"] / K["mhot"]) ** spent
        overtime = self._weight / PRIORITY or 1.0
        self._anneal(timing, current, genome, tie_break, heat * overtime, overtime, rng, halt)

    def _anneal(self, timing, current, best, moves, heat, overtime, rng, halt) -> None:
        nodes, count, machines = self._nodes.copy(), len(current), len(timing.spans)
        nodes["overtime"] = overtime * nodes["is_last"]
        counters = np.zeros(4, np.int64)
        counters[RANDOM] = int(rng.integers(1 << 62)) | 1
        lists = (np.empty(length, np.uint32) for length in (count, count, machines, machines))
        sweep = Sweep(nodes, *lists, np.zeros(MOST_CHANGES, CHANGE), counters, np.zeros(3))
        knobs = np.array(
            [
                K[k]
                for k in [
                    "ex",
                    "wait",
                    "adv",
                    "all",
                    "all",
                    "job",
                    "near",
                    "far",
                    "stretch",
                    "patience",
                    "gapw",
                    "tries",
                    "horizon",
                    "guide",
                    "within",
                ]
            ],
            float,
        )
        _anneal(
            timing,
            self._scoring,
            sweep,
            current,
            best,
            moves,
            heat,
            overtime,
            halt,
            knobs,
            STATS,
            self._duration,
        )


def _nodes(timing: Timing, aims: Table) -> Table:
    count = len(aims)
    nodes = np.zeros(count + 1 + len(timing.spans), NODE)
    for table in timing.steps[:count], aims:
        for field in table.dtype.names or ():
            nodes[field][:count] = table[field]
    others = nodes[count:]
    others["end"] = others["trial_end"] = FAR_BEHIND
    others["family"], others["place"], others["after"] = timing.steps["family"][count], -1, count
    pressing = np.flatnonzero(aims["deadline"] < aims["due"])
    nodes["due"][pressing] = aims["deadline"][pressing]
    nodes["weight"][pressing] = PRIORITY * (aims["weight"].max() or 1)
    nodes["home_before"] = nodes["home_after"] = count
    ranked = np.lexsort((aims["rank"], aims["home"]))
    joined = np.diff(aims["home"][ranked]) == 0
    earlier, later = ranked[:-1][joined], ranked[1:][joined]
    nodes["home_before"][later], nodes["home_after"][earlier] = earlier, later
    return nodes


@kernel
def _anneal(
    timing, scoring, sweep, current, best, moves, heat, overtime, halt, knobs, stats, duration
) -> None:
    nodes, count = sweep.nodes, len(current)
    record = score(timing, scoring, best, time_modes(timing, best)[1])
    tries = int(knobs[11])
    sweeps = -(-moves // (count * tries))
    for done in range(sweeps + 1):
        starts, ends = time_modes(timing, current)
        _sort_by_start(timing, current, starts)
        now = score(timing, scoring, current, ends)
        if now.total < record.total:
            record = now
            for place in range(count):
                best[place] = current[place]
        if done == sweeps or halt[0]:
            break
        temperature = heat * knobs[14] ** (done / sweeps)
        for place in range(count):
            operation = sweep.order[place] = timing.modes[current[place]]["operation"]
            nodes[operation]["mode"] = current[place]
            nodes[operation]["at_home"] = now.at_home[operation]
        goal = scoring.least + record.lateness + scoring.makespan_weight * abs(record.makespan)
        price = sweep.prices[MOVE_PRICE] = scoring.price * goal
        sweep.prices[GAP_PRICE] = knobs[13] * temperature
        if overtime:
            step = 2 * temperature / overtime + 3 * price * (scoring.makespan_weight == 1)
            sweep.prices[TARGET] = record.makespan - step
        lay_out(timing, sweep, int(knobs[12]))
        _sweep(timing, sweep, tries, temperature, knobs, stats)
        for place in range(count):
            current[place] = nodes[sweep.order[place]]["mode"]


@inner_kernel
def _sweep(timing, sweep, tries, temperature, knobs, stats) -> None:
    for _ in range(len(sweep.order)):
        for _ in range(tries):
            kind = propose(timing, sweep, knobs)
            stats[kind, 0] += 1
            if kind:
                luck = -math.log((draw(sweep, 1 << 24) + 0.5) / (1 << 24))
                stats[kind, 1] += try_move(timing, sweep, temperature * luck)
            clear(sweep)
        advance(timing, sweep)


@inner_kernel
def _sort_by_start(timing: Timing, genome: Genome, starts: Floats) -> None:
    """An insertion sort, since a sweep leaves little out of order."""
    for index in range(1, len(genome)):
        mode, place = genome[index], index
        start = starts[timing.modes[mode]["operation"]]
        while place and starts[timing.modes[genome[place - 1]]["operation"]] > start:
            genome[place] = genome[place - 1]
            place -= 1
        genome[place] = mode
