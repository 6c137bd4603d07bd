"""The graph of a plan, on which tabu search works, and the scores of its moves.

A plan is a graph with two mirrored sides. On side BEFORE a node links to the operations just before
it in its job and on its machine, and its `reach` is its end time. On side AFTER it links to those
just after it, and its `reach` is the longest path from its start to the end of the plan. Each rule
is written for one side and serves both. The last node, of no duration, stands for "none".
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cigar_core.domains.jobshop.search.draws import below
from cigar_core.numerics.compiled import inner_kernel
from cigar_core.numerics.problem import Table

BEFORE, AFTER = 0, 1
NODE = np.dtype(
    [
        ("reach", "i4"),
        ("duration", "i4"),
        ("in_job", "u2"),
        ("on_machine", "u2"),
        ("place", "u2"),
        ("job", "u2"),
    ]
)
FORBIDDEN = 1 << 40
"""Added to the score of a tabu move, so that one is made only when there is no other."""
NO_MOVE = 1 << 60
NOISE_BITS = 10
"""The low bits of a score are random, to break ties."""

Operations: TypeAlias = NDArray[np.uint16]


@inner_kernel
def forbidden(random: int) -> int:
    return (FORBIDDEN << NOISE_BITS) + below(1 << NOISE_BITS, random)


@inner_kernel
def job_times(graph: Table, side: int, operation: int) -> tuple[int, int, int]:
    """When its job lets an operation start, how long it takes, and the path through the job on."""
    node, mirrored = graph[side, operation], graph[1 - side, operation]
    ready, rest = graph[side, node["in_job"]], graph[1 - side, mirrored["in_job"]]
    return ready["reach"], node["duration"], rest["reach"]
