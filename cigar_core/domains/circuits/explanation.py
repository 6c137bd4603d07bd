"""A circuit, explained by what it computes and by the gates that it uses."""

from collections.abc import Iterator

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from cigar_core.domains.circuits.figure import describe_gates
from cigar_core.domains.circuits.grid import grid_figure, runs_down
from cigar_core.domains.circuits.problem import Circuit, input_table
from cigar_core.domains.circuits.wiring import GATE_NAMES, outputs, reads, used_gates
from cigar_core.domains.parts import AnswerParts, PartEvidence, Remark
from cigar_core.numerics.problem import Genome
from cigar_core.output.wording import counted, numbered


class Gates(AnswerParts):
    """A part is a gate that affects the output: its place, its type and its wiring."""

    noun, solution = "gate", "circuit"
    caption = (
        "Each box is a logic gate, and grey ones cannot affect the output. The gates of the "
        "findings have a symbol on their corner, which says where they came from."
    )

    def __init__(self, circuit: Circuit, answer: Genome) -> None:
        self._circuit = circuit
        self._gates, self._second_rows = circuit.decode(answer)
        self._used = used_gates(self._gates, self._second_rows)
        self._wiring_is_free = ~reads(self._gates)[1]
        self.names = [
            f"{GATE_NAMES[self._gates[row, column]]} at step {column + 1} of line {row + 1}"
            for row, column in np.argwhere(self._used)
        ]

    def held_by(self, genome: Genome) -> NDArray[np.bool_]:
        gates, second_rows = self._circuit.decode(genome)
        wired = self._wiring_is_free | (second_rows == self._second_rows)
        return np.asarray(((gates == self._gates) & wired)[self._used])

    def remarks(self) -> Iterator[Remark]:
        circuit, given = self._circuit, outputs(self._gates, self._second_rows)
        by_input = given.reshape((2,) * circuit.inputs)
        heeded = [n for n in range(circuit.inputs) if np.diff(by_input, axis=n).any()]
        inputs = numbered("input", [n + 1 for n in heeded])
        odd = input_table(circuit.inputs)[:, heeded].sum(axis=1) % 2
        if not heeded:
            behaviour = f"It ignores its inputs, and is always {'on' if given[0] else 'off'}."
        elif len(heeded) > 1 and not np.ptp(given - odd * (1 - 2 * given[0])):
            behaviour = (
                f"It is on when an {'even' if given[0] else 'odd'} number of {inputs} is on."
            )
        else:
            behaviour = f"Its output depends on {inputs}."
        right, rows = (given == circuit.table).sum(), len(given)
        gates, idle = counted(len(self.names), "gate"), self._used.size - len(self.names)
        yield Remark(
            f"The circuit gets {right} of {rows} outputs right with {gates}",
            f"{behaviour} Of its {self._used.size} gates, {idle} cannot affect the output.",
        )

    def figure(self, evidence: PartEvidence) -> go.Figure:
        figure = grid_figure(describe_gates(self._gates, self._second_rows))
        corners = np.asarray(np.argwhere(self._used) - 0.3, np.float64)
        spots = corners if runs_down(self._circuit.columns) else corners[:, ::-1]
        self.mark(figure, evidence, {gate: spots[[gate]] for gate in evidence.notable.tolist()})
        return figure
