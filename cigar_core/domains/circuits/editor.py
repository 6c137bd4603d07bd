"""The playground's truth table, whose outputs are flipped."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cigar_core.domains.circuits.problem import Circuit
from cigar_core.domains.circuits.sketch import cells
from cigar_core.domains.editing import Board, Edit, Editor, Handle
from cigar_core.output import theme
from cigar_core.output.sketch import BAR, WIDTH, Layer, Sketch, labels, path

ACROSS = 8


class TableEditor(Editor[Circuit]):
    settings: Mapping[str, Any] = {"change": 3}
    hint = "Each square is the wanted output for one combination of inputs. Click one to flip it."

    def board(self, problem: Circuit) -> Board:
        x, y, side = cells(len(problem.table), ACROSS)
        on, filled = problem.table == 1, 0.88 * side
        layers = [
            Layer("bars", [path(BAR, x[on] - filled / 2, y[on], filled)], theme.GOOD, filled, 0.5),
            Layer("text", [labels(x, y, problem.table.tolist())], size=side / 2),
        ]
        handles = [
            Handle(f"Output for inputs {row:0{problem.inputs}b}", x[row], y[row])
            for row in range(len(x))
        ]
        return Board(Sketch(WIDTH, layers), handles, filled, click_handle=True)

    def apply(self, problem: Circuit, edit: Edit) -> Circuit:
        table = problem.table.copy()
        table[edit.handle] ^= 1
        return replace(problem, table=table)
