"""How far apart individuals are, in genotype and fitness together.

The squared distance is the share of genes that differ, plus the square of the weighted difference
in fitness, where fitness runs from 0 to 1. It is Euclidean, as Ward's linkage requires.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import pdist

from cigar_core.compiled import kernel
from cigar_core.encodings import Reals
from cigar_core.explain.genes import alleles, is_binary
from cigar_core.problem import Encoding, Floats, Genomes


def distances(encoding: Encoding, genomes: Genomes, fitness: Floats, weight: float) -> Floats:
    """Every pair once, in the order of scipy's `pdist`."""
    heights = weight * (fitness - fitness.min()) / (np.ptp(fitness) or 1.0)
    if is_binary(encoding):
        return _between_bit_strings(_words(genomes), heights, encoding.length)
    genes = alleles(encoding, genomes)
    if isinstance(encoding, Reals):
        return pdist(np.column_stack([genes / np.sqrt(encoding.length), heights]))
    return np.sqrt(pdist(genes, "hamming") + pdist(heights[:, None], "sqeuclidean"))


def _words(genomes: Genomes) -> NDArray[np.uint64]:
    """Words by individuals, so that the inner loop runs along memory."""
    packed = np.packbits(genomes, axis=1)
    padded = np.zeros((len(packed), -(-packed.shape[1] // 8) * 8), np.uint8)
    padded[:, : packed.shape[1]] = packed
    return np.ascontiguousarray(padded.view(np.uint64).T)


def _between_bit_strings(words: NDArray[np.uint64], heights: Floats, length: int) -> Floats:
    # NumPy asks for huge pages and numba does not, so the array is made out here.
    pairs = np.zeros(len(heights) * (len(heights) - 1) // 2)
    _fill(pairs, words, heights, length)
    return pairs


@kernel
def _fill(pairs: Floats, words: NDArray[np.uint64], heights: Floats, length: int) -> None:
    start = 0
    for one in range(len(heights) - 1):
        later_heights = heights[one + 1 :]
        row = pairs[start : start + len(later_heights)]
        for word in range(len(words)):
            own, later = words[word, one], words[word, one + 1 :]
            for other in range(len(row)):
                differing, count = own ^ later[other], 0
                while differing:
                    differing &= differing - np.uint64(1)
                    count += 1
                row[other] += count
        height = heights[one]
        for other in range(len(row)):
            row[other] = np.sqrt(row[other] / length + (height - later_heights[other]) ** 2)
        start += len(row)
