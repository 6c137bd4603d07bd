"""Charts of single runs: their progress, and the population of one generation."""

from collections.abc import Mapping

import numpy as np

from cigar_core.engine import Run
from cigar_core.experiment.replay import DESCENDANT, INJECTED, NATIVE
from cigar_core.experiment.result import Experiment
from cigar_core.figures.curves import method_dash, objective_axis
from cigar_core.figures.thinning import extremes
from cigar_core.memory.arrays import Arrays
from cigar_core.numerics.problem import Table
from cigar_core.output.chart import Chart
from cigar_core.output.theme import ACCENT, ALERT, NEUTRAL, blank_figure, faded
from cigar_core.output.traces import add_dots

MAX_MARKS = 400
ORIGINS = {
    NATIVE: ("Bred from scratch", NEUTRAL, 8, "circle-open"),
    DESCENDANT: ("Descended from an injected one", ACCENT, 8, "circle"),
    INJECTED: ("Injected", ALERT, 12, "diamond"),
}


def convergence_chart(experiment: Experiment, runs: Mapping[str, Run]) -> Chart:
    figure = blank_figure("Tries used", objective_axis(experiment))
    for method, run in runs.items():
        colour, label = experiment.about[method].colour, experiment.label(method)
        trace = run.trace[extremes(run.trace["value"])]
        figure.add_scatter(
            x=np.append(trace["evaluations"], run.evaluations),
            y=np.append(trace["value"], run.best),
            name=label,
            mode="lines",
            line={"color": colour, "shape": "hv", "width": 2.5},
            line_dash=method_dash(experiment, method),
        )
        if len(marks := _best_injected(run.injections, experiment.sign)):
            x, y = marks["evaluations"], marks["value"]
            add_dots(figure, x, y, faded(colour, 0.6), 10, "diamond", name=f"{label}: injection")
    caption = (
        "The best answer so far, as one run goes on. Each diamond is an injection, drawn at the "
        "score of the best solution that it brought in."
    )
    return Chart("Progress within this problem", caption, figure)


def _best_injected(injections: Table, sign: int) -> Table:
    """The best injected solution of each generation, or of `MAX_MARKS` spans in a long run."""
    if not len(injections):
        return injections
    generations = injections["generation"].astype(np.int64)
    span = generations * MAX_MARKS // max(generations.max() + 1, MAX_MARKS)
    order = np.lexsort((-sign * injections["value"], span))
    return injections[order[np.unique(span[order], return_index=True)[1]]]


def population_chart(experiment: Experiment, frames: Arrays, frame: int) -> Chart:
    figure = blank_figure("Members of the population, best first", objective_axis(experiment))
    values, origins = frames["values"][frame], frames["origins"][frame]
    for origin, (label, colour, size, symbol) in ORIGINS.items():
        members = np.flatnonzero(origins == origin)
        # An empty trace would drop out of the legend.
        x, y = (members + 1, values[members]) if len(members) else ([None], [None])
        add_dots(figure, x, y, colour, size, symbol, name=label)
    if len(finite := frames["values"][np.isfinite(frames["values"])]):
        margin = 0.05 * np.ptp(finite) or 1
        figure.update_yaxes(range=[finite.min() - margin, finite.max() + margin])
    caption = (
        "Each mark is one candidate solution. Move the slider to see whether injected solutions "
        "die out or their descendants take over."
    )
    return Chart(f"Generation {frames['generations'][frame]}", caption, figure)
