"""A circuit, drawn as a grid of gates."""

import numpy as np
import pandas as pd

from cigar_core.domains.base import Drawing
from cigar_core.domains.circuits.grid import UNUSED, USED, Gate, grid_figure, runs_down
from cigar_core.domains.circuits.problem import Circuit, input_table
from cigar_core.domains.circuits.wiring import GATE_NAMES, input_names, outputs, reads, used_gates
from cigar_core.numerics.problem import Genome, Ints

MEANINGS = (
    "never on",
    "on when both inputs are off",
    "on when B is on and A is off",
    "on when A is off",
    "on when A is on and B is off",
    "on when B is off",
    "on when the inputs differ",
    "on unless both inputs are on",
    "on when both inputs are on",
    "on when the inputs are the same",
    "passes B on unchanged",
    "on when B is on or A is off",
    "passes A on unchanged",
    "on when A is on or B is off",
    "on when at least one input is on",
    "always on",
)


def draw(circuit: Circuit, genome: Genome) -> Drawing:
    gates, second_rows = circuit.decode(genome)
    wrong, rows = wrong_rows(circuit, genome), len(circuit.table)
    flow = "from top to bottom" if runs_down(circuit.columns) else "from left to right"
    return Drawing(
        grid_figure(describe_gates(gates, second_rows)),
        f"Signals flow {flow}, and each box is a logic gate. A gate's input A is the straight "
        "wire and B the slanting one; an input that it ignores is not drawn. The longest wires "
        "join the two edges of the grid, which count as neighbours. Grey gates cannot affect the "
        "output. Point at a gate to see what it does.",
        {
            "Correct outputs": f"{rows - len(wrong)} of {rows}",
            "Gates in use": f"{used_gates(gates, second_rows).sum()} of {gates.size}",
        },
        {"Inputs that give the wrong output": wrong} if len(wrong) else {},
    )


def describe_gates(gates: Ints, second_rows: Ints) -> list[list[Gate]]:
    used, (reads_first, reads_second) = used_gates(gates, second_rows), reads(gates)

    def describe(row: int, column: int) -> Gate:
        at = row, column
        style, name = USED if used[at] else UNUSED, GATE_NAMES[gates[at]]
        sources = ((row, reads_first[at]), (int(second_rows[at]), reads_second[at]))
        return Gate(
            gate_label(name),
            style,
            [(source, style) for source, read in sources if read],
            f"{name}: {MEANINGS[gates[at]]}",
        )

    rows, columns = gates.shape
    return [[describe(row, column) for column in range(columns)] for row in range(rows)]


def gate_label(name: str) -> str:
    """A gate's name, broken to fit its box."""
    return name.replace(" NOT", "\nNOT").replace("ALWAYS ", "always\n").replace("WIRE", "wire")


def wrong_rows(circuit: Circuit, genome: Genome) -> pd.DataFrame:
    given = outputs(*circuit.decode(genome))
    table = np.column_stack([input_table(circuit.inputs), circuit.table, given])
    headings = [*input_names(circuit.inputs), "Wanted", "Got"]
    return pd.DataFrame(table[given != circuit.table], columns=headings)
