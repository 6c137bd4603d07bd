import numpy as np

from cigar_core.numerics.compiled import inner_kernel


@inner_kernel
def count_ones(word: np.uint64) -> int:
    count = 0
    while word:  # LLVM turns this loop into one instruction
        word &= word - np.uint64(1)
        count += 1
    return count
