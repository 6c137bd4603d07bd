"""The problems that `optimise` has solved."""

import numpy as np

from cigar_core.numerics.problem import Floats
from cigar_core.output.chart import Chart
from cigar_core.output.theme import ACCENT, NEUTRAL, blank_figure
from cigar_core.output.traces import add_dots, add_line

MOST_DOTS = 3000
ORDERS_FOR_LOG = 1000


def history_chart(values: Floats, maximise: bool) -> Chart:
    usable = np.flatnonzero(np.isfinite(values))
    best = (np.maximum if maximise else np.minimum).accumulate(values[usable])
    steps = np.flatnonzero(np.diff(best, prepend=np.nan, append=np.nan)[:-1] != 0)
    dots = usable[:: -(-len(usable) // MOST_DOTS) or 1]
    figure = blank_figure("Evaluation", f"Value ({'higher' if maximise else 'lower'} is better)")
    hover = "Evaluation %{x:,}: %{y:.6~g}<extra></extra>"
    add_dots(figure, dots + 1, values[dots], NEUTRAL, 5, name="Each try", hovertemplate=hover)
    x, y = np.append(usable[steps] + 1, len(values)), np.append(best[steps], best[-1:])
    add_line(figure, x, y, ACCENT, 2.5, name="Best so far", line_shape="hv")
    if len(usable) and 0 < ORDERS_FOR_LOG * values[usable].min() < values[usable].max():
        figure.update_yaxes(type="log", exponentformat="power")
    caption = "Each dot is a point that was tried. The line follows the best value so far."
    if len(dots) < len(usable):
        caption += f" The dots are a sample: {len(dots):,} of {len(usable):,}."
    return Chart("How the search went", caption, figure)
