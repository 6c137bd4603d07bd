from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from cigar_core.errors import FitnessError
from cigar_core.numerics.problem import Floats, Genome, Genomes, Improve, Problem


class Scorer(NamedTuple):
    """The Python loop's fitness function, with optional local search and history."""

    problem: Problem
    improve: Improve | None
    rng: Generator
    history: list[Genomes] | None

    def evaluate(self, genomes: Genomes) -> Floats:
        if self.improve:
            self.improve(genomes, self.rng)
        if self.history is not None:
            self.history.append(genomes)
        return checked_values(self.problem, genomes)


def checked_values(problem: Problem, genomes: Genomes) -> Floats:
    """One number for each genome, or an error that names the genome at fault."""
    try:
        values = np.asarray(problem.evaluate(genomes), np.float64)
    except FitnessError:
        raise
    except Exception as error:
        if len(genomes) > 1:
            for row in range(len(genomes)):
                checked_values(problem, genomes[row : row + 1])
        where = shown_genome(genomes[0] if len(genomes) == 1 else genomes)
        raise FitnessError(f"The fitness function failed with {error!r} on {where}.") from error
    if values.shape != genomes.shape[:1]:
        raise FitnessError(
            f"The fitness function must give one number for each of the {len(genomes)} genomes; "
            f"it gave an array of shape {values.shape}."
        )
    return values


def shown_genome(genome: Genome) -> str:
    shown = genome.tolist() if genome.size <= 1000 else np.array2string(genome, separator=", ")
    return f"the {'genome' if genome.ndim == 1 else 'genomes'} {shown}"
