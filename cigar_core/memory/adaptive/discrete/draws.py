"""Random draws inside kernels, by SplitMix64. A NumPy generator takes 30 ns a draw."""

from typing import SupportsInt

import numpy as np

from cigar_core.numerics.compiled import inner_kernel
from cigar_core.numerics.problem import Floats, Ints
from cigar_core.numerics.wrapping import wrapped


@inner_kernel
def draw(state: Ints, below: int) -> int:
    """A random whole number under `below`."""
    state[0] = wrapped(state[0], 1, -0x61C8864680B583EB)
    scaled = (scramble(state[0]) >> np.uint64(32)) * np.uint64(below)
    return np.int64(scaled >> np.uint64(32))  # type: ignore[return-value]


@inner_kernel
def scramble(number: SupportsInt) -> np.uint64:
    bits = np.uint64(number)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


@inner_kernel
def spin(state: Ints, wheel: Floats) -> int:
    """A random index of a cumulative sum, in proportion to its term."""
    return int(np.searchsorted(wheel[:-1], draw(state, 2**30) * wheel[-1] / 2**30, side="right"))


@inner_kernel
def block_size(state: Ints, most: int) -> int:
    """From 1 to `most`, and more often small than large."""
    limit = 2
    while limit < most and draw(state, 5) < 3:
        limit *= 2
    return 1 + draw(state, max(min(limit, most), 1))


@inner_kernel
def nearby(state: Ints, place: int, length: int) -> int:
    return min(max(place + (2 * draw(state, 2) - 1) * block_size(state, length), 0), length - 1)
