"""The gain across a sweep, and experiments side by side."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from cigar_core.experiment.result import Experiment
from cigar_core.experiment.statistics import mean_interval
from cigar_core.experiment.verdict import number
from cigar_core.figures.chart import Chart
from cigar_core.figures.curves import PROBLEM_AXIS, objective_axis, problem_numbers
from cigar_core.figures.thinning import extremes
from cigar_core.methods import METHODS
from cigar_core.studies.comparison import Comparison
from cigar_core.studies.design import Design, Study
from cigar_core.studies.gains import sweep_table
from cigar_core.theme import (
    DIVERGING_UNDER_TEXT,
    NEUTRAL,
    SEQUENTIAL,
    better,
    blank_figure,
    method_colour,
    plain,
)
from cigar_core.wording import listed

DASHES = ("solid", "dot", "dash", "longdashdot", "dashdot", "longdash")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star")
BARS = "Bars are 95% intervals: one that crosses zero could be luck."


def sweep_charts(study: Study) -> dict[str, Chart]:
    """A curve for one setting, a heatmap and curves for two, and curves by size for seeding."""
    design, table = study.design, sweep_table(study)
    if design.kind == "seeding":
        size = design.varied[0]
        charts = {
            f"seeding-{value}": _seeding_chart(study, table[table[size] == value], value)
            for value in design.values(size)
        }
        return _on_one_scale(charts, table)
    if len(design.varied) == 1:
        figure = _gain_figure(study, design.varied[0])
        for method, rows in table.groupby("method", sort=False):
            style = METHODS[str(method)].label, method_colour(str(method)), SYMBOLS[0]
            _add_gains(figure, design, rows, design.varied[0], *style)
        caption = f"Each point is one experiment, judged on the later half of its problems. {BARS}"
        return {"sweep": Chart("How does the gain change?", caption, figure)}
    charts = {}
    for method, rows in table.groupby("method", sort=False):
        label, (across, within) = METHODS[str(method)].label, design.varied
        charts[f"heatmap-{method}"] = _heatmap(study, rows, label)
        caption = f"One line for each value of “{design.control(within).title}”. {BARS}"
        figure = _lines(study, rows, across, within)
        charts[f"sweep-{method}"] = Chart(f"How sure is the gain of {label}?", caption, figure)
    return charts


def comparison_charts(comparison: Comparison) -> dict[str, Chart]:
    """One chart for each thing measured, since different units cannot share an axis."""
    figures: dict[str, go.Figure] = {}
    for (letter, experiment), dash in zip(comparison.lettered.items(), DASHES, strict=False):
        blank = blank_figure(PROBLEM_AXIS, objective_axis(experiment), 420)
        figure = figures.setdefault(experiment.objective, blank)
        for method in experiment.methods:
            kept = extremes(mean := mean_interval(experiment.grid(method))[0])
            figure.add_scatter(
                x=problem_numbers(experiment)[kept],
                y=mean[kept],
                name=f"{letter}: {METHODS[method].label}",
                mode="lines+markers" if experiment.settings.problems < 12 else "lines",
                line={"color": method_colour(method), "dash": dash},
                showlegend=True,
                yhoverformat=".4~r",
            )
        figure.update_layout(hovermode="x unified")
    caption = "Means over repeats. The colour tells the method, the kind of line the experiment."

    def title(objective: str) -> str:
        own = [letter for letter, one in comparison.lettered.items() if one.objective == objective]
        return f"How good are the answers{f' of {listed(own)}' if len(figures) > 1 else ''}?"

    return {
        f"comparison-{place}": Chart(title(name), caption, figure)
        for place, (name, figure) in enumerate(figures.items())
    }


def _seeding_chart(study: Study, rows: pd.DataFrame, value: Any) -> Chart:
    size, distance, stage = study.design.varied
    control = study.design.control(size)
    caption = (
        "The gain on the second problem from seeds taken early (rough), midway or late (polished) "
        f"in the run on the first. {BARS}"
    )
    title = f"{control.title}: {control.shown(value)}"
    return Chart(title, caption, _lines(study, rows, distance, stage))


def _on_one_scale(charts: dict[str, Chart], table: pd.DataFrame) -> dict[str, Chart]:
    ends = table[["gain", "gain_low", "gain_high"]].to_numpy()
    low, high = np.nanmin(ends, initial=0), np.nanmax(ends, initial=0)
    if margin := (high - low) / 20:
        for chart in charts.values():
            chart.figure.update_yaxes(range=[low - margin, high + margin])
    return charts


def _lines(study: Study, rows: pd.DataFrame, across: str, within: str) -> go.Figure:
    design, figure = study.design, _gain_figure(study, across)
    labels = _labels(design, rows, within)
    lines = list(dict.fromkeys(labels))
    # Not the methods' colours, and not the ends of the scale, which fade into light or dark pages.
    colours = sample_colorscale(SEQUENTIAL, np.linspace(0.36, 0.78, len(lines)))
    for label, *style in zip(lines, colours, cycle(SYMBOLS)):
        _add_gains(figure, design, rows[np.array(labels) == label], across, label, *style)
    return figure


def _gain_figure(study: Study, across: str) -> go.Figure:
    design = study.design
    figure = blank_figure(plain(design.control(across).title), _gain_axis(study.experiments[0]))
    figure.add_hline(y=0, line={"color": NEUTRAL, "width": 1})
    figure.update_layout(scattermode="group", scattergap=0.8)
    if _is_numeric(design, across):
        return figure.update_xaxes(type="linear", tickvals=design.values(across))
    return figure.update_xaxes(type="category")


def _add_gains(
    figure: go.Figure,
    design: Design,
    rows: pd.DataFrame,
    across: str,
    name: str,
    colour: str,
    symbol: str,
) -> None:
    numeric = _is_numeric(design, across)
    rows = rows.sort_values(across) if numeric else rows
    figure.add_scatter(
        x=rows[across].tolist() if numeric else _labels(design, rows, across),
        y=rows["gain"].tolist(),
        error_y={"array": (rows["gain_high"] - rows["gain"]).tolist(), "thickness": 1.5},
        name=name,
        mode="lines+markers" if numeric else "markers",
        marker={"color": colour, "symbol": symbol, "size": 9},
        showlegend=True,
        yhoverformat=".3~r",
    )


def _heatmap(study: Study, rows: pd.DataFrame, method: str) -> Chart:
    design = study.design
    across, down = design.varied
    clear = rows["gain_outcome"].isin(["better", "worse"])
    figure = blank_figure(plain(design.control(across).title), plain(design.control(down).title))
    figure.add_heatmap(
        x=_labels(design, rows, across),
        y=_labels(design, rows, down),
        z=rows["gain"].tolist(),
        text=[
            "" if np.isnan(gain) else number(gain) + "*" * sure
            for gain, sure in zip(rows["gain"], clear, strict=True)
        ],
        texttemplate="%{text}",
        zmid=0,
        colorscale=DIVERGING_UNDER_TEXT,
        colorbar={"title": {"text": "Gain"}, "thickness": 12},
        xgap=2,
        ygap=2,
        hovertemplate="%{x} and %{y}: gain %{text}<extra></extra>",
    )
    figure.update_xaxes(type="category", showgrid=False)
    figure.update_yaxes(type="category", showgrid=False, autorange="reversed")
    first = study.experiments[0]
    caption = (
        f"{first.objective}: blue is better than {METHODS[first.baseline].label}, orange is "
        "worse. A star marks a difference that is unlikely to be luck."
    )
    return Chart(f"Where does {method} gain most?", caption, figure)


def _gain_axis(experiment: Experiment) -> str:
    baseline = METHODS[experiment.baseline].label
    return f"Gain over {baseline} {better(True)}<br>{plain(experiment.objective)}"


def _labels(design: Design, rows: pd.DataFrame, name: str) -> list[str]:
    control = design.control(name)
    return [plain(control.shown(getattr(design.cells[cell], name))) for cell in rows["cell"]]


def _is_numeric(design: Design, name: str) -> bool:
    return design.control(name).limits is not None and None not in design.values(name)
