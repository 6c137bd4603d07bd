"""Curves over the problems of an experiment: the paper's figures 8 to 13, and more."""

import numpy as np
import plotly.graph_objects as go

from cigar_core.experiment.result import Experiment
from cigar_core.experiment.statistics import mean_interval
from cigar_core.experiment.targets import times_to_target
from cigar_core.figures.thinning import extremes
from cigar_core.numerics.problem import Floats
from cigar_core.output.chart import Chart
from cigar_core.output.theme import NEUTRAL, better, blank_figure, faded, plain
from cigar_core.output.traces import add_line

PROBLEM_AXIS = "Problem number"
BANDS = "Lines are means; with 3 or more repeats, bands are 95% intervals."
FEWEST_FOR_BAND = 3
"""The interval of two repeats is so wide that it flattens every curve."""
TRENDS = "Thin straight lines show the trend."
EARLIER = " Dotted lines are the earlier experiment."
RIVAL_DASHES = (
    "solid",
    "dashdot",
    "longdash",
    "longdashdot",
    "12px,3px,3px,3px,3px,3px",
    "4px,8px",
)


def objective_axis(experiment: Experiment) -> str:
    return f"{plain(experiment.objective)}<br>{better(experiment.maximise)}"


def method_dash(experiment: Experiment, method: str) -> str:
    """The style of a method's line, so that colour is not all that tells it apart."""
    if method == experiment.baseline:
        return "dash" if experiment.rivals else "solid"
    return RIVAL_DASHES[experiment.rivals.index(method) % len(RIVAL_DASHES)]


def problem_numbers(experiment: Experiment) -> Floats:
    """The numbers of the experiment's problems, from 1."""
    return experiment.first + np.arange(1.0, experiment.settings.problems + 1)


def quality_chart(experiment: Experiment, earlier: Experiment | None = None) -> Chart:
    caption = (
        "The best answer found for each problem in turn. A method that learns pulls away from one "
        f"that does not, towards the right. {BANDS} {TRENDS}"
    )
    figure = _learning_figure(experiment, "best", objective_axis(experiment), earlier)
    return Chart("How good are the answers?", caption + (EARLIER if earlier else ""), figure)


def time_chart(experiment: Experiment, earlier: Experiment | None = None) -> Chart:
    caption = (
        "The generation in which each run found its best answer. A run that gets stuck early also "
        f"looks quick here, so read this beside the quality. {TRENDS}"
    )
    axis = "Generations to the best answer<br>(lower is sooner)"
    figure = _learning_figure(experiment, "generation_of_best", axis, earlier)
    return Chart("When is the best answer found?", caption + (EARLIER if earlier else ""), figure)


def gain_chart(experiment: Experiment, earlier: Experiment | None = None) -> Chart:
    baseline = experiment.label(experiment.baseline)
    figure = blank_figure(PROBLEM_AXIS, f"Gain over {baseline}<br>{better(True)}")
    figure.add_hline(y=0, line={"color": NEUTRAL, "width": 1})
    for shown in filter(None, (earlier, experiment)):
        for method in shown.rivals if shown.baseline == experiment.baseline else ():
            gains = shown.sign * (_samples(shown, method) - _samples(shown, shown.baseline))
            _add_curve(figure, problem_numbers(shown), gains, shown, method, shown is earlier)
    caption = (
        f"The difference from {baseline} on the very same problems, in the same units. Where the "
        "whole band is above zero the method is ahead; where it is below, behind."
    )
    return Chart("How much is gained?", caption + (EARLIER if earlier else ""), figure)


def learning_charts(experiment: Experiment, earlier: Experiment | None = None) -> dict[str, Chart]:
    charts = {"quality": quality_chart(experiment, earlier)}
    if experiment.rivals:
        charts["gain"] = gain_chart(experiment, earlier)
    if experiment.rivals and experiment.whole_repeats:
        charts["target"] = target_chart(experiment)
    return charts | {"time": time_chart(experiment, earlier)}


def target_chart(experiment: Experiment) -> Chart:
    figure = blank_figure("Tries used", f"Runs that reached the target<br>{better(True)}")
    evaluations = np.unique(np.linspace(0, experiment.settings.budget, 120).round())
    for method, times in times_to_target(experiment).items():
        _add_curve(figure, evaluations, times.ecdf(evaluations), experiment, method)
    figure.update_yaxes(tickformat=".0%", range=[-0.02, 1.02])
    caption = (
        "On the later half of the problems, the share of runs that had reached a common target "
        f"after so many tries: a typical result of {experiment.label(experiment.baseline)}."
    )
    return Chart("How soon is a good answer reached?", caption, figure)


def trend(x: Floats, y: Floats) -> Floats | None:
    """The least-squares line through the known points, at each x."""
    known = np.isfinite(y)
    if known.sum() < 3:
        return None
    line = np.polyval(np.polyfit(x[known], y[known], 1), x)
    return np.where(known, line, np.nan)


def _samples(experiment: Experiment, method: str, column: str = "best") -> Floats:
    """Values by repeat and problem. Unfinished repeats are left out once any has finished."""
    return experiment.grid(method, column)[experiment.whole_repeats or slice(None)]


def _learning_figure(
    experiment: Experiment, column: str, axis: str, earlier: Experiment | None
) -> go.Figure:
    figure = blank_figure(PROBLEM_AXIS, axis)
    for shown in filter(None, (earlier, experiment)):
        x = problem_numbers(shown)
        for method in shown.methods:
            samples = _samples(shown, method, column)
            mean = _add_curve(figure, x, samples, shown, method, shown is earlier)
            if shown is experiment and (line := trend(x, mean)) is not None:
                ends = np.flatnonzero(np.isfinite(line))[[0, -1]]
                colour = experiment.about[method].colour
                add_line(figure, x[ends], line[ends], colour, 1, legendgroup=method)
    if experiment.settings.problems < 8:
        figure.update_xaxes(dtick=1)
    return figure


def _add_curve(
    figure: go.Figure,
    x: Floats,
    samples: Floats,
    experiment: Experiment,
    method: str,
    earlier: bool = False,
) -> Floats:
    """Draw the mean of the samples with its interval, and return the mean."""
    mean, margin = mean_interval(samples)
    colour, label, kept = experiment.about[method].colour, experiment.label(method), extremes(mean)
    if not earlier and len(samples) >= FEWEST_FOR_BAND:
        known = kept[np.isfinite(margin[kept])]
        outline = np.append(x[known], x[known][::-1])
        bounds = np.append((mean - margin)[known], (mean + margin)[known][::-1])
        fill = {"fill": "toself", "fillcolor": faded(colour, 0.18), "legendgroup": method}
        add_line(figure, outline, bounds, colour, 0, **fill)
    figure.add_scatter(
        x=x[kept],
        y=mean[kept],
        name=f"{label}, earlier" if earlier else label,
        mode="lines+markers" if np.isfinite(mean).sum() < 12 else "lines",
        line={"color": colour, "width": 1.8 if earlier else 2.5},
        line_dash="dot" if earlier else method_dash(experiment, method),
        legendgroup=f"earlier {method}" if earlier else method,
        showlegend=True,
        yhoverformat=".4~r",
    )
    figure.update_layout(hovermode="x unified", legend_traceorder="normal")
    return mean
