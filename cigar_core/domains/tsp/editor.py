"""The playground's map, on which cities are moved, added and removed."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cigar_core.domains.editing import Board, Edit, Editor, Handle
from cigar_core.domains.tsp.problem import Cities
from cigar_core.domains.tsp.sketch import flipped
from cigar_core.errors import SettingsError
from cigar_core.numerics.problem import Floats, Genomes
from cigar_core.output.sketch import DOT, WIDTH, Layer, Sketch, path

FEWEST, MOST = 5, 40


class MapEditor(Editor[Cities]):
    settings: Mapping[str, Any] = {"cities": 30, "population": 40, "generations": 50}
    hint = "Drag a city to move it. Click an empty spot to add one, or a city to remove it."

    def board(self, problem: Cities) -> Board:
        places = flipped(problem.points)
        handles = [Handle(f"City {n + 1}", x, y) for n, (x, y) in enumerate(places.tolist())]
        dots = Sketch(WIDTH, [Layer("line", [path(DOT, *places.T)], size=34)])
        return Board(dots, handles, 74, "xy", click_handle=True, click_ground=True)

    def apply(self, problem: Cities, edit: Edit) -> Cities:
        points = problem.points.copy()
        if edit.action == "drag":
            points[edit.handle] = _point(edit)
        elif edit.action == "click":
            points = np.delete(points, edit.handle, axis=0)
        else:
            points = np.vstack([points, _point(edit)])
        if not FEWEST <= len(points) <= MOST:
            raise SettingsError(f"This map takes {FEWEST} to {MOST} cities.")
        return Cities(points)

    def carry(self, genomes: Genomes, problem: Cities, edit: Edit) -> Genomes:
        """A removed city is skipped, and a new one is visited right after the city nearest it."""
        tours, cities = genomes.shape
        if edit.action == "click":
            kept = genomes[genomes != edit.handle].reshape(tours, cities - 1)
            return np.asarray(kept - (kept > edit.handle), genomes.dtype)
        if edit.action == "ground":
            nearest = np.hypot(*(problem.points - _point(edit)).T).argmin()
            places = np.flatnonzero(genomes == nearest) + 1
            return np.insert(genomes.ravel(), places, cities).reshape(tours, cities + 1)
        return genomes

    def settings_for(self, problem: Cities) -> dict[str, float]:
        return {"cities": len(problem.points), "change": 100 / len(problem.points)}


def _point(edit: Edit) -> Floats:
    point: Floats = flipped(np.array([[edit.x, edit.y]], np.float64))[0]
    return point
