from concurrent.futures import ThreadPoolExecutor

import pytest

from cigar_core import Bits, optimise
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
