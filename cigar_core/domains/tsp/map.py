from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from cigar_core import theme
from cigar_core.problem import Floats, Ints

CAPTION = (
    "Each dot is a stop, and the line is the round trip from the star and back. Where the line "
    "crosses itself, a shorter trip usually exists. Point at a stop for its place in the trip."
)
MOST_LABELS = 25
MOST_LETTERS = 150
"""Names that take more room than this, all together, are shown only on hover."""
MOST_DOTS = 2000
"""More would hide the line, and slow the browser."""


def tour_map(points: Floats, order: Ints, names: Sequence[str] | None = None) -> go.Figure:
    """`order` lists rows of `points`, each an x and a y; `names` go with `points`."""
    stops = len(order)
    labels = [str(stop + 1) if names is None else theme.plain(names[stop]) for stop in order]
    x, y = points[np.append(order, order[:1])].T
    labelled = stops <= MOST_LABELS and sum(map(len, labels)) <= MOST_LETTERS
    inwards = np.where(x > (x.min() + x.max()) / 2, "top left", "top right")
    figure = theme.blank_figure(height=440)
    figure.add_scatter(
        x=x,
        y=y,
        mode="lines" + ("+markers" if stops <= MOST_DOTS else "") + ("+text" if labelled else ""),
        line={"color": theme.ACCENT, "width": 2 if stops <= 200 else 1},
        marker={"color": theme.ACCENT, "size": float(np.clip(50 / np.sqrt(stops), 2.5, 8))},
        text=[*labels, ""] if labelled else None,
        textposition=inwards if labelled else None,
        cliponaxis=not labelled,
        hovertext=[
            f"{labels[place % stops]}<br>Stop {place % stops + 1:,} of {stops:,}"
            for place in range(stops + 1)
        ],
        hoverinfo="text",
        showlegend=False,
    )
    figure.add_scatter(
        x=x[:1],
        y=y[:1],
        mode="markers",
        marker={"symbol": "star", "size": 15, "color": theme.ALERT},
        name="Start and finish",
        showlegend=True,
        hoverinfo="skip",
    )
    figure.update_layout(xaxis={"showgrid": True}, yaxis={"scaleanchor": "x"}, hovermode="closest")
    return figure
