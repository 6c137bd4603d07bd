import numpy as np
import pytest

from cigar_core.figures.thinning import MAX_POINTS, extremes


@pytest.mark.parametrize("length", [MAX_POINTS + 30, 5_000, 100_003])
def test_a_long_curve_keeps_its_ends_and_its_best_and_worst_points(length):
    values = np.random.default_rng(length).normal(size=length)
    values[-20:] = np.nan
    kept = extremes(values)
    assert len(kept) <= MAX_POINTS
    assert (np.diff(kept) > 0).all()
    assert {0, length - 21, np.nanargmax(values), np.nanargmin(values)} <= set(kept)


def test_a_short_curve_stays_whole():
    assert extremes(np.arange(MAX_POINTS) / 1).tolist() == list(range(MAX_POINTS))
