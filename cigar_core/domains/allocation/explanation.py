"""An allocation, explained by its trips."""

from collections.abc import Iterator

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from cigar_core.domains.allocation.figure import draw
from cigar_core.domains.allocation.problem import Assignment
from cigar_core.domains.parts import AnswerParts, PartEvidence, Remark
from cigar_core.numerics.problem import Genome
from cigar_core.output.wording import counted, number, numbered


class Trips(AnswerParts):
    """A part is that a platform is sent to an objective."""

    noun, solution = "trip", "allocation"
    caption = (
        "Each line sends a platform to an objective, and only one objective is safe for it. The "
        "trips of the findings carry a symbol, which says where they came from."
    )

    def __init__(self, problem: Assignment, answer: Genome) -> None:
        self._problem, self._answer = problem, answer
        self._platform, self._objective = np.nonzero(self._sent(answer))
        self.names = [
            f"platform {platform + 1} to objective {objective + 1}"
            for platform, objective in zip(self._platform, self._objective, strict=True)
        ]

    def held_by(self, genome: Genome) -> NDArray[np.bool_]:
        return self._sent(genome)[self._platform, self._objective]

    def remarks(self) -> Iterator[Remark]:
        problem, sent = self._problem, self._sent(self._answer)
        risky = self._platform[problem.risk[self._platform, self._objective] > 0]
        sentences = ["No platform runs any risk."]
        if len(risky):
            cost = problem.weights[2] * problem.terms(self._answer).risk
            where = numbered("platform", (risky + 1).tolist())
            sentences = [f"The risk to {where} takes {number(cost)} off the score."]
        unvisited = (np.flatnonzero(~sent.any(axis=0)) + 1).tolist()
        sentences.append(
            f"Nobody goes to {numbered('objective', unvisited)}."
            if unvisited
            else "Every objective is visited."
        )
        safe = len(self.names) - len(risky)
        headline = (
            f"{safe} of the {counted(len(self.names), 'trip')} {'is' if safe == 1 else 'are'} safe"
        )
        yield Remark(headline, " ".join(sentences))

    def figure(self, evidence: PartEvidence) -> go.Figure:
        figure = draw(self._problem, self._answer).figure
        # Near the platform, where lines have not yet crossed.
        rise = self._objective - self._platform
        spots = np.column_stack([np.full(len(rise), 0.06), self._platform + 0.06 * rise])
        self.mark(figure, evidence, {trip: spots[[trip]] for trip in evidence.notable.tolist()})
        return figure

    def _sent(self, genome: Genome) -> NDArray[np.bool_]:
        sent = np.zeros(self._problem.risk.shape, np.bool_)
        np.put_along_axis(sent, self._problem.decode(genome), True, axis=1)
        return sent
