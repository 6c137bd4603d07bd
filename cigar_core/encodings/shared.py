"""Operators and checks that several encodings have in common."""

from typing import Annotated

import numpy as np
from numpy.random import Generator
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cdist

from cigar_core.errors import SettingsError
from cigar_core.numerics.compiled import copy_genes, jitable, kernel
from cigar_core.numerics.problem import Floats, Genomes, Ints

MAX_LENGTH = 30_000
_SIZES = f"a whole number from 1 to {MAX_LENGTH:,}"
Size = Annotated[int, _SIZES]


def check_size(name: str, size: int) -> None:
    if not 1 <= size <= MAX_LENGTH:
        raise SettingsError(f"{name} must be {_SIZES}; got {size}.")


def lcs_similarity(these: Genomes, those: Genomes) -> Floats:
    """The longest common subsequence as a share of the genome's length."""
    common = cdist(_as_text(these), _as_text(those), scorer=LCSseq.similarity, dtype=np.float64)
    return np.asarray(common / these.shape[1], np.float64)


def _as_text(genomes: Genomes) -> list[str]:
    # From 1, because NumPy drops trailing NUL characters.
    letters = genomes.astype(np.uint32) + 1
    words: list[str] = letters.view(f"U{genomes.shape[1]}").ravel().tolist()
    return words


@jitable
def cross_at_two_points(genomes: Genomes, parents: Ints, rng: Generator) -> Genomes:
    return _two_point(genomes, parents, rng.random(((len(parents) + 1) // 2, 2)))


@kernel
def _two_point(genomes: Genomes, parents: Ints, draws: Floats) -> Genomes:
    """Each child is its first parent with one stretch of the second; two draws per pair."""
    length = genomes.shape[1]
    children = np.empty((len(parents), length), genomes.dtype)
    for child in range(len(parents)):
        one = int(draws[child >> 1, 0] * (length + 1))
        other = int(draws[child >> 1, 1] * (length + 1))
        copy_genes(children, child, genomes, parents[child, 0], 0, length)
        copy_genes(children, child, genomes, parents[child, 1], min(one, other), max(one, other))
    return children


@kernel
def swap(genomes: Genomes, rate: float, draws: Floats) -> None:
    """Exchange two genes in a share `rate` of the genomes; three draws per genome."""
    length = genomes.shape[1]
    for row in range(len(genomes)):
        if draws[row, 0] < rate:
            one, other = int(draws[row, 1] * length), int(draws[row, 2] * length)
            genomes[row, one], genomes[row, other] = genomes[row, other], genomes[row, one]
