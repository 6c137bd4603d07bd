"""Random numbers for the compiled searches, which need them faster than NumPy gives them."""

from cigar_core.numerics.compiled import inner_kernel


@inner_kernel
def following(random: int) -> int:
    """The next state of a multiplicative generator. It is odd, and its high bits are random."""
    return random * 6364136223846793005


@inner_kernel
def below(limit: int, random: int) -> int:
    return ((random >> 40) & 0xFFFFFF) * limit >> 24
