"""The cost of retrieving ten cases from 100,000, against that from 10,000."""

import timeit
from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.report import command_line, show
from cigar_core.encodings import Bits, Reals, Sequence, Tour
from cigar_core.engine import Population
from cigar_core.memory.retrieval import retrieval

ENCODINGS = {
    "Hamming, 150 bits": Bits(150),
    "LCS, 225 genes": Sequence(225, 15),
    "LCS, tours of 50": Tour(np.zeros((50, 50))),
    "Euclidean, 10 numbers": Reals(10, -5, 5),
}


def rows() -> Iterator[tuple[str, ...]]:
    rng = np.random.default_rng(7)
    for name, encoding in ENCODINGS.items():
        cases = encoding.random(100_000, rng)
        population = Population(encoding.random(2, rng), np.zeros(2), np.arange(2))
        for strategy, calls in (("probably-closest", 300), ("closest", 2)):
            works = (
                partial(retrieval(strategy, cases[:size], 10).choose, population, encoding, rng)
                for size in (10_000, 100_000)
            )
            small, large = (min(timeit.repeat(w, number=calls, repeat=7)) / calls for w in works)
            times = (f"{1000 * seconds:.3g} ms" for seconds in (small, large))
            yield name, strategy, *times, f"{large / small:.1f}×"


if __name__ == "__main__":
    command_line(__doc__).parse_args()
    header = ("similarity", "strategy", "10,000", "100,000", "ratio")
    show("One retrieval", header, rows())
