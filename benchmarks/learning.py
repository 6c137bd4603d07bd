"""CIGAR against the plain GA on every preset, on five seeds that nothing was tuned on."""

from collections.abc import Iterator

import cigar_core
from benchmarks.report import command_line, show
from cigar_core.domains import BUILT_IN
from cigar_core.exports.readable import with_interval
from cigar_core.output.wording import number

SEEDS = (9001, 9002, 9003, 9004, 9005)


def rows() -> Iterator[tuple[object, ...]]:
    for domain in BUILT_IN:
        for seed in SEEDS:
            results = cigar_core.run_experiment(domain, seed=seed, workers=2)
            ga, cigar = results.statistics().itertuples()
            gain = with_interval(cigar.gain, cigar.gain_low, cigar.gain_high)
            yield domain, seed, number(ga.mean), number(cigar.mean), gain, results.verdict.headline


if __name__ == "__main__":
    command_line(__doc__).parse_args()
    header = ("preset", "seed", "GA", "CIGAR", "gain [95% interval]", "verdict")
    show("The last 25 of 50 problems, 10 repeats", header, rows())
