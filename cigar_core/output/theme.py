"""Colours and layout of every figure. Mid tones on a clear ground suit light and dark pages."""

from html import escape

import plotly.graph_objects as go

from cigar_core.settings.methods import METHODS

PALETTE = ("#2B8CD6", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#7FCDEE", "#A6A028", "#8C8C8C")
"""After Okabe and Ito: distinct under the common kinds of colour blindness."""
ACCENT = PALETTE[0]
GOOD = PALETTE[2]
ALERT = PALETTE[4]
NEUTRAL = "#8C8C8C"
SEQUENTIAL = "Viridis"
DIVERGING = ((0.0, ALERT), (0.5, "rgba(128, 128, 128, 0.3)"), (1.0, "#0868AC"))
DIVERGING_UNDER_TEXT = (DIVERGING[0], (0.5, "#DDDDDD"), DIVERGING[2])
"""Opaque, because plotly picks a label's colour as if the page behind the cell were white."""
TOOLBAR_ROOM = {"text": " ", "yref": "container", "automargin": True, "pad": {"t": 14}}
"""A blank title. plotly keeps no room for its toolbar, but it keeps legends below a title."""


def method_colour(method: str) -> str:
    return METHODS[method].colour


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def plain(text: str) -> str:
    """Users' text for a figure, where plotly would otherwise read tags and templates in it."""
    return escape(text, quote=False).replace("%{", "%&#123;")


def better(higher: bool) -> str:
    return "(higher is better)" if higher else "(lower is better)"


def blank_figure(x_title: str = "", y_title: str = "", height: int = 380) -> go.Figure:
    return go.Figure(
        layout={
            "template": "none",
            "height": height,
            "margin": {"l": 10, "r": 10, "t": 10, "b": 10},
            "title": TOOLBAR_ROOM,
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "modebar": {"bgcolor": "rgba(0,0,0,0)", "color": NEUTRAL, "activecolor": ACCENT},
            "legend": {"orientation": "h", "yanchor": "bottom", "y": 1.01, "x": 0},
            "xaxis": _axis(x_title),
            "yaxis": _axis(y_title, gap=20),
        }
    )


def _axis(title: str, gap: int = 8) -> dict[str, object]:
    return {
        "title": {"text": title, "standoff": gap},
        "automargin": True,
        "zeroline": False,
        "gridcolor": faded(NEUTRAL, 0.18),
    }
