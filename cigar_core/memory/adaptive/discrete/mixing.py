"""An iterated local search that makes each child by one move, and tallies which moves pay.

A move is a kind, a site, a donor and a seed for its further choices, so that it can be made again
on a parent that has changed since.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from cigar_core.engine import Population
from cigar_core.memory.adaptive.discrete.blocks import Blocks
from cigar_core.memory.adaptive.discrete.draws import draw, scramble, spin
from cigar_core.memory.adaptive.discrete.order_moves import change_order
from cigar_core.memory.adaptive.discrete.string_moves import (
    LINKED,
    TWO_GENES,
    change_string,
    copies_block,
    window_of,
)
from cigar_core.numerics.compiled import copy_genes, inner_kernel, jitable_methods, kernel
from cigar_core.numerics.problem import Floats, Genome, Genomes, Ints, Table

BATCH = 8
MOST_REPEATED = 4
"""Moves that paid, but less than another of their batch, are made again on the new parent."""
OWN_DONORS = 12
"""Places for the run's own local optima among the donors."""
ATTEMPTS = 30
"""To make a child that was not tried lately."""
CLOSING = 0.8
"""What a kind's weight is multiplied by when it makes a child that was."""
PATIENCE = TENURE = 3
"""Evaluations for each gene: without a gain before a kick, and before a change is tried again."""
NEUTRAL_TRIES = 4
"""A move that leaves the value as it was counts as this many failures, so that bolder ones gain."""
BLIND_SITES = 4
"""Sites that are drawn blindly, for each that is drawn by its record."""
LUCK = 1.5
"""A gain of up to this many standard deviations of noise counts as none."""

STATE = np.dtype(
    [(name, "<i8") for name in ("symbols", "parent", "donors", "repeats", "kicks")]
    + [(name, "<i8") for name in ("clock", "moved_at", "improved_at")]
    + [(name, "<f8") for name in ("fitness", "best", "noise")]
)
PARENT, BEST, DONORS = range(3)
TRIED, PAID = range(2)
PRIOR, OPEN, WHEEL = range(3)
KIND, SITE, DONOR, SEED = range(4)
KICK, AGAIN = -1, -2
UNKNOWN = -1


@jitable_methods
class Mixing(NamedTuple):
    """A `Variation` of the engine. It is plain arrays, so that the compiled loop can run it."""

    state: Table
    """One row. Times count the children made. `noise` is a standard deviation, or UNKNOWN."""
    genomes: Genomes
    """The parent, the best so far, and then the donors, the most promising first."""
    blocks: Blocks
    weights: Floats
    """Of each kind of move: its prior, how open it still is, and the running sum to draw from."""
    wheels: Floats
    """The running sums of the sites' weights."""
    moves: Ints
    """Those of the latest batch."""
    seen: NDArray[np.int32]
    """By a hash of the change: when it was last tried."""
    rng: Ints

    def parent(self) -> int:
        return int(self.state[0]["parent"])

    def propose(self, most: int) -> Genomes:
        return _propose(self, min(BATCH, most))

    def accept(self, children: Population) -> None:
        _accept(self, children.genomes, children.fitness, children.ids)


def start_mixing(
    population: Population,
    donors: Genomes,
    blocks: Blocks,
    priors: Floats,
    symbols: int,
    rng: Generator,
) -> Mixing:
    """From the best of the population."""
    genomes = np.empty((DONORS + len(donors) + OWN_DONORS, donors.shape[1]), donors.dtype)
    genomes[:DONORS], genomes[DONORS:-OWN_DONORS] = population.genomes[0], donors
    best = population.fitness[0]
    counts = symbols, population.ids[0], len(donors), 0, 0, 1, 1, 1
    state = np.array([(*counts, best, best, UNKNOWN)], STATE)
    weights = np.ones((3, len(priors)))
    weights[PRIOR] = priors
    moves, seen = np.zeros((BATCH, 4), np.int64), np.zeros(1 << 13, np.int32)
    wheels, seeds = np.empty_like(blocks.sites), rng.integers(2**62, size=2)
    return Mixing(state, genomes, blocks, weights, wheels, moves, seen, seeds)


@kernel
def _propose(mixing: Mixing, count: int) -> Genomes:
    state, length = mixing.state[0], mixing.genomes.shape[1]
    children = np.empty((count, length), mixing.genomes.dtype)
    if state.clock == 1:
        _weigh_sites(mixing)
    if state.clock - state.improved_at > PATIENCE * length:
        _kick(mixing, children)
    else:
        if state.clock % 64 < BATCH or state.clock - state.improved_at <= BATCH:
            _weigh_kinds(mixing)
        for row in range(count):
            _make_new_child(mixing, children, row)
        if state.noise and (state.clock - state.moved_at) // BATCH % 8 == 2:
            copy_genes(children, count - 1, mixing.genomes, PARENT, 0, length)
            mixing.moves[count - 1, KIND] = AGAIN
    return children


@inner_kernel
def _make_new_child(mixing: Mixing, children: Genomes, row: int) -> None:
    state, genomes, weights, rng = mixing.state[0], mixing.genomes, mixing.weights, mixing.rng
    move, length = mixing.moves[row], children.shape[1]
    state.clock += 1
    for attempt in range(ATTEMPTS):
        repeated = row < state.repeats
        copy_genes(children, row, genomes, PARENT, 0, length)
        if repeated and row:
            copy_genes(children, row, children, row - 1, 0, length)
        elif not repeated:
            move[KIND] = spin(rng, weights[WHEEL])
            move[SITE] = spin(rng, mixing.wheels[window_of(move[KIND]) if state.symbols else 0])
            move[DONOR] = DONORS + min(draw(rng, state.donors), draw(rng, state.donors))
            move[SEED] = draw(rng, 2**31)
        _apply(mixing, move, children[row])
        change = _hash_of_change(genomes[PARENT], children[row])
        slot = scramble(change) & np.uint64(len(mixing.seen) - 1)
        lately = max(min(state.moved_at, state.clock - TENURE * length), 0)
        if change and (repeated or mixing.seen[slot] <= lately):
            break
        state.repeats = min(state.repeats, row)
        weights[OPEN, move[KIND]] = max(weights[OPEN, move[KIND]] * CLOSING, 1e-3)
        if attempt % 4 == 3:
            _weigh_kinds(mixing)
    else:
        state.improved_at -= length
    mixing.seen[slot] = state.clock
    weights[OPEN, move[KIND]] = min(weights[OPEN, move[KIND]] * 1.5, 1.0)


@inner_kernel
def _kick(mixing: Mixing, children: Genomes) -> None:
    """Keep the parent as a donor, and go on from the best so far with a large random change."""
    state, genomes, rng, length = mixing.state[0], mixing.genomes, mixing.rng, children.shape[1]
    room = len(genomes) - DONORS
    donor = state.donors if state.donors < room else room - 1 - draw(rng, OWN_DONORS)
    copy_genes(genomes, DONORS + donor, genomes, PARENT, 0, length)
    state.donors = min(state.donors + 1, room)
    state.kicks, state.repeats, state.fitness = state.kicks + 1, 0, -np.inf
    state.clock += len(children)
    state.improved_at = state.clock
    for row in range(len(children)):
        child, move = children[row], mixing.moves[row]
        copy_genes(children, row, genomes, BEST, 0, length)
        if state.symbols > 2 or (state.symbols and state.kicks % 2 == 0):
            size = 1 + length // 7 + draw(rng, length // 7)
            start = draw(rng, length - size + 1)
            for gene in range(start, start + size):
                child[gene] = draw(rng, state.symbols)
        for _ in range(2 + draw(rng, 3)):
            move[KIND] = TWO_GENES if state.symbols else draw(rng, 4)
            move[SITE], move[DONOR], move[SEED] = draw(rng, length), DONORS, draw(rng, 2**31)
            _apply(mixing, move, child)
        move[KIND] = KICK


@inner_kernel
def _apply(mixing: Mixing, move: Ints, child: Genome) -> None:
    symbols, donor, rng = mixing.state[0].symbols, mixing.genomes[move[DONOR]], mixing.rng[1:]
    rng[0] = move[SEED]
    if symbols:
        groups, links, wheel = mixing.blocks.groups, mixing.blocks.links, mixing.wheels[0]
        change_string(child, move[KIND], move[SITE], donor, rng, symbols, groups, links, wheel)
    else:
        change_order(child, move[KIND], move[SITE], donor, rng)


@inner_kernel
def _hash_of_change(parent: Genome, child: Genome) -> np.uint32:
    """0 for none. It is all in 32 bits, so that it is vectorised."""
    total = np.uint32(0)
    for gene in range(len(child)):
        weight = np.uint32(np.uint32(gene * gene * gene + 1) * np.uint32(0x9E3779B1))
        weight = np.uint32(np.uint32(weight ^ weight >> np.uint32(15)) * np.uint32(0x85EBCA6B))
        total = np.uint32(total + weight * np.uint32(child[gene] - parent[gene]))
    return total


@kernel
def _accept(mixing: Mixing, children: Genomes, fitness: Floats, ids: Ints) -> None:
    """The best child becomes the parent, unless it is worse."""
    state, moves, best = mixing.state[0], mixing.moves, int(fitness.argmax())
    repeats, count = 0, len(children) if moves[0, KIND] != KICK else 0
    if count and moves[count - 1, KIND] == AGAIN:
        count -= 1
        _correct_luck(mixing, fitness[count])
    margin = LUCK * max(state.noise, 0)
    for row in range(state.repeats, count):
        tries = NEUTRAL_TRIES if abs(fitness[row] - state.fitness) <= margin else 1
        mixing.blocks.tallies[TRIED, moves[row, KIND]] += tries
        if fitness[row] > state.fitness + margin:
            _credit(mixing, moves[row], children[row], 1.0 if fitness[row] > state.best else 0.5)
            if row != best:
                copy_genes(moves, repeats, moves, row, 0, 4 * (repeats < row))
                repeats += 1
    state.repeats = min(repeats, MOST_REPEATED)
    if fitness[best] > state.fitness + margin:
        state.improved_at = state.clock
        if state.kicks and not _hash_of_change(mixing.genomes[BEST], children[best]):
            state.improved_at -= (PATIENCE + 1) * children.shape[1]  # the kick is undone
        mixing.weights[OPEN] = 1.0
        _weigh_sites(mixing)
    for kept, bar in (PARENT, state.fitness), (BEST, state.best):
        if fitness[best] >= bar:
            copy_genes(mixing.genomes, kept, children, best, 0, children.shape[1])
    if fitness[best] >= state.fitness:
        state.fitness, state.parent, state.moved_at = fitness[best], ids[best], state.clock
        state.best = max(state.best, state.fitness)


@inner_kernel
def _correct_luck(mixing: Mixing, again: float) -> None:
    """Replace the parent's score, which was chosen for being high, with a fresh one."""
    state = mixing.state[0]
    gap = abs(again - state.fitness)
    if not 1e-6 * abs(again) < gap < np.inf:
        state.noise = max(state.noise, 0)
        return
    # A lucky score and a fresh one are about two standard deviations apart.
    state.noise = gap / 2 if state.noise == UNKNOWN else 0.75 * state.noise + 0.25 * gap / 2
    if state.best == state.fitness:
        state.best = again
    state.fitness = again


@inner_kernel
def _credit(mixing: Mixing, move: Ints, child: Genome, credit: float) -> None:
    sites, parent = mixing.blocks.sites, mixing.genomes[PARENT]
    mixing.blocks.tallies[PAID, move[KIND]] += credit
    if not mixing.state[0].symbols:
        sites[0, move[SITE]] += credit
        return
    window = window_of(move[KIND])
    if window:
        sites[window, move[SITE]] += credit
    changed = 0
    for gene in range(len(child)):
        changed += child[gene] != parent[gene]
    for gene in range(len(child)):
        sites[0, gene] += credit * (child[gene] != parent[gene]) * 2 / max(changed, 2)


@inner_kernel
def _weigh_kinds(mixing: Mixing) -> None:
    """Each by its rate of success, which starts at the mean of all."""
    tried, paid = mixing.blocks.tallies[TRIED], mixing.blocks.tallies[PAID]
    weights, total = mixing.weights, 0.0
    tries_per_success = (tried.sum() + 30) / (paid.sum() + 1)
    # Among linked bits, donors would lead straight back to the optimum that a kick has left.
    state = mixing.state[0]
    leaving = state.symbols == 2 and weights[PRIOR, LINKED] > 0 and state.fitness < state.best
    for kind in range(len(tried)):
        rate = (paid[kind] + 1) / (tried[kind] + tries_per_success)
        if not (leaving and copies_block(kind)):
            total += rate * np.sqrt(rate) * weights[PRIOR, kind] * weights[OPEN, kind]
        weights[WHEEL, kind] = total


@inner_kernel
def _weigh_sites(mixing: Mixing) -> None:
    sites = mixing.blocks.sites
    for row in range(len(sites)):
        total, floor = 0.0, BLIND_SITES * (sites[row].sum() + 8) / sites.shape[1]
        for site in range(sites.shape[1]):
            total += sites[row, site] + floor
            mixing.wheels[row, site] = total
