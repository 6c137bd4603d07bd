"""The playground's workshop, whose tasks are made longer or shorter."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cigar_core.domains.editing import Board, Edit, Editor, Handle
from cigar_core.domains.jobshop.problem import LONGEST_TASK, Workshop
from cigar_core.domains.jobshop.sketch import task_layers
from cigar_core.numerics.problem import Floats
from cigar_core.output.sketch import WIDTH, Sketch

LONGEST = 2 * LONGEST_TASK
ROW = 115
ROOM_TO_GROW = 40
"""Time to the right of the longest job."""
GAP = 60
"""After each task, for its handle."""


class ShopEditor(Editor[Workshop]):
    settings: Mapping[str, Any] = {
        "jobs": 8,
        "machines": 5,
        "change": 5,
        "population": 30,
        "generations": 30,
    }
    hint = "Each row is a job's tasks, in order. Drag the ring after a task to change its time."

    def board(self, problem: Workshop) -> Board:
        jobs = len(problem.durations)
        widths, grips = np.asarray(problem.durations * _scale(problem), np.float64), _grips(problem)
        middles = np.broadcast_to(
            np.arange(0.5, jobs, dtype=np.float64)[:, None] * ROW, grips.shape
        )
        handles = [
            Handle(
                f"Job {job + 1}, task {step + 1}", grips.item(job, step), middles.item(job, step)
            )
            for job, step in np.ndindex(grips.shape)
        ]
        layers = task_layers((grips - GAP / 2 - widths)[None], middles, widths, 0.8 * ROW)
        return Board(Sketch(jobs * ROW, layers), handles, GAP - 10, "x")

    def apply(self, problem: Workshop, edit: Edit) -> Workshop:
        durations = problem.durations.copy()
        added = round((edit.x - _grips(problem).flat[edit.handle]) / _scale(problem))
        durations.flat[edit.handle] = min(max(durations.flat[edit.handle] + added, 1), LONGEST)
        return Workshop(problem.machines, durations)


def _scale(shop: Workshop) -> float:
    """The width of a unit of time."""
    longest = shop.durations.sum(axis=1).max() + ROOM_TO_GROW
    return float((WIDTH - GAP * shop.durations.shape[1]) / longest)


def _grips(shop: Workshop) -> Floats:
    """The x of each task's handle."""
    grips: Floats = (shop.durations * _scale(shop) + GAP).cumsum(axis=1) - GAP / 2
    return grips
