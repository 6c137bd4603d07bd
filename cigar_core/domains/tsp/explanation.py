"""A tour, explained by its legs."""

from collections.abc import Iterator

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from cigar_core.domains.parts import AnswerParts, PartEvidence, Remark
from cigar_core.domains.tsp.problem import Cities
from cigar_core.numerics.problem import Genome
from cigar_core.output import theme
from cigar_core.output.traces import add_dots, add_line
from cigar_core.output.wording import counted

MOST_NAMED = 100


class Legs(AnswerParts):
    """A part is that two cities follow each other, in either direction."""

    noun, solution = "leg", "tour"
    caption = (
        "The round trip on its map. The thick legs are those of the findings, and the symbol on "
        "each says where it came from. The other legs are dotted."
    )

    def __init__(self, cities: Cities, answer: Genome) -> None:
        self._cities = cities
        self._ends = np.column_stack([answer, np.roll(answer, -1)]).astype(np.int64)
        self.names = [f"city {min(ends) + 1} to city {max(ends) + 1}" for ends in self._ends]

    def held_by(self, genome: Genome) -> NDArray[np.bool_]:
        place = np.argsort(genome)[self._ends]
        apart = np.abs(place[:, 0] - place[:, 1])
        return np.asarray((apart == 1) | (apart == len(genome) - 1))

    def remarks(self) -> Iterator[Remark]:
        distances, (here, there) = self._cities.distances, self._ends.T
        lengths = distances[here, there]
        nearest = np.partition(distances, 1, axis=1)[:, 1]
        direct = (lengths <= np.maximum(nearest[here], nearest[there])).sum()
        # Reversing the stretch between two legs swaps them for two others.
        savings = np.triu(
            lengths[:, None]
            + lengths
            - distances[np.ix_(here, here)]
            - distances[np.ix_(there, there)],
            1,
        )
        better = "No stretch of it can be reversed to make it shorter."
        if savings.max() > 1e-9 * lengths.sum():
            one, other = np.unravel_index(savings.argmax(), savings.shape)
            better = (
                f"It is not the shortest: reversing the stretch from city {there[one] + 1} to city "
                f"{here[other] + 1} would save {savings.max():,.1f}."
            )
        yield Remark(
            f"{direct} of the {counted(len(lengths), 'leg')} join a city to its nearest neighbour",
            f"The tour is {lengths.sum():,.0f} long. Its longest leg, "
            f"{self.names[lengths.argmax()]}, is {lengths.max() / lengths.sum():.0%} of that. "
            f"{better}",
        )

    def figure(self, evidence: PartEvidence) -> go.Figure:
        points, figure = self._cities.points, theme.blank_figure(height=600)
        trip = points[np.append(self._ends[:, 0], self._ends[0, 0])]
        add_line(figure, trip[:, 0], trip[:, 1], theme.NEUTRAL, 1.5, line_dash="dot")
        self.mark(
            figure, evidence, {leg: points[self._ends[leg]] for leg in evidence.notable.tolist()}
        )
        add_dots(
            figure,
            points[:, 0],
            points[:, 1],
            theme.NEUTRAL,
            6,
            mode="markers+text" if len(points) <= MOST_NAMED else "markers",
            text=[str(city + 1) for city in range(len(points))],
            textposition="top right",
            textfont={"size": 10},
            hovertemplate="City %{text}<extra></extra>",
            showlegend=False,
        )
        return figure.update_xaxes(visible=False).update_yaxes(visible=False, scaleanchor="x")
