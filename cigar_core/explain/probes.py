"""The effect of each gene of a bit string, measured by flipping it and scoring again.

A run's statistics cannot tell a gene that was selected from one that drifted; an experiment can.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from cigar_core.engine.evaluation import checked_values
from cigar_core.numerics.problem import Floats, Genome, Genomes, Ints, Problem

CONTEXTS = 32
"""Flips are also tried in up to this many other individuals of the run."""
FLIP_BUDGET = 50_000
"""Evaluations for single flips, and again for pairs."""
MAX_PAIRED_GENES = 300
BATCH_GENES = 4_000_000
ROUNDING = 1e-12
NO_BLOCK = -1


@dataclass(frozen=True, eq=False)
class Probes:
    """The measured effects of flipping the answer's genes, singly and in blocks."""

    loss: Floats
    """For each gene: the fitness that the answer loses when it is flipped. A gain is negative."""
    elsewhere: Floats
    """For each gene: the mean size of the change when it is flipped in other individuals."""
    block: Ints
    """For each gene: its building block, or NO_BLOCK if it has no effect or acts alone."""
    block_loss: Floats
    """For each block: the fitness that the answer loses when all its genes are flipped."""

    @property
    def blocks(self) -> list[Ints]:
        return [np.flatnonzero(self.block == block) for block in range(len(self.block_loss))]


def probe(problem: Problem, answer: Genome, others: Genomes, worst: float) -> Probes:
    """Flip genes of `answer` and of `others`. An unusable genome gets the fitness `worst`."""
    flipper, genes = _Flipper(problem, worst), np.arange(len(answer))
    contexts = np.vstack([answer, others[: max(FLIP_BUDGET // len(genes) - 1, 1)]])
    losses = np.array([flipper.losses(context, genes[:, None]) for context in contexts])
    block = _blocks(flipper, contexts, losses)
    whole = [np.flatnonzero(block == number)[None] for number in range(block.max() + 1)]
    return Probes(
        losses[0],
        np.abs(losses[1:]).mean(axis=0),
        block,
        np.array([flipper.losses(answer, genes)[0] for genes in whole]),
    )


class _Flipper:
    """Scores genomes with genes flipped. Changes as small as rounding errors count as none."""

    def __init__(self, problem: Problem, worst: float) -> None:
        self._problem, self._worst = problem, worst
        self._largest = 0.0

    def losses(self, genome: Genome, flips: Ints) -> Floats:
        """The fitness lost for each row of genes that are flipped together."""
        before, size = self._fitness(genome[None].copy()), max(BATCH_GENES // len(genome), 1)
        after = []
        for start in range(0, len(flips), size):
            batch = flips[start : start + size]
            variants = np.tile(genome, (len(batch), 1))
            variants[np.arange(len(batch))[:, None], batch] ^= 1
            after.append(self._fitness(variants))
        return self.without_noise(before - np.concatenate(after))

    def without_noise(self, changes: Floats) -> Floats:
        return np.where(np.abs(changes) > ROUNDING * self._largest, changes, 0.0)

    def _fitness(self, genomes: Genomes) -> Floats:
        fitness = checked_values(self._problem, genomes) * (1 if self._problem.maximise else -1)
        fitness = np.where(np.isfinite(fitness), fitness, self._worst)
        self._largest = max(self._largest, np.abs(fitness).max())
        return fitness


def _blocks(flipper: _Flipper, contexts: Genomes, losses: Floats) -> Ints:
    """Each gene's block. Two are linked if flipping both ever differs from their single flips."""
    length = contexts.shape[1]
    strongest = np.argsort(-np.abs(losses[0]), kind="stable")[:MAX_PAIRED_GENES]
    genes = strongest[losses[0, strongest] != 0]
    pairs = genes[np.column_stack(np.triu_indices(len(genes), 1))]
    linked, group, budget = np.empty((0, 2), np.int64), np.arange(length), FLIP_BUDGET
    for context, singles in zip(contexts, losses, strict=True):
        pairs = pairs[group[pairs[:, 0]] != group[pairs[:, 1]]]
        if not 0 < len(pairs) <= budget:
            break
        budget -= len(pairs)
        surplus = flipper.losses(context, pairs) - singles[pairs].sum(axis=1)
        linked = np.vstack([linked, pairs[flipper.without_noise(surplus) != 0]])
        graph = coo_array((np.ones(len(linked)), (linked[:, 0], linked[:, 1])), (length, length))
        group = connected_components(graph, directed=False)[1].astype(np.int64)
    is_block = np.bincount(group) > 1
    return np.where(is_block[group], np.cumsum(is_block)[group] - 1, NO_BLOCK)
