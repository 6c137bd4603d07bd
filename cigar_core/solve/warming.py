"""Compiling the solvers before a user's clock starts."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
from numba.core import event

from cigar_core.solve.models import Shop, Stops
from cigar_core.solve.plans import UserProblem
from cigar_core.solve.solving import Earlier, Limits, solve

MOVES = {"jobshop": 5_000, "tsp": 100}
"""Enough for a few generations, so that every step of the search has run."""


@cache
def warm(kind: str) -> None:
    """Solve a small problem twice. That compiles the kernels, or loads them from numba's cache."""
    limits = Limits(evaluations=MOVES[kind], threads=1)
    plan = solve(_sample(kind, 8), limits).plan
    solve(_sample(kind, 9), limits, [Earlier("", "", 1, plan)])


@contextmanager
def noticing_compilation(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce` once if numba really has to compile something."""

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            once()

        def on_end(self, _: object) -> None:
            pass

    once = cache(announce)
    with event.install_listener("numba:compile", Listener()):
        yield


def _sample(kind: str, size: int) -> UserProblem:
    rng = np.random.default_rng(0)
    names = tuple(map(str, range(size * size)))
    if kind == "tsp":
        return Stops(names, "plane", rng.random((len(names), 2)), None)
    # Only shops whose work flows mostly one way need the kernels that move whole jobs.
    machines = np.argsort(np.arange(size) + rng.uniform(0, 3, (size, size))).ravel()
    jobs = np.arange(size).repeat(size)
    return Shop(names[:size], names[:size], jobs, machines, rng.uniform(1, 9, len(names)), names)
