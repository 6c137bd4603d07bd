"""The playground's landscape, whose lowest point is moved."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cigar_core.domains.editing import Board, Edit, Editor, Handle
from cigar_core.domains.functions.problem import FUNCTIONS, Landscape
from cigar_core.domains.functions.sketch import landscape_layers, place
from cigar_core.output.sketch import WIDTH, Sketch


class LandscapeEditor(Editor[Landscape]):
    settings: Mapping[str, Any] = {
        "dimensions": 6,
        "change": 3,
        "population": 30,
        "generations": 30,
    }
    hint = "Drag the star to move the lowest point. The map shows two of its six numbers."

    def board(self, problem: Landscape) -> Board:
        star = Handle("Lowest point", *place(problem, problem.optimum[None, :2])[0])
        return Board(Sketch(WIDTH, landscape_layers(problem)), [star], 170, "xy")

    def apply(self, problem: Landscape, edit: Edit) -> Landscape:
        shares = 2 * np.array([edit.x, WIDTH - edit.y]) / WIDTH - 1
        moved = shares * FUNCTIONS[problem.function].reach
        return Landscape(problem.function, np.append(moved, problem.optimum[2:]))
