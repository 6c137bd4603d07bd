"""A grid of two-input gates that should reproduce a truth table.

Gates are encoded row by row: the bits of a gate's code, highest first, then one wiring bit. A
gate's first input comes from its own row of the column before, its second from the row above
(wiring 0) or below (wiring 1), wrapping round. The output is row 0 of the last column.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cigar_core.encodings import Bits
from cigar_core.encodings.bits import BitOperators, bits_of_length
from cigar_core.numerics.bits import count_ones
from cigar_core.numerics.compiled import jitable_methods, kernel
from cigar_core.numerics.problem import CompiledProblem, Floats, Genomes, Ints

Words: TypeAlias = NDArray[np.uint64]

# Bit 2a + b of a gate's truth table is its output for first input a and second input b.
XOR, AND, OR, NOT, WIRE = 0b0110, 0b1000, 0b1110, 0b0011, 0b1100
GATE_SETS = {"all": tuple(range(16)), "simple": (XOR, AND, OR, NOT, WIRE, XOR, AND, OR)}


@jitable_methods
class Scorer(NamedTuple):
    target: Words
    inputs: Words
    gates: Words
    cone: Words

    def evaluate(self, genomes: Genomes) -> Floats:
        return _correct_rows(genomes, self.target, self.inputs, self.gates, self.cone)


@dataclass(frozen=True, eq=False)
class Circuit(CompiledProblem):
    table: NDArray[np.uint8]
    """The wanted output for each input combination, counting up; input 0 is the highest bit."""
    columns: int
    gate_set: str
    maximise = True

    @property
    def inputs(self) -> int:
        return len(self.table).bit_length() - 1

    @property
    def gate_bits(self) -> int:
        """The bits of one gate, wiring included."""
        return len(GATE_SETS[self.gate_set]).bit_length()

    @property
    def encoding(self) -> Bits:
        return bits_of_length(self.inputs * self.columns * self.gate_bits)

    @property
    def signature(self) -> Floats:
        return self.table.astype(np.float64)

    @property
    def operators(self) -> BitOperators:
        return BitOperators(self.encoding.length)

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer(_pack(self.table), *_tables(self.inputs, self.columns, self.gate_set))

    def decode(self, genome: Genomes) -> tuple[Ints, Ints]:
        """Each gate's truth table, and the row of its second input; both rows by columns."""
        genes = genome.reshape(self.inputs, self.columns, self.gate_bits).astype(np.int64)
        codes = genes[..., :-1] @ (1 << np.arange(self.gate_bits - 1)[::-1])
        second_rows = (np.arange(self.inputs)[:, None] + 2 * genes[..., -1] - 1) % self.inputs
        return np.array(GATE_SETS[self.gate_set])[codes], second_rows


def input_table(inputs: int) -> NDArray[np.uint8]:
    """Every combination of inputs, one in each row."""
    return ((np.arange(2**inputs)[:, None] >> np.arange(inputs)[::-1]) & 1).astype(np.uint8)


def _pack(column: NDArray[np.uint8]) -> Words:
    # A table of fewer than 64 rows is repeated to fill one word.
    filled = column if len(column) >= 64 else np.tile(column, 64 // len(column))
    return np.packbits(filled).view(np.uint64)


@cache
def _tables(inputs: int, columns: int, gate_set: str) -> tuple[Words, Words, Words]:
    """The inputs as words; the gate that any five bits begin with; the cone.

    A gate's bits 0 to 3 tell which of 1, a, b and ab are XORed together, and bit 4 is its wiring.
    """
    words = np.array([_pack(column) for column in input_table(inputs).T])
    truths = (np.array(GATE_SETS[gate_set])[:, None] >> np.arange(4)) & 1
    terms = truths @ np.array([[1, 1, 1, 1], [0, 0, 1, 1], [0, 1, 0, 1], [0, 0, 0, 1]]) % 2
    gate_bits = len(truths).bit_length()
    codes, wirings = np.divmod(np.arange(32) >> (5 - gate_bits), 2)
    gates = (terms @ (1 << np.arange(4)))[codes] + 16 * wirings
    return words, gates.astype(np.uint64), _cone(inputs, columns, gate_bits)


def _cone(rows: int, columns: int, gate_bits: int) -> Words:
    """The gates near enough to row 0 to reach the output, in order. Each has its first bit, and the
    signals that it may read and that it writes, where column c's inputs start at c × rows."""
    gates = [
        [
            (row * columns + column) * gate_bits,
            *(column * rows + (row + step) % rows for step in (0, -1, 1)),
            (column + 1) * rows + row,
        ]
        for column in range(columns)
        for row in range(rows)
        if min(row, rows - row) < columns - column
    ]
    return np.array(gates, np.uint64)


@kernel
def _correct_rows(
    genomes: Genomes, target: Words, inputs: Words, gates: Words, cone: Words
) -> Floats:
    """A word holds 64 rows of the truth table, and all individuals pass each gate in lock step."""
    count, length = np.uint64(genomes.shape[0]), np.uint64(genomes.shape[1])
    windows, kinds = _windows(genomes.ravel()), np.empty(count, np.uint64)
    rows_per_bit = 2 ** len(inputs) / (64 * len(target))
    correct = np.zeros(count)
    signals = np.empty((np.uint64(cone[-1, 4] + np.uint64(1)), count), np.uint64)
    for word in range(len(target)):
        for row in range(len(inputs)):
            for individual in range(count):
                signals[row, individual] = inputs[row, word]
        for gate in range(len(cone)):
            at, own, above = cone[gate, 0], cone[gate, 1], cone[gate, 2]
            below, output = cone[gate, 3], cone[gate, 4]
            for individual in range(count):
                kinds[individual] = gates[windows[individual * length + at]]
            for individual in range(count):
                kind, a = kinds[individual], signals[own, individual]
                upper, lower = signals[above, individual], signals[below, individual]
                b = upper ^ (_mask(kind, 4) & (upper ^ lower))
                signals[output, individual] = (
                    _mask(kind, 0)
                    ^ (a & _mask(kind, 1))
                    ^ (b & (_mask(kind, 2) ^ (a & _mask(kind, 3))))
                )
        for individual in range(count):
            correct[individual] += (
                count_ones(~(signals[-1, individual] ^ target[word])) * rows_per_bit
            )
    return correct


@kernel
def _windows(bits: Genomes) -> NDArray[np.uint8]:
    """The five bits from each place on, as a number. The last gate is never in the cone."""
    windows = np.empty(len(bits), np.uint8)
    for at in range(len(bits) - 4):
        high = bits[at] << 4 | bits[at + 1] << 3 | bits[at + 2] << 2
        windows[at] = (high | bits[at + 3] << 1 | bits[at + 4]) & 31
    return windows


@kernel
def _mask(kind: np.uint64, bit: int) -> np.uint64:
    """All ones if the bit is set, else all zeros."""
    return np.uint64(0) - (kind >> np.uint64(bit) & np.uint64(1))
