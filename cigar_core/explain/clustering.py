"""Ward's clustering on genotype and fitness together.

The squared distance of two individuals is the share of genes that differ, plus the square of their
weighted difference in fitness, where fitness runs from 0 to 1. It is Euclidean, as Ward requires.
"""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

from cigar_core.encodings import Reals
from cigar_core.explain.genes import alleles, is_binary
from cigar_core.explain.packed_ward import packed_ward
from cigar_core.numerics.problem import Encoding, Floats, Genomes

PACKED_FROM = 1000


def cluster(encoding: Encoding, genomes: Genomes, fitness: Floats, weight: float) -> Floats:
    """A linkage matrix in scipy's layout, in which every cluster follows its two halves."""
    heights = weight * (fitness - fitness.min()) / (np.ptp(fitness) or 1.0)
    if is_binary(encoding) and len(genomes) >= PACKED_FROM:
        return packed_ward(genomes, heights)
    genes = alleles(encoding, genomes)
    if is_binary(encoding) or isinstance(encoding, Reals):
        distances = pdist(np.column_stack([genes / np.sqrt(encoding.length), heights]))
    else:
        distances = np.sqrt(pdist(genes, "hamming") + pdist(heights[:, None], "sqeuclidean"))
    return np.asarray(linkage(distances, "ward"), np.float64)
