"""Random numbers for the compiled searches, which need them faster than NumPy gives them."""

from numpy.random import Generator

from cigar_core.numerics.compiled import inner_kernel
from cigar_core.numerics.wrapping import wrapped


def first_state(rng: Generator) -> int:
    return int(rng.integers(1 << 62)) | 1


@inner_kernel
def following(random: int) -> int:
    """The next state of a multiplicative generator. It is odd, and its high bits are random."""
    return wrapped(random, 6364136223846793005, 0)


@inner_kernel
def below(limit: int, random: int) -> int:
    return ((random >> 40) & 0xFFFFFF) * limit >> 24
