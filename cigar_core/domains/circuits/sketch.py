"""Circuits as the gates in use, above the outputs that they get wrong, for the race."""

import numpy as np

from cigar_core.domains.circuits.problem import Circuit
from cigar_core.domains.circuits.wiring import outputs, reads, used_gates
from cigar_core.numerics.problem import Floats, Genome, Genomes
from cigar_core.output import theme
from cigar_core.output.sketch import (
    BAR,
    DOT,
    METHOD_COLOUR,
    SEGMENT,
    WIDTH,
    Layer,
    Sketch,
    labels,
    path,
)

CAPTION = (
    "Above, the gates in use: signals flow from the inputs on the left to the output on the right. "
    "Below, a square for each combination of inputs, crossed out where the output is wrong."
)
GRID_HEIGHT, TABLE_TOP = 500, 530
MOST_NAMED_COLUMNS = 6
SHORT_NAMES = (
    "0", "NOR", "B > A", "NOT", "A > B", "NOT", "XOR", "NAND",
    "AND", "XNOR", "wire", "B ≥ A", "wire", "A ≥ B", "OR", "1",
)  # fmt: skip
"""As `GATE_NAMES`, short enough for a small box."""


def sketch(circuit: Circuit, genomes: Genomes) -> Sketch:
    across = 2 ** (circuit.inputs // 2 + 1 + circuit.inputs % 2)
    x, y, side = cells(len(circuit.table), across)
    y, reach = y + TABLE_TOP, round(0.27 * side)
    wrong = [outputs(*circuit.decode(genome)) != circuit.table for genome in genomes]
    cross = "M%d %dl{0} {0}m0 -{0}l-{0} {0}".format(2 * reach)
    squares = [path(BAR, x[~mask] - 0.44 * side, y[~mask], 0.88 * side) for mask in wrong]
    crosses = [path(cross, x[mask] - reach, y[mask] - reach) for mask in wrong]
    wires, boxes, names = zip(*(_gates(circuit, genome) for genome in genomes), strict=True)
    layers = [
        Layer("line", wires, METHOD_COLOUR, 6),
        Layer("bars", boxes, METHOD_COLOUR, 0.7 * GRID_HEIGHT / circuit.inputs, 0.4),
        Layer("bars", squares, METHOD_COLOUR, 0.88 * side),
        Layer("line", crosses, size=side / 8),
    ]
    if circuit.columns <= MOST_NAMED_COLUMNS:
        layers.append(Layer("text", names, size=32))
    rows = (np.arange(circuit.inputs) + 0.5) * GRID_HEIGHT / circuit.inputs
    ends = path(DOT, 0, rows) + f"M{WIDTH} {rows[0]:.0f}h0"
    layers.append(Layer("line", [ends], theme.NEUTRAL, 26))
    return Sketch(round(y[-1] + side / 2), layers, CAPTION)


def cells(count: int, across: int) -> tuple[Floats, Floats, float]:
    """The centres of a truth table's squares, row by row, and the side of one."""
    side, (row, column) = WIDTH / across, np.divmod(np.arange(count), across)
    return (column + 0.5) * side, (row + 0.5) * side, side


def _gates(circuit: Circuit, genome: Genome) -> tuple[str, str, list[tuple[int, int, str]]]:
    """The wires, the boxes and the names of the gates that affect the output."""
    gates, second_rows = circuit.decode(genome)
    used, step = used_gates(gates, second_rows), WIDTH / (circuit.columns + 0.3)
    y = (np.arange(circuit.inputs) + 0.5) * GRID_HEIGHT / circuit.inputs
    rows, columns = used.nonzero()
    left, box = (columns + 0.4) * step, 0.6 * step
    wires = f"M{circuit.columns * step:.0f} {y[0]:.0f}H{WIDTH}"
    for sources, read in zip((rows, second_rows[used]), reads(gates[used]), strict=True):
        ends = columns * step, y[sources], left, y[rows]
        wires += path(SEGMENT, *(end[read] for end in ends))
    names = labels(left + box / 2, y[rows], (SHORT_NAMES[gate] for gate in gates[used]))
    return wires, path(BAR, left, y[rows], box), names
