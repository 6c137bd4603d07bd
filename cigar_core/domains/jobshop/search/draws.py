"""Random numbers for the compiled searches, which need them faster than NumPy gives them."""

import numpy as np
from numpy.random import Generator

from cigar_core.numerics.compiled import inner_kernel


def first_state(rng: Generator) -> int:
    return int(rng.integers(1 << 62)) | 1


@inner_kernel
def following(random: int) -> int:
    """The next state of a multiplicative generator. It is odd, and its high bits are random."""
    return product(random, 6364136223846793005)


@inner_kernel
def product(one: int, other: int) -> int:
    """The low 64 bits. Unsigned, since the compiler assumes that signed ones never overflow."""
    return int(np.int64(np.uint64(one) * np.uint64(other)))


@inner_kernel
def below(limit: int, random: int) -> int:
    return ((random >> 40) & 0xFFFFFF) * limit >> 24
