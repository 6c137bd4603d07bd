"""A point on a landscape, explained by its numbers."""

from collections.abc import Iterator

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from cigar_core.domains.functions.problem import FUNCTIONS, Landscape
from cigar_core.domains.parts import AnswerParts, PartEvidence, Remark
from cigar_core.numerics.problem import Genome
from cigar_core.output import theme
from cigar_core.output.traces import add_dots
from cigar_core.output.wording import number

NEAR = 0.05
"""Two numbers count as the same within this share of the landscape's width."""


class Coordinates(AnswerParts):
    """A part is that one of a solution's numbers is near the answer's."""

    noun, solution = "number", "solution"
    caption = (
        "How far each of the answer's numbers is from its value at the true lowest point. Within "
        "the shaded band it counts as on target. The numbers of the findings carry a symbol, which "
        "says where they came from."
    )

    def __init__(self, landscape: Landscape, answer: Genome) -> None:
        self._landscape, self._answer = landscape, answer
        self._near = NEAR * 2 * FUNCTIONS[landscape.function].reach
        self._error = answer - landscape.optimum
        self.names = [f"number {n + 1} near {number(value)}" for n, value in enumerate(answer)]

    def held_by(self, genome: Genome) -> NDArray[np.bool_]:
        return np.asarray(np.abs(genome - self._answer) <= self._near)

    def remarks(self) -> Iterator[Remark]:
        landscape, answer = self._landscape, self._answer
        corrected = np.where(np.eye(len(answer), dtype=np.bool_), landscape.optimum, answer)
        found, lowest = landscape.evaluate(np.array([answer, landscape.optimum]))
        gains = found - landscape.evaluate(corrected)
        best = "Putting any one number right would not lower it."
        if gains.max() > 0:
            best = (
                f"Putting number {gains.argmax() + 1} right would lower it most, by "
                f"{number(gains.max())}."
            )
        right = (np.abs(self._error) <= self._near).sum()
        yield Remark(
            f"The answer is on target in {right} of its {len(answer)} numbers",
            f"On target is within {NEAR:.0%} of the landscape's width from the lowest point. The "
            f"height is {number(found)}, and the lowest possible {number(lowest)}. {best}",
        )

    def figure(self, evidence: PartEvidence) -> go.Figure:
        figure = theme.blank_figure("Number", "Distance from the lowest point")
        band = {"fillcolor": theme.faded(theme.NEUTRAL, 0.15), "line_width": 0, "layer": "below"}
        spots = np.column_stack([np.arange(1, len(self._error) + 1), self._error])
        add_dots(
            figure, spots[:, 0], self._error, theme.NEUTRAL, 6, showlegend=False, hoverinfo="y"
        )
        self.mark(figure, evidence, {n: spots[[n]] for n in evidence.notable.tolist()})
        figure.add_hrect(y0=-self._near, y1=self._near, **band)
        return figure.update_xaxes(tickformat="d", dtick=max(len(spots) // 10, 1))
