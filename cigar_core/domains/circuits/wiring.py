"""Analysis of a decoded circuit: its gates' names, the gates in use and its outputs."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from cigar_core.domains.circuits.problem import input_table
from cigar_core.numerics.problem import Ints

Mask: TypeAlias = NDArray[np.bool_]

GATE_NAMES = (
    "ALWAYS 0", "NOR", "B AND NOT A", "NOT A", "A AND NOT B", "NOT B", "XOR", "NAND",
    "AND", "XNOR", "WIRE B", "B OR NOT A", "WIRE A", "A OR NOT B", "OR", "ALWAYS 1",
)  # fmt: skip
"""By truth table. A is a gate's first input and B its second."""


def input_names(inputs: int) -> list[str]:
    return [f"In {number + 1}" for number in range(inputs)]


def reads(gates: Ints) -> tuple[Mask, Mask]:
    """Whether each gate's output ever depends on its first input, and on its second."""
    return (gates ^ gates >> 2) & 0b0011 != 0, (gates ^ gates >> 1) & 0b0101 != 0


def used_gates(gates: Ints, second_rows: Ints) -> Mask:
    """The gates that reach the output through inputs which are not ignored."""
    reads_first, reads_second = reads(gates)
    used = np.zeros(gates.shape, np.bool_)
    used[0, -1] = True
    for column in range(gates.shape[1] - 1, 0, -1):
        used[:, column - 1] = used[:, column] & reads_first[:, column]
        used[second_rows[used[:, column] & reads_second[:, column], column], column - 1] = True
    return used


def outputs(gates: Ints, second_rows: Ints) -> Ints:
    """The circuit's own truth table."""
    signals = input_table(len(gates)).astype(np.int64)
    for column, rows in zip(gates.T, second_rows.T, strict=True):
        signals = (column >> (2 * signals + signals[:, rows])) & 1
    return signals[:, 0]
