"""Charts of sweeps and of comparisons."""

from itertools import cycle
from typing import TypeAlias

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
    plain,
)
from cigar_core.output.wording import listed, number
from cigar_core.studies.comparison import Comparison
from cigar_core.studies.design import Design, Study
from cigar_core.studies.gains import sweep_table

DASHES = ("solid", "dot", "dash", "longdashdot", "dashdot", "longdash")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star")
Series: TypeAlias = tuple[pd.DataFrame, str, str, str]
"""Rows of a sweep's table, and the name, colour and symbol to draw them with."""
BARS = "Bars are 95% intervals: one that crosses zero could be luck."
RESULTS = "Each point is a mean over the later half of the problems, with its 95% interval."


def sweep_charts(study: Study) -> dict[str, Chart]:
    """Charts of the gains and of each method's results: a large gain may go with poor results."""
    table = sweep_table(study)
    if study.design.kind == "seeding":
        return _seeding_charts(study, table)
    return (_one_setting if len(study.design.varied) == 1 else _two_settings)(study, table)


def comparison_charts(comparison: Comparison) -> dict[str, Chart]:
    """One chart for each thing measured, since different units cannot share an axis."""
    figures: dict[str, go.Figure] = {}
    symbols: dict[str, str] = {}
    for (letter, experiment), dash in zip(comparison.lettered.items(), DASHES, strict=False):
        blank = blank_figure(PROBLEM_AXIS, objective_axis(experiment), 420)
        figure = figures.setdefault(experiment.objective, blank)
        repeats = experiment.whole_repeats
        for method in experiment.methods:
            symbol = symbols.setdefault(method, SYMBOLS[len(symbols) % len(SYMBOLS)])
            kept = extremes(mean := mean_interval(experiment.grid(method)[repeats])[0])
            figure.add_scatter(
                x=problem_numbers(experiment)[kept],
                y=mean[kept],
                name=f"{letter}: {experiment.label(method)}",
                mode="lines+markers",
                marker={"symbol": symbol, "size": 8, "maxdisplayed": 12},
                line={"color": experiment.about[method].colour, "dash": dash},
                showlegend=True,
                yhoverformat=".4~r",
            )
        figure.update_layout(hovermode="x unified")
    caption = "Means over finished repeats. The symbol tells the method, the line the experiment."

    def title(objective: str) -> str:
        own = [letter for letter, one in comparison.lettered.items() if one.objective == objective]
        return f"How good are the answers{f' of {listed(own)}' if len(figures) > 1 else ''}?"

    return {
        f"comparison-{place}": Chart(title(name), caption, figure)
        for place, (name, figure) in enumerate(figures.items())
    }


def _one_setting(study: Study, table: pd.DataFrame) -> dict[str, Chart]:
    (across,) = study.design.varied
    by_method = zip(table.groupby("method", sort=False), cycle(SYMBOLS[:-1]))
    methods = [_of_method(study, rows, symbol) for (_, rows), symbol in by_method]
    gains = _plot(study, across, "gain", methods)
    baseline = _of_method(study, _baseline(study, table), "star")
    results = _plot(study, across, "mean", [baseline, *methods])
    caption = f"Each point is one experiment, judged on the later half of its problems. {BARS}"
    return {
        "sweep": Chart("How does the gain change?", caption, gains),
        "results": Chart("How good are the answers?", RESULTS, results),
    }


def _two_settings(study: Study, table: pd.DataFrame) -> dict[str, Chart]:
    across, within = study.design.varied
    each = f"One line for each value of “{study.design.control(within).title}”."
    charts, own = {}, {}
    for method, rows in pd.concat([_baseline(study, table), table]).groupby("method", sort=False):
        label = study.experiments[0].label(str(method))
        lines = _by_value(study.design, rows, within)
        title, figure = f"How good are the answers of {label}?", _plot(study, across, "mean", lines)
        own[f"results-{method}"] = Chart(title, f"{each} {RESULTS}", figure)
        if method != study.experiments[0].baseline:
            charts[f"heatmap-{method}"] = _heatmap(study, rows, label)
            title, figure = f"How sure is the gain of {label}?", _plot(study, across, "gain", lines)
            charts[f"sweep-{method}"] = Chart(title, f"{each} {BARS}", figure)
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
        stages = _by_value(study.design, rows, stage)
        gains[f"seeding-{value}"] = Chart(title, caption, _plot(study, distance, "gain", stages))
        baseline = _of_method(study, _baseline(study, rows).drop_duplicates(distance), "star")
        figure = _plot(study, distance, "mean", [*stages, baseline])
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


def _baseline(study: Study, table: pd.DataFrame) -> pd.DataFrame:
    """The table's rows for the baseline, one for each cell, in the columns of a method."""
    rows, method = table.drop_duplicates("cell"), study.experiments[0].baseline
    mean, high = rows["baseline_mean"], rows["baseline_mean_high"]
    return rows.assign(method=method, mean=mean, mean_high=high)


def _of_method(study: Study, rows: pd.DataFrame, symbol: str) -> Series:
    method = study.experiments[0].about[rows["method"].iloc[0]]
    return rows, method.label, method.colour, symbol


def _by_value(design: Design, rows: pd.DataFrame, name: str) -> list[Series]:
    labels, lines = np.array(_labels(design, rows, name)), _categories(design, name)
    # Not the methods' colours, and not the ends of the scale, which fade into light or dark pages.
    colours = sample_colorscale(SEQUENTIAL, np.linspace(0.36, 0.78, len(lines)))
    return list(zip((rows[labels == line] for line in lines), lines, colours, cycle(SYMBOLS)))


def _plot(study: Study, across: str, column: str, series: list[Series]) -> go.Figure:
    """A column of the sweep's table, with its intervals, over the values of a setting."""
    design, first = study.design, study.experiments[0]
    figure = blank_figure(plain(design.control(across).title), objective_axis(first))
    numeric = design.control(across).limits and None not in design.values(across)
    for rows, name, colour, symbol in series:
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
    if column == "gain":
        baseline = first.label(first.baseline)
        title = f"Gain over {baseline} {better(True)}<br>{plain(first.objective)}"
        figure.update_yaxes(title_text=title).add_hline(y=0, line={"color": NEUTRAL, "width": 1})
    figure.update_layout(scattermode="group", scattergap=0.8)
    if numeric:
        return figure.update_xaxes(type="linear", tickvals=design.values(across))
    return figure.update_xaxes(type="category", categoryarray=_categories(design, across))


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
        f"{first.objective}: blue is better than {first.label(first.baseline)}, orange is "
        "worse. A star marks a difference that is unlikely to be luck."
    )
    return Chart(f"Where does {method} gain most?", caption, figure)


def _categories(design: Design, name: str) -> list[str]:
    return [plain(design.control(name).shown(value)) for value in design.values(name)]


def _labels(design: Design, rows: pd.DataFrame, name: str) -> list[str]:
    control = design.control(name)
    return [plain(control.shown(getattr(design.cells[cell], name))) for cell in rows["cell"]]
