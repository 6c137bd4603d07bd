"""Ward's linkage of many bit strings, in a tenth of scipy's time and without a distance matrix.

It follows chains of nearest neighbours, as scipy does. But a cluster's row of squared distances is
made only when a chain reaches it, and catches up with the merges that it missed only when it is
read, so all the work runs along rows that fit the processor's cache.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cigar_core.numerics.compiled import kernel
from cigar_core.numerics.problem import Floats, Genomes, Ints

Words: TypeAlias = NDArray[np.uint64]

NO_ROW = -1
TIE = 1 - 1e-9
"""Two rows may round the same distance differently, which must not send a chain in circles."""


def packed_ward(genomes: Genomes, heights: Floats) -> Floats:
    packed = np.packbits(genomes, axis=1)
    words = np.pad(packed, ((0, 0), (0, -packed.shape[1] % 8))).view(np.uint64)
    return _merge_all(np.ascontiguousarray(words.T), heights, genomes.shape[1])


@kernel
def _merge_all(words: Words, heights: Floats, length: int) -> Floats:
    """The linkage matrix. While it is built, a cluster is indexed by one of its members."""
    count = len(heights)
    rows = np.empty((count, count))  # reused, so most of it is never touched
    spare = list(range(count - 1, -1, -1))
    row_of, merges_seen = np.full(count, NO_ROW), np.zeros(count, np.int64)
    sizes, labels = np.ones(count), np.arange(count)
    slots, terms = np.empty((count - 1, 2), np.int64), np.empty((count - 1, 3))
    merges = np.empty((count - 1, 4))
    chain, done = [0], 0
    while done < count - 1:
        tip = chain[-1]
        if row_of[tip] == NO_ROW:
            row_of[tip] = spare.pop()
            _measure(rows[row_of[tip]], tip, words, heights, length)
        row = rows[row_of[tip]]
        _catch_up(row, sizes[tip], slots[merges_seen[tip] : done], terms[merges_seen[tip] : done])
        merges_seen[tip] = done
        previous = chain[-2] if len(chain) > 1 else tip
        nearest = _nearest(row, previous)
        if nearest != previous:
            chain.append(nearest)
            continue
        kept, since, gap = rows[row_of[previous]], merges_seen[previous], row[previous]
        _catch_up(kept, sizes[previous], slots[since:done], terms[since:done])
        one, other = sizes[tip], sizes[previous]
        for slot in range(count):
            kept[slot] = _ward(row[slot], kept[slot], gap, one, other, sizes[slot])
        slots[done], terms[done] = (tip, previous), (gap, one, other)
        merges[done] = float(labels[tip]), float(labels[previous]), np.sqrt(gap), one + other
        sizes[previous], labels[previous] = one + other, count + done
        merges_seen[previous] = done = done + 1
        spare.append(row_of[tip])
        chain.pop()
        if len(chain) > 1:
            chain.pop()
    return merges


@kernel
def _ward(
    to_one: float, to_other: float, gap: float, one: float, other: float, size: float
) -> float:
    """The Lance–Williams distance from a cluster of `size` to the union of two, `gap` apart."""
    return ((size + one) * to_one + (size + other) * to_other - size * gap) / (size + one + other)


@kernel
def _catch_up(row: Floats, size: float, slots: Ints, terms: Floats) -> None:
    for merge in range(len(slots)):
        gone, kept = np.uint64(slots[merge, 0]), np.uint64(slots[merge, 1])
        gap, one, other = terms[merge, 0], terms[merge, 1], terms[merge, 2]
        row[kept] = _ward(row[gone], row[kept], gap, one, other, size)
        row[gone] = np.inf


@kernel
def _nearest(row: Floats, favourite: int) -> int:
    # Floats that are not negative sort as their bits do, and a minimum of integers vectorises.
    bits = row.view(np.int64)
    least = bits[0]
    for slot in range(len(bits)):
        least = min(least, bits[slot])
    nearest = 0
    while bits[nearest] != least:
        nearest += 1
    return nearest if row[nearest] < row[favourite] * TIE else favourite


@kernel
def _measure(row: Floats, leaf: int, words: Words, heights: Floats, length: int) -> None:
    height, per_bit = heights[leaf], 1 / length
    for slot in range(len(row)):
        row[slot] = (height - heights[slot]) ** 2
    for word in range(len(words)):
        own, others = words[word, leaf], words[word]
        for slot in range(len(row)):
            row[slot] += per_bit * _count_ones(own ^ others[slot])
    row[leaf] = np.inf


@kernel
def _count_ones(word: np.uint64) -> np.int32:
    """The population count, by adding neighbouring fields: unlike a loop, this vectorises."""
    pairs = np.uint64(0x3333333333333333)
    word -= (word >> np.uint64(1)) & np.uint64(0x5555555555555555)
    word = (word & pairs) + ((word >> np.uint64(2)) & pairs)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int32((word * np.uint64(0x0101010101010101)) >> np.uint64(56))
