"""Simulated annealing of a plan, for any rules and either goal."""

import math

import numpy as np
from numpy.random import Generator

from cigar_core.domains.jobshop.search.draws import first_state
from cigar_core.domains.jobshop.search.proposals import clear, draw, propose
from cigar_core.domains.jobshop.search.scoring import Scoring, score
from cigar_core.domains.jobshop.search.sweep import (
    GAP_PRICE,
    MOVE_PRICE,
    NODE,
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

MOVES_PER_SECOND = 1.5e6
HEAT, MOST_HEAT = 0.1, 3.0
"""The first temperature, in delays of an average job by an average operation. It grows with the
number of late jobs, since a move then shifts more of them."""
MAKESPAN_HEAT = 0.1
COOLING, COOLING_IN_A_CALL = 0.15, 0.7
FIRST_IN_PRICES, LAST_IN_PRICES = 5.0, 0.15
"""The hottest that a steady search begins and ends, in prices of a move. Heat scatters work."""
TIE_BREAK_SHARE, LAST_TIE_BREAK_SHARE, LAST_PART = 0.03, 0.3, 0.85
PRIORITY = 1e3
"""How much more a missed deadline counts than lateness, and lateness than makespan."""
GAP_HEAT = 0.4
"""Changeovers that add up to an average operation cost this many times the temperature. That keeps
machines efficient where nothing is late yet."""
TRIES_PER_PLACE = 4
FAR_BEHIND = -1e30


class Annealing:
    """Annealing for one shop. Threads may share it."""

    def __init__(self, timing: Timing, scoring: Scoring, least_lateness: float) -> None:
        self._timing, self._scoring, self._least_lateness = timing, scoring, least_lateness
        self._duration = float(timing.modes["duration"].mean()) or 1.0
        weights = scoring.aims["weight"][scoring.aims["weight"] > 0]
        self._weight = float(weights.mean()) if len(weights) else 0.0
        self._nodes = _nodes(timing, scoring.aims)

    def improve(
        self, genome: Genome, effort: int, rng: Generator, halt: Halt, spent: float
    ) -> None:
        """Try `effort` moves, the cooler the more of the search is `spent`, and keep the best plan.

        The last of them may not add lateness, and shorten the plan. All do once none can be saved.
        """
        timing, current = self._timing.copy(), genome.copy()
        ends = time_modes(timing, genome)[1]
        now = score(timing, self._scoring, genome, ends)
        price = self._scoring.price * now.total

        def anneal(moves: int, heat: float, overtime: float) -> None:
            nodes = self._nodes.copy()
            nodes["overtime"] = overtime * nodes["is_last"]
            first = heat * self._duration
            last = min(first * COOLING, LAST_IN_PRICES * price or math.inf)
            temperature = (
                min(first, FIRST_IN_PRICES * price or math.inf) ** (1 - spent) * last**spent
            )
            sweep = Sweep.of(nodes, len(genome), first_state(rng))
            sweep.prices[GAP_PRICE] = GAP_HEAT * temperature / self._duration
            _anneal(
                timing, self._scoring, sweep, current, genome, moves, temperature, overtime, halt
            )

        left = int(effort)
        if self._weight and (now.overrun or now.lateness > self._least_lateness):
            left = int(effort * (TIE_BREAK_SHARE if spent < LAST_PART else LAST_TIE_BREAK_SHARE))
            late = np.count_nonzero(ends > self._nodes["due"][: len(ends)])
            anneal(effort - left, self._weight * min(HEAT * late**0.75, MOST_HEAT), 0.0)
        overtime = self._weight / PRIORITY or 1.0
        anneal(left, MAKESPAN_HEAT * overtime, overtime)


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
    timing: Timing, scoring: Scoring, sweep: Sweep, current: Genome, best: Genome,
    moves: int, heat: float, overtime: float, halt: Halt,
) -> None:  # fmt: skip
    """Sweep `current` again and again. Between sweeps it is scored in full, and may become `best`.

    In place of the makespan, which few moves change, every job pays `overtime` for ending after a
    target that lies a little before the best makespan.
    """
    nodes, count = sweep.nodes, len(current)
    record = score(timing, scoring, best, time_modes(timing, best)[1])
    sweeps = -(-moves // (count * TRIES_PER_PLACE))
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
        for place in range(count):
            operation = sweep.order[place] = timing.modes[current[place]]["operation"]
            nodes[operation]["mode"] = current[place]
            nodes[operation]["at_home"] = now.at_home[operation]
        temperature = heat * COOLING_IN_A_CALL ** (done / sweeps)
        goal = scoring.least + record.lateness + scoring.makespan_weight * abs(record.makespan)
        price = sweep.prices[MOVE_PRICE] = scoring.price * goal
        if overtime:
            worth_moves = 3 * price * (scoring.makespan_weight == 1)
            sweep.prices[TARGET] = record.makespan - 2 * temperature / overtime - worth_moves
        _sweep(timing, sweep, temperature, halt)
        for place in range(count):
            current[place] = nodes[sweep.order[place]]["mode"]


@inner_kernel
def _sweep(timing: Timing, sweep: Sweep, temperature: float, halt: Halt) -> None:
    lay_out(timing, sweep)
    for _ in range(len(sweep.order)):
        for _ in range(TRIES_PER_PLACE):
            if propose(timing, sweep):
                luck = -math.log((draw(sweep, 1 << 24) + 0.5) / (1 << 24))
                try_move(timing, sweep, temperature * luck)
            clear(sweep)
        advance(timing, sweep)
        if halt[0]:
            break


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
