"""An allocation, drawn as lines from platforms to objectives."""

import numpy as np
import plotly.graph_objects as go

from cigar_core.domains.allocation.problem import Assignment
from cigar_core.domains.base import Drawing
from cigar_core.numerics.problem import Genome
from cigar_core.output import theme
from cigar_core.output.traces import add_line

ROW_PIXELS = 26


def draw(problem: Assignment, genome: Genome) -> Drawing:
    sent = np.zeros(problem.risk.shape, np.bool_)
    np.put_along_axis(sent, problem.decode(genome), True, axis=1)
    risky, size = problem.risk > 0, problem.size
    figure = theme.blank_figure(height=90 + ROW_PIXELS * max(size, 4))
    for trips, name, colour, width, dash in (
        (np.argwhere(~sent & ~risky), "Safe, unused", theme.NEUTRAL, 1, "dot"),
        (np.argwhere(sent & risky), "Risky trip", theme.ALERT, 2, "dash"),
        (np.argwhere(sent & ~risky), "Safe trip", theme.ACCENT, 2.5, "solid"),
    ):
        x = np.tile([0, 1, np.nan], len(trips))
        y = np.column_stack([trips, np.full(len(trips), np.nan)]).ravel()
        add_line(figure, x, y, colour, width, name=name, line_dash=dash)
    circles = np.where(sent.any(axis=0), "circle", "circle-open").tolist()
    _add_places(figure, 0, "Platform", ["square"] * size, [f"Value {v:.2f}" for v in problem.value])
    _add_places(figure, 1, "Objective", circles, [f"Priority {p:.2f}" for p in problem.priority])
    figure.update_layout(
        xaxis={"visible": False, "range": [-0.02, 1.02]},
        yaxis={"visible": False, "range": [size - 0.5, -0.5]},
        margin={"l": 80, "r": 85},
        legend={"traceorder": "reversed"},
    )
    terms = problem.terms(genome)
    return Drawing(
        figure,
        "Each platform is sent to one or two objectives, and only one objective is safe for it. "
        "A hollow circle is an objective that nobody visits. The score J is effectiveness plus "
        "synergy minus risk, each times its weight; higher is better.",
        {
            "Score J": f"{problem.evaluate(genome[None])[0]:.2f}",
            "Effectiveness U": f"{terms.effectiveness:.2f}",
            "Synergy V": f"{terms.synergy:.2f}",
            "Risk Y": f"{terms.risk:.2f}",
            "Risky trips": f"{(sent & risky).sum()} of {sent.sum()}",
        },
    )


def _add_places(
    figure: go.Figure, side: int, noun: str, symbols: list[str], notes: list[str]
) -> None:
    figure.add_scatter(
        x=[side] * len(notes),
        y=np.arange(len(notes)),
        mode="markers+text",
        marker={"size": 11, "color": theme.NEUTRAL, "symbol": symbols},
        text=[f"{noun} {number + 1}" for number in range(len(notes))],
        textposition="middle right" if side else "middle left",
        cliponaxis=False,
        hovertext=notes,
        hoverinfo="text",
        showlegend=False,
    )
