"""The map of a round trip, with its start, its direction and as many names as are legible."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from cigar_core.numerics.problem import Floats, Ints
from cigar_core.output import theme
from cigar_core.output.traces import add_dots

DIRECTIONS = (
    "The line is the round trip from the star and back, in the direction of the arrows. Stops are "
    "named where there is room: point at any stop for its name and its place in the trip."
)
CAPTION = f"{DIRECTIONS} Where the line crosses itself, a shorter trip usually exists."
MOST_DOTS = 2000
"""More would hide the line, and slow the browser."""
MOST_LETTERS = 24
MOST_ARROWS = 40
WIDTH = 600
"""In pixels, as are the sizes below. Names are spaced for a map this narrow."""
MARGINS, LETTER, LINE = 100, 7, 16


def tour_map(
    points: Floats, order: Ints, names: Sequence[str] | None = None, height: int = 440
) -> go.Figure:
    """The map. `order` lists rows of `points`, each an x and a y; `names` go with `points`."""
    stops = len(order)
    labels = [str(stop + 1) if names is None else names[stop] for stop in order]
    path = points[np.append(order, order[:1])]
    figure = theme.blank_figure(height=height)
    figure.add_scatter(
        x=path[:, 0],
        y=path[:, 1],
        mode="lines+markers" if stops <= MOST_DOTS else "lines",
        line={"color": theme.ACCENT, "width": 2 if stops <= 200 else 1},
        marker={"color": theme.ACCENT, "size": float(np.clip(50 / np.sqrt(stops), 2.5, 8))},
        hovertext=[
            f"{theme.plain(labels[place % stops])}<br>Stop {place % stops + 1:,} of {stops:,}"
            for place in range(stops + 1)
        ],
        hoverinfo="text",
        showlegend=False,
    )
    _add_arrows(figure, path)
    return _with_start_and_names(figure, path[:-1], labels, height)


def stops_map(points: Floats, names: Sequence[str], height: int = 340) -> go.Figure:
    """The stops before there is a trip. The first is the start."""
    figure, size = theme.blank_figure(height=height), np.clip(50 / np.sqrt(len(names)), 2.5, 8)
    hover = {"hovertext": [theme.plain(name) for name in names], "hoverinfo": "text"}
    x, y = points.T
    add_dots(figure, x, y, theme.ACCENT, size, "circle", showlegend=False, **hover)
    return _with_start_and_names(figure, points, list(names), height)


def _with_start_and_names(
    figure: go.Figure, points: Floats, labels: list[str], height: int
) -> go.Figure:
    x, y = points[:1].T
    add_dots(figure, x, y, theme.ALERT, 17, "star", name="Start and finish", hoverinfo="skip")
    figure.add_trace(_names(points, labels, height))
    figure.update_layout(xaxis={"showgrid": True}, yaxis={"scaleanchor": "x"}, hovermode="closest")
    return figure


def _add_arrows(figure: go.Figure, path: Floats) -> None:
    """An arrow on the longest leg of each stretch of the trip."""
    steps = np.diff(path, axis=0)
    lengths = np.hypot(*steps.T)
    stretches = np.array_split(np.arange(len(steps)), min(len(steps), MOST_ARROWS))
    legs = [part[lengths[part].argmax()] for part in stretches if lengths[part].any()]
    # Off the middle, so that the way there and the way back do not share a spot.
    x, y = (path[legs] + 0.6 * steps[legs]).T
    bearings = np.degrees(np.arctan2(*steps[legs].T))
    unlisted = {"name": "Direction", "showlegend": False, "hoverinfo": "skip"}
    add_dots(figure, x, y, theme.ALERT, 11, "arrow", marker_angle=bearings, **unlisted)


def _names(points: Floats, labels: list[str], height: int) -> go.Scatter:
    """From the start onwards, each name that keeps clear of those before it."""
    texts = [
        text if len(text) <= MOST_LETTERS else f"{text[: MOST_LETTERS - 1]}…" for text in labels
    ]
    units_per_pixel = max(np.ptp(points, axis=0) / (WIDTH - MARGINS, height - MARGINS)) or 1
    x, y = points.T / units_per_pixel
    half = np.array([len(text) for text in texts]) * LETTER / 2
    leftwards = x > (x.min() + x.max()) / 2
    middle = x + np.where(leftwards, -half, half)
    # On a crowded map, names that stood side by side would hide the line.
    gap = np.clip(len(texts) / 8, 2, 40)
    shown, free = [], np.ones(len(texts), bool)
    while free.any():
        shown.append(at := int(free.argmax()))
        free &= (abs(middle - middle[at]) > half + half[at] + gap) | (abs(y - y[at]) > LINE + gap)
    return go.Scatter(
        x=points[shown, 0],
        y=points[shown, 1],
        mode="markers+text",
        marker={"size": 5, "color": theme.faded(theme.NEUTRAL, 0.9)},
        text=[theme.plain(texts[at]) for at in shown],
        textposition=np.where(leftwards[shown], "top left", "top right"),
        textfont={"size": 12, "shadow": "auto"},
        cliponaxis=False,
        name="Names",
        showlegend=True,
        hoverinfo="skip",
    )
