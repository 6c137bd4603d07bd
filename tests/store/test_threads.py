import gc
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from cigar_core.engine.run import INJECTION
from cigar_core.store import pack, unpack


def test_threads_that_take_turns_in_the_garbage_collector_all_unpack():
    data = pack({"rows": np.zeros(3, INJECTION)})

    def rows(depth):
        return rows(depth - 1) if depth else len(unpack(data)["rows"])

    def give_way_while_parsing(*_):
        if sys._getframe(1).f_code.co_name == "parse":
            time.sleep(1e-4)

    usual = gc.get_threshold()
    gc.callbacks.append(give_way_while_parsing)
    gc.set_threshold(10, 10**6)
    try:
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(rows, range(100)))
    finally:
        gc.set_threshold(*usual)
        gc.callbacks.pop()
    assert found == [3] * 100
