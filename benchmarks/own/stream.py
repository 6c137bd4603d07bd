"""What a stream is. Every function is minimised, and takes one genome in each row."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from cigar_core.numerics.problem import Encoding, Floats, Genome, Genomes

Function = Callable[[Genomes], Floats]


class Day(NamedTuple):
    """One problem of a stream."""

    function: Function
    near_optimum: Genome | None = None
    """Where the search for the reference optimum starts. No method is told."""


class Stream(NamedTuple):
    name: str
    encoding: Encoding
    budget: int
    days: Callable[[Generator], Iterator[Day]]
    held_out: bool
    """Whether it was kept out of all tuning."""
    noise: float
    """The standard deviation that is added to each value."""


STREAMS: dict[str, Stream] = {}


def stream(name: str, encoding: Encoding, budget: int, *, held_out=False, noise=0.0):
    def register(days: Callable[[Generator], Iterator[Day]]):
        STREAMS[name] = Stream(name, encoding, budget, days, held_out, noise)
        return days

    return register


def drifting(rng: Generator, start: Floats, step: float, low=-np.inf, high=np.inf):
    """A random walk between two walls."""
    while True:
        yield start
        start = np.clip(start + rng.normal(0, step, np.shape(start)), low, high)
