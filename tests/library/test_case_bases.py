from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from cigar_core import Bits, Permutation, Reals, Sequence, Tour, optimise
from cigar_core.encodings.spaces import Space
from tests.store.damage import damage


def remembered():
    """In a new thread, which like a new program has read nothing yet."""
    with ThreadPoolExecutor(1) as thread:
        search = thread.submit(optimise, sum, Bits(8), maximise=True, memory="mine", evaluations=99)
        return search.result().remembered


def test_a_damaged_run_is_left_out_with_a_warning(home, workspace):
    assert [remembered() for _ in range(3)] == [0, 1, 2]
    damage(home, f"part/{workspace.records('case-base')[0].id}/run/1")
    for sound in (2, 3):
        with pytest.warns(UserWarning, match=f"'mine'.*1 problem of {sound + 1}"):
            assert remembered() == sound


def test_a_memory_whose_record_is_damaged_is_not_begun_afresh_in_silence(home, workspace):
    remembered()
    damage(home, f"record/{workspace.records('case-base')[0].id}")
    with pytest.warns(UserWarning, match="may be the memory 'mine'"):
        assert remembered() == 0


@pytest.mark.parametrize(
    ("encoding", "stored"),
    [
        (Bits(8, uniform=True), "Bits(length=8)"),
        (Permutation(5), "Permutation(length=5)"),
        (Tour(1 - np.eye(4)), "Tour(length=4)"),
        (Sequence(6, 3), "Sequence(length=6, symbols=3)"),
        (Reals(2, -1.0, 2.5e-7), "Reals(length=2, low=-1, high=2.5e-07)"),
    ],
)
def test_the_first_release_s_description_of_genomes_is_understood(encoding, stored):
    assert Space.from_text(f"{stored}, maximised") == Space.of(encoding, True)
