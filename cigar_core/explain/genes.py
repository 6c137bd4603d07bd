"""Gene-by-gene comparison of genomes, for each encoding."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cigar_core.encodings import Bits, Reals, Tour
from cigar_core.numerics.problem import Encoding, Genome, Genomes

Mask: TypeAlias = NDArray[np.bool_]

NEAR = 0.05
"""Real genes agree when they are within this share of their range."""


def is_binary(encoding: Encoding) -> bool:
    return isinstance(encoding, Bits)


def alleles(encoding: Encoding, genomes: Genomes) -> Genomes:
    """Genomes in a form that can be compared column by column."""
    if isinstance(encoding, Reals):
        return np.asarray((genomes - encoding.bounds[0]) / encoding.width)
    if not isinstance(encoding, Tour):
        return genomes
    # A tour is the same from any start and in either direction: a gene is a city's neighbours.
    before, after = np.roll(genomes, 1, axis=1), np.roll(genomes, -1, axis=1)
    pairs = np.minimum(before, after).astype(np.int32) * encoding.length + np.maximum(before, after)
    by_city = np.empty_like(pairs)
    np.put_along_axis(by_city, genomes, pairs, axis=1)
    return by_city


def agrees(encoding: Encoding, genomes: Genomes, reference: Genome) -> Mask:
    these, that = alleles(encoding, genomes), alleles(encoding, reference[None])
    return np.asarray(
        np.abs(these - that) <= NEAR if isinstance(encoding, Reals) else these == that
    )


def meaning_of_agreement(encoding: Encoding) -> str:
    if isinstance(encoding, Reals):
        return f"Each gene is a number, and two agree when they are within {NEAR:.0%} of its range."
    if isinstance(encoding, Tour):
        return "Each gene is a stop, and two tours agree on it when it has the same two neighbours."
    return "Two solutions agree on a gene when they have the same value in that place."
