"""Gains and results across a sweep, and experiments side by side."""

from itertools import cycle

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from cigar_core.experiment.statistics import mean_interval
from cigar_core.figures.curves import PROBLEM_AXIS, objective_axis, problem_numbers
from cigar_core.figures.thinning import extremes
from cigar_core.numerics.problem import Floats
from cigar_core.output.chart import Chart
from cigar_core.output.theme import (
    DIVERGING_UNDER_TEXT,
    NEUTRAL,
    SEQUENTIAL,
    better,
    blank_figure,
    method_colour,
    plain,
)
from cigar_core.output.wording import listed, number
from cigar_core.settings.methods import METHODS
from cigar_core.studies.comparison import Comparison
from cigar_core.studies.design import Design, Study
from cigar_core.studies.gains import sweep_table

DASHES = ("solid", "dot", "dash", "longdashdot", "dashdot", "longdash")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star")
BARS = "Bars are 95% intervals: one that crosses zero could be luck."
RESULTS = "Each point is a mean over the later half of the problems, with its 95% interval."


def sweep_charts(study: Study) -> dict[str, Chart]:
    """The gains, and each method's own results: a large gain may go with poor results."""
    table = sweep_table(study)
    if study.design.kind == "seeding":
        return _seeding_charts(study, table)
    return (_one_setting if len(study.design.varied) == 1 else _two_settings)(study, table)


def comparison_charts(comparison: Comparison) -> dict[str, Chart]:
    """One chart for each thing measured, since different units cannot share an axis."""
    figures: dict[str, go.Figure] = {}
    for (letter, experiment), dash in zip(comparison.lettered.items(), DASHES, strict=False):
        blank = blank_figure(PROBLEM_AXIS, objective_axis(experiment), 420)
        figure = figures.setdefault(experiment.objective, blank)
        repeats = experiment.whole_repeats
        for method in experiment.methods:
            kept = extremes(mean := mean_interval(experiment.grid(method)[repeats])[0])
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
    caption = "Means over finished repeats. The colour tells the method, the line the experiment."

    def title(objective: str) -> str:
        own = [letter for letter, one in comparison.lettered.items() if one.objective == objective]
        return f"How good are the answers{f' of {listed(own)}' if len(figures) > 1 else ''}?"

    return {
        f"comparison-{place}": Chart(title(name), caption, figure)
        for place, (name, figure) in enumerate(figures.items())
    }


def _one_setting(study: Study, table: pd.DataFrame) -> dict[str, Chart]:
    design, (across,) = study.design, study.design.varied
    gains, results = _figure(study, across, "gain"), _figure(study, across, "mean")
    _add_baseline(results, study, table, across)
    for method, rows in table.groupby("method", sort=False):
        style = METHODS[str(method)].label, method_colour(str(method)), SYMBOLS[0]
        _add_points(gains, design, rows, across, "gain", *style)
        _add_points(results, design, rows, across, "mean", *style)
    caption = f"Each point is one experiment, judged on the later half of its problems. {BARS}"
    return {
        "sweep": Chart("How does the gain change?", caption, gains),
        "results": Chart("How good are the answers?", RESULTS, results),
    }


def _two_settings(study: Study, table: pd.DataFrame) -> dict[str, Chart]:
    across, within = study.design.varied
    each = f"One line for each value of “{study.design.control(within).title}”."
    charts = {}
    results = {study.experiments[0].baseline: (table.drop_duplicates("cell"), "baseline_mean")}
    for method, rows in table.groupby("method", sort=False):
        label, figure = METHODS[str(method)].label, _lines(study, rows, across, within, "gain")
        charts[f"heatmap-{method}"] = _heatmap(study, rows, label)
        title = f"How sure is the gain of {label}?"
        charts[f"sweep-{method}"] = Chart(title, f"{each} {BARS}", figure)
        results[str(method)] = rows, "mean"
    own = {
        f"results-{method}": Chart(
            f"How good are the answers of {METHODS[method].label}?",
            f"{each} {RESULTS}",
            _lines(study, rows, across, within, column),
        )
        for method, (rows, column) in results.items()
    }
    return charts | _on_one_scale(own, table.filter(like="mean").to_numpy(float))


def _seeding_charts(study: Study, table: pd.DataFrame) -> dict[str, Chart]:
    size, distance, stage = study.design.varied
    control, gains, results = study.design.control(size), {}, {}
    caption = (
        "The gain on the second problem from seeds taken early (rough), midway or late (polished) "
        f"in the run on the first. {BARS}"
    )
    for value in study.design.values(size):
        rows, title = table[table[size] == value], f"{control.title}: {control.shown(value)}"
        figure = _lines(study, rows, distance, stage, "gain")
        gains[f"seeding-{value}"] = Chart(title, caption, figure)
        figure = _lines(study, rows, distance, stage, "mean")
        _add_baseline(figure, study, rows, distance)
        about = "The mean result on the second problem, with its 95% interval."
        results[f"results-{value}"] = Chart(f"{title}. How good are the answers?", about, figure)
    ends = np.append(table[["gain", "gain_low", "gain_high"]], 0)
    return _on_one_scale(gains, ends) | results


def _on_one_scale(charts: dict[str, Chart], values: Floats) -> dict[str, Chart]:
    values = values[np.isfinite(values)]
    if values.size and (margin := np.ptp(values) / 20):
        for chart in charts.values():
            chart.figure.update_yaxes(range=[values.min() - margin, values.max() + margin])
    return charts


def _lines(study: Study, rows: pd.DataFrame, across: str, within: str, column: str) -> go.Figure:
    design, figure = study.design, _figure(study, across, column)
    labels, lines = np.array(_labels(design, rows, within)), _categories(design, within)
    # Not the methods' colours, and not the ends of the scale, which fade into light or dark pages.
    colours = sample_colorscale(SEQUENTIAL, np.linspace(0.36, 0.78, len(lines)))
    for label, *style in zip(lines, colours, cycle(SYMBOLS)):
        _add_points(figure, design, rows[labels == label], across, column, label, *style)
    return figure


def _figure(study: Study, across: str, column: str) -> go.Figure:
    design, first = study.design, study.experiments[0]
    figure = blank_figure(plain(design.control(across).title), objective_axis(first))
    if column == "gain":
        baseline = METHODS[first.baseline].label
        title = f"Gain over {baseline} {better(True)}<br>{plain(first.objective)}"
        figure.update_yaxes(title_text=title).add_hline(y=0, line={"color": NEUTRAL, "width": 1})
    figure.update_layout(scattermode="group", scattergap=0.8)
    if _is_numeric(design, across):
        return figure.update_xaxes(type="linear", tickvals=design.values(across))
    return figure.update_xaxes(type="category", categoryarray=_categories(design, across))


def _add_baseline(figure: go.Figure, study: Study, rows: pd.DataFrame, across: str) -> None:
    method, rows = study.experiments[0].baseline, rows.drop_duplicates(across)
    style = METHODS[method].label, method_colour(method), SYMBOLS[-1]
    _add_points(figure, study.design, rows, across, "baseline_mean", *style)


def _add_points(
    figure: go.Figure,
    design: Design,
    rows: pd.DataFrame,
    across: str,
    column: str,
    name: str,
    colour: str,
    symbol: str,
) -> None:
    numeric = _is_numeric(design, across)
    rows = rows.sort_values(across) if numeric else rows
    figure.add_scatter(
        x=rows[across].tolist() if numeric else _labels(design, rows, across),
        y=rows[column].tolist(),
        error_y={"array": (rows[f"{column}_high"] - rows[column]).tolist(), "thickness": 1.5},
        name=name,
        mode="lines+markers" if numeric else "markers",
        marker={"color": colour, "symbol": symbol, "size": 9},
        showlegend=True,
        yhoverformat=".4~r",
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
    for update, name in ((figure.update_xaxes, across), (figure.update_yaxes, down)):
        update(type="category", showgrid=False, categoryarray=_categories(design, name))
    figure.update_yaxes(autorange="reversed")
    first = study.experiments[0]
    caption = (
        f"{first.objective}: blue is better than {METHODS[first.baseline].label}, orange is "
        "worse. A star marks a difference that is unlikely to be luck."
    )
    return Chart(f"Where does {method} gain most?", caption, figure)


def _categories(design: Design, name: str) -> list[str]:
    return [plain(design.control(name).shown(value)) for value in design.values(name)]


def _labels(design: Design, rows: pd.DataFrame, name: str) -> list[str]:
    control = design.control(name)
    return [plain(control.shown(getattr(design.cells[cell], name))) for cell in rows["cell"]]


def _is_numeric(design: Design, name: str) -> bool:
    return design.control(name).limits is not None and None not in design.values(name)
