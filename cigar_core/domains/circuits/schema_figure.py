"""A schema drawn as a circuit: what each gate may be, and which gates cannot matter."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

import numpy as np

from cigar_core.domains.base import Drawing
from cigar_core.domains.circuits.figure import gate_label
from cigar_core.domains.circuits.grid import Gate, Style, grid_figure
from cigar_core.domains.circuits.problem import GATE_SETS, Circuit
from cigar_core.domains.circuits.wiring import GATE_NAMES, reads
from cigar_core.numerics.problem import Genome
from cigar_core.output import theme

FIXED = Style("Type is fixed", theme.ACCENT)
OPEN = Style("Several types possible", theme.PALETTE[1], 0.95)
IDLE = Style("Cannot matter", theme.NEUTRAL, 0.45)
MAYBE = Style("", theme.PALETTE[1], 0.8, "dot")
MOST_NAMES = 5


def draw_schema(circuit: Circuit, schema: str, genome: Genome, notes: Sequence[str]) -> Drawing:
    gates = describe_schema(circuit, schema, genome, notes)
    styles = Counter(gate.style for row in gates for gate in row)
    return Drawing(
        grid_figure(gates),
        "Each box is a logic gate, labelled with the types that the schema allows there. Solid "
        "wires are in every circuit of the schema, dotted ones only in some. Empty grey gates "
        "reach the output in none. Point at a gate to see what it is in the answer, when its "
        "genes were fixed and what flipping them costs.",
        {
            "Fixed gates": str(styles[FIXED]),
            "Open gates": str(styles[OPEN]),
            "Gates that cannot matter": str(styles[IDLE]),
        },
    )


def describe_schema(
    circuit: Circuit, schema: str, genome: Genome, notes: Sequence[str]
) -> list[list[Gate]]:
    rows, width, chosen = circuit.inputs, circuit.gate_bits, circuit.decode(genome)[0]
    columns, reaching = [], {0}
    for column in reversed(range(circuit.columns)):
        gates = []
        for row in range(rows):
            start = (row * circuit.columns + column) * width
            *code, wiring = list(schema[start : start + width])
            types = _types(code, circuit.gate_set)
            names = [_name(kind, circuit) for kind in types]
            note = "\n".join(
                [
                    f"May be {', '.join(names) if len(names) < 9 else 'any type'}",
                    f"In the answer: {_name(chosen[row, column], circuit)}",
                    *notes[start : start + width],
                ]
            )
            if row in reaching:
                style = FIXED if len(types) == 1 else OPEN
                gates.append(Gate(_label(names), style, _wires(types, wiring, row, rows), note))
            else:
                gates.append(Gate(" ", IDLE, [], note))
        reaching = {source for gate in gates for source, _ in gate.wires}
        columns.append(gates)
    return [list(row) for row in zip(*reversed(columns), strict=True)]


def _values(place: str) -> str:
    return "01" if place == "*" else place


def _types(code: Sequence[str], gate_set: str) -> list[int]:
    codes = (int("".join(bits), 2) for bits in product(*map(_values, code)))
    return list(dict.fromkeys(GATE_SETS[gate_set][code] for code in codes))


def _name(kind: int, circuit: Circuit) -> str:
    return GATE_NAMES[kind].removesuffix(" A" if circuit.gate_set == "simple" else "")


def _label(names: list[str]) -> str:
    if len(names) == 1:
        return gate_label(names[0])
    if len(names) > MOST_NAMES or max(map(len, names)) > 4:
        return f"{len(names)}\ntypes"
    labels = [gate_label(name) for name in names]
    return "\n".join(" ".join(labels[start : start + 2]) for start in range(0, len(labels), 2))


def _wires(types: list[int], wiring: str, row: int, rows: int) -> list[tuple[int, Style]]:
    reads_first, reads_second = reads(np.array(types))
    wires = [(row, FIXED if reads_first.all() else MAYBE)] if reads_first.any() else []
    if reads_second.any():
        style = FIXED if reads_second.all() and wiring != "*" else MAYBE
        wires += [((row + 2 * int(side) - 1) % rows, style) for side in _values(wiring)]
    return wires
