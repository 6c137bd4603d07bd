"""A figure with its title and caption, and the toolbar that it is shown with."""

from typing import NamedTuple

import plotly.graph_objects as go


class Chart(NamedTuple):
    title: str
    caption: str
    """How to read it."""
    figure: go.Figure


def plot_config(name: str) -> dict[str, object]:
    """plotly's toolbar settings: the camera saves SVG, and no button leaves the page."""
    return {
        "displaylogo": False,
        "showSendToCloud": False,
        "modeBarButtonsToRemove": ["select2d", "lasso2d", "autoScale2d", "zoomIn2d", "zoomOut2d"],
        "toImageButtonOptions": {"format": "svg", "filename": name},
    }
