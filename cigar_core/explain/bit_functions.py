"""Test functions of bit strings, searched with uniform crossover as in the thesis."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from cigar_core.domains.circuits.problem import Circuit
from cigar_core.domains.functions.problem import FUNCTIONS
from cigar_core.encodings import Bits
from cigar_core.numerics.problem import Floats, Genomes, Ints

GOLDBERG = np.array([28.0, 26, 22, 0, 14, 0, 0, 30])
"""The score of three bits, by their value: all but 111 itself point towards 000."""
TRAP = np.array([3.0, 2, 1, 0, 4])
"""The score of four bits, by their number of ones."""


@dataclass(frozen=True, eq=False)
class BitFunction:
    length: int
    function: Callable[[Genomes], Floats]
    maximise: bool = True

    @property
    def encoding(self) -> Bits:
        return Bits(self.length, uniform=True)

    def evaluate(self, genomes: Genomes) -> Floats:
        return self.function(genomes)


class ThesisCircuit(Circuit):
    """A circuit that is searched with uniform crossover."""

    @property
    def encoding(self) -> Bits:
        return Bits(super().encoding.length, uniform=True)


def linear(genomes: Genomes) -> Floats:
    """A sign bit, 1 for plus, and then the magnitude."""
    return np.asarray((2.0 * genomes[:, 0] - 1) * _numbers(genomes[:, 1:], 9)[:, 0] + 0.0)


def de_jong(name: str, variables: int, bits: int) -> BitFunction:
    return BitFunction(variables * bits, partial(_height, name, bits), maximise=False)


def goldberg(genomes: Genomes) -> Floats:
    return np.asarray(GOLDBERG[_numbers(genomes, 3)].sum(axis=1))


def traps(genomes: Genomes) -> Floats:
    return np.asarray(TRAP[genomes.reshape(len(genomes), -1, 4).sum(axis=2)].sum(axis=1))


@dataclass(frozen=True, eq=False)
class Planted:
    """Each block scores a point if all its genes match `pattern`. The other genes are ignored."""

    blocks: Ints
    pattern: Genomes

    @classmethod
    def draw(cls, rng: Generator) -> "Planted":
        """Six blocks of four, among 40 genes."""
        return cls(rng.permutation(40)[:24].reshape(6, 4), rng.integers(2, size=40, dtype=np.uint8))

    def __call__(self, genomes: Genomes) -> Floats:
        complete = (genomes == self.pattern)[:, self.blocks].all(axis=2)
        return np.asarray(complete.sum(axis=1), np.float64)


def _numbers(genomes: Genomes, bits: int) -> Ints:
    return np.asarray(genomes.reshape(len(genomes), -1, bits) @ (1 << np.arange(bits)[::-1]))


def _height(name: str, bits: int, genomes: Genomes) -> Floats:
    function = FUNCTIONS[name]
    points = function.reach * (_numbers(genomes, bits) / 2 ** (bits - 1) - 1)
    return function.height(points - {"rosenbrock": 1.0, "foxholes": -32.0}.get(name, 0.0))
