"""The solver's tabu search, on genomes in Fang's encoding."""

import numpy as np
from numpy.random import Generator

from cigar_core.domains.jobshop.problem import Workshop
from cigar_core.domains.jobshop.search.routing import Routings
from cigar_core.domains.jobshop.search.tabu import TabuSearch
from cigar_core.numerics.compiled import kernel
from cigar_core.numerics.problem import Genome, Genomes, Improve


def tabu_step(shop: Workshop, moves: int) -> Improve:
    jobs, steps = shop.machines.shape
    job = np.arange(jobs).repeat(steps)
    routings = Routings(job, np.arange(len(job)), shop.machines.ravel(), shop.durations.ravel() / 1)
    search, never = TabuSearch(routings), np.zeros(1, np.bool_)

    def improve(genomes: Genomes, rng: Generator) -> None:
        for genome in genomes:
            order = np.argsort(shop.starts(genome).ravel(), kind="stable").astype(np.int16)
            search.improve(order, moves, rng, never)
            _encode(order, steps, genome)

    return improve


@kernel
def _encode(order: Genome, steps: int, genome: Genome) -> None:
    """Write `order` as a genome: each gene is its job's place among the unfinished ones."""
    place = np.arange(len(order) // steps)
    for position, task in enumerate(order):
        job = task // steps
        genome[position] = place[job]
        if task % steps == steps - 1:
            place[job + 1 :] -= 1
