"""The kinds of trace that most figures are made of. Other keywords go to plotly's `Scatter`."""

from typing import Any

import plotly.graph_objects as go

OUTLINE = {"color": "black", "width": 1}
"""For dots on a coloured ground."""


def add_dots(
    figure: go.Figure, x: Any, y: Any, colour: str, size: float, symbol: Any = "circle", **more: Any
) -> None:
    marker = {"color": colour, "size": size, "symbol": symbol}
    figure.add_scatter(x=x, y=y, marker=marker, **{"mode": "markers"} | more)


def add_line(figure: go.Figure, x: Any, y: Any, colour: str, width: float, **more: Any) -> None:
    """A line that ignores the pointer. It is in the legend only if it has a `name`."""
    line, listed = {"color": colour, "width": width}, bool(more.get("name"))
    figure.add_scatter(
        x=x, y=y, mode="lines", line=line, hoverinfo="skip", showlegend=listed, **more
    )
