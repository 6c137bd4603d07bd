"""Compiling the solvers before a user's clock starts."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from numba.core import event

from cigar_core.planning.kind import Kind
from cigar_core.planning.solving import EarlierPlan, Limits, solve


@cache
def warm(kind: Kind) -> None:
    """Compile a kind's kernels, or load them from the cache, by solving two small problems."""
    if kind.warm_up:
        small_problem, moves = kind.warm_up
        limits = Limits(evaluations=moves, threads=1)
        plan = solve(kind, small_problem(8), limits).plan
        solve(kind, small_problem(9), limits, [EarlierPlan("", "", 1, plan)])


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
