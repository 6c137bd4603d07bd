"""Three sketches of how CIGAR works. They show no measured data."""

import numpy as np
import plotly.graph_objects as go

from cigar_core.numerics.problem import Floats
from cigar_core.output.chart import Chart
from cigar_core.output.theme import NEUTRAL, blank_figure, faded, method_colour
from cigar_core.output.traces import add_dots, add_line

GA, MEMORY = method_colour("ga"), method_colour("cigar")
GUESSES = np.array([0.4, 1.3, 2.9, 3.6, 4.7, 9.6])
IMPROVEMENTS = np.array([4.7, 5.4, 6.0, 6.9])
DRIFT = 0.6


def idea_charts() -> dict[str, Chart]:
    return {"breed": _breeding(), "remember": _remembering(), "inject": _injecting()}


def _breeding() -> Chart:
    figure = _landscape()
    _add_points(figure, GUESSES, "First guesses", NEUTRAL, "circle-open")
    _add_points(figure, np.array([6.3, 6.6, 6.9, 7.3]), "Generations later", GA, "circle")
    caption = (
        "Picture every possible answer as a place, and better answers as higher ground. A genetic "
        "algorithm scatters guesses, mixes the better ones and changes them a little. Generation "
        "by generation, the crowd climbs."
    )
    return Chart("1. Breed", caption, figure)


def _remembering() -> Chart:
    figure = _landscape()
    _add_points(figure, IMPROVEMENTS, "Each new best is stored", MEMORY, "diamond")
    caption = (
        "A plain genetic algorithm forgets all this when the problem is solved. CIGAR stores every "
        "answer that was the best so far, the rough early ones as well as the polished last one."
    )
    return Chart("2. Remember", caption, figure)


def _injecting() -> Chart:
    figure = _landscape(DRIFT)
    _add_points(figure, GUESSES, "New guesses", NEUTRAL, "circle-open", DRIFT)
    _add_points(figure, IMPROVEMENTS[1:], "From memory", MEMORY, "diamond", DRIFT)
    caption = (
        "The next problem is a little different: the hills have moved from the dotted line. Every "
        "few generations CIGAR swaps its worst guesses for stored answers. If the problems are "
        "alike, these start high up. If not, they may lead the crowd up the wrong hill."
    )
    return Chart("3. Inject", caption, figure)


def _height(places: Floats, drift: float = 0.0) -> Floats:
    hills = ((2.0, 0.4, 0.9), (6.9, 1.0, 1.5))
    heights = [top * np.exp(-(((places - drift - at) / width) ** 2)) for at, top, width in hills]
    total: Floats = 0.08 + np.sum(heights, axis=0)
    return total


def _landscape(drift: float = 0.0) -> go.Figure:
    figure = blank_figure("Possible answers", "Better →", 250)
    places = np.linspace(0, 10, 120)
    fill = {"fill": "tozeroy", "fillcolor": faded(NEUTRAL, 0.15)}
    add_line(figure, places, _height(places, drift), NEUTRAL, 1.5, **fill)
    if drift:
        add_line(figure, places, _height(places), NEUTRAL, 1, line_dash="dot")
    bare = {"showticklabels": False, "showgrid": False, "ticks": "", "fixedrange": True}
    figure.update_layout(showlegend=True, margin_t=50, title=None)
    return figure.update_xaxes(range=[0, 10], **bare).update_yaxes(range=[0, 1.2], **bare)


def _add_points(
    figure: go.Figure, places: Floats, name: str, colour: str, symbol: str, drift: float = 0.0
) -> None:
    outline = {"color": colour, "width": 2}
    add_dots(
        figure, places, _height(places, drift), colour, 13, symbol, name=name, marker_line=outline
    )
