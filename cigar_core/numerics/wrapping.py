"""Arithmetic that may overflow, for the random generators inside kernels."""

import numpy as np

from cigar_core.numerics.compiled import inner_kernel


@inner_kernel
def wrapped(factor: int, other: int, term: int) -> int:
    """The low 64 bits of `factor * other + term`.

    The compiler assumes that signed arithmetic never overflows, and may otherwise conclude that a
    generator's state is 0.
    """
    return int(np.int64(np.uint64(factor) * np.uint64(other) + np.uint64(term)))
