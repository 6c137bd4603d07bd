"""Fewer points for long curves, without losing their peaks and troughs."""

import numpy as np

from cigar_core.numerics.problem import Floats, Ints

MAX_POINTS = 400


def extremes(values: Floats) -> Ints:
    """The places of both ends, and of the lowest and highest value in each short stretch."""
    known = np.flatnonzero(np.isfinite(values))
    if len(known) <= MAX_POINTS:
        return np.arange(len(values))
    stretches = np.array_split(known, MAX_POINTS // 2 - 1)
    kept = [(part[values[part].argmin()], part[values[part].argmax()]) for part in stretches]
    return np.union1d(np.ravel(kept), known[[0, -1]])
