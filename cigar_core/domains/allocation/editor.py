"""The playground's safe trips, which are led to other objectives."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from cigar_core.domains.allocation.problem import Assignment
from cigar_core.domains.allocation.sketch import HEIGHT, RIGHT, place_layers, rows, trip_lines
from cigar_core.domains.editing import Board, Edit, Editor, Handle
from cigar_core.output import theme
from cigar_core.output.sketch import Layer, Sketch


class RiskEditor(Editor[Assignment]):
    settings: Mapping[str, Any] = {"platforms": 8, "change": 1, "population": 40, "generations": 40}
    hint = "Each line is a platform's one safe trip. Drag its end to another objective to swap two."

    def board(self, problem: Assignment) -> Board:
        safe = Layer("line", [trip_lines(problem.risk == 0)], theme.GOOD, 12)
        y = rows(problem.size).tolist()
        handles = [Handle(f"Objective {n + 1}", RIGHT, y[n]) for n in range(problem.size)]
        return Board(Sketch(HEIGHT, [safe, *place_layers(problem.size)]), handles, 82, "y")

    def apply(self, problem: Assignment, edit: Edit) -> Assignment:
        pair = [edit.handle, int(np.abs(rows(problem.size) - edit.y).argmin())]
        risk = problem.risk.copy()
        risk[:, pair] = risk[:, pair[::-1]]
        return replace(problem, risk=risk)
