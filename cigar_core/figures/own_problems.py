"""The problems that `optimise` has solved."""

import math
from collections.abc import Sized
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from cigar_core.numerics.problem import Floats, Table
from cigar_core.output.chart import Chart
from cigar_core.output.theme import ACCENT, NEUTRAL, SEQUENTIAL, better, blank_figure, plain
from cigar_core.output.traces import add_dots, add_line
from cigar_core.output.wording import number

MOST_DOTS = 3000
ORDERS_FOR_LOG = 1000
FEW_DOTS = 60
MOST_HELPERS = 5
MOST_CELLS = 200
"""Along each side of a heat map."""
LONGEST_LABEL = 24


def history_chart(values: Floats, maximise: bool) -> Chart:
    usable = np.flatnonzero(np.isfinite(values))
    best = (np.maximum if maximise else np.minimum).accumulate(values[usable])
    steps = np.flatnonzero(np.diff(best, prepend=np.nan, append=np.nan)[:-1] != 0)
    dots = usable[:: -(-len(usable) // MOST_DOTS) or 1]
    figure = blank_figure("Evaluation", f"Value {better(maximise)}")
    hover = "Evaluation %{x:,}: %{y:.6~g}<extra></extra>"
    add_dots(figure, dots + 1, values[dots], NEUTRAL, 5, name="Each try", hovertemplate=hover)
    x, y = np.append(usable[steps] + 1, len(values)), np.append(best[steps], best[-1:])
    add_line(figure, x, y, ACCENT, 2.5, name="Best so far", line_shape="hv")
    _choose_scale(figure, values)
    caption = "Each dot is a point that was tried. The line follows the best value so far."
    if len(dots) < len(usable):
        caption += f" The dots are a sample: {len(dots):,} of {len(usable):,}."
    return Chart("How the search went", caption, figure)


def trace_chart(trace: Table, evaluations: int, maximise: bool) -> Chart:
    """For a search of which only the improvements were kept."""
    figure = blank_figure("Evaluation", f"Value {better(maximise)}")
    x, y = (
        np.append(trace["evaluations"], evaluations),
        np.append(trace["value"], trace["value"][-1]),
    )
    add_line(figure, x, y, ACCENT, 2.5, name="Best so far", line_shape="hv")
    _choose_scale(figure, y)
    caption = "The line follows the best value so far. The other tries were not kept."
    return Chart("How the search went", caption, figure)


def effort_chart(problems: pd.DataFrame, margin: float, share: float) -> Chart:
    """`margin` is this share of what the first search gained."""
    figure = _by_problem(problems.index, "Evaluations")
    x, stopped = problems.index, problems["ended"] == "stopped"
    add_dots(
        figure,
        x,
        problems["evaluations"],
        NEUTRAL,
        _size(x),
        "line-ew-open",
        name="All that were made",
    )
    marks = np.where(stopped, "circle-open", "circle")
    add_dots(figure, x, problems["to_close"], ACCENT, _size(x), marks, name="Needed to come close")
    figure.update_traces(hovertemplate="Problem %{x}: %{y:,}")
    figure.update_yaxes(rangemode="tozero")
    caption = (
        f"How often the function was called until a search was within {number(margin)} of its own "
        f"best value. That margin is {100 * share:g}% of what problem {x[0]} gained over its "
        "first try. These problems were not also searched without memory, so a fall can mean "
        "easier problems, or a search that settled for less: compare the best values."
    )
    if stopped.any():
        caption += " A hollow dot is a search that was stopped early."
    if problems["noisy"].any():
        caption += " The function is noisy, so one lucky try can decide a count."
    return Chart("Evaluations needed, as experience grows", caption, figure)


def values_chart(problems: pd.DataFrame, maximise: bool) -> Chart:
    figure = _by_problem(problems.index, f"Best value {better(maximise)}")
    _add_series(figure, problems["value"])
    _choose_scale(figure, problems["value"].to_numpy())
    caption = "What each search ended with. It moves with the problem, as well as with the search."
    return Chart("The best value of each problem", caption, figure)


def helpers_chart(problems: pd.DataFrame) -> Chart:
    figure = _by_problem(problems.index, "Built on problem")
    for name, colour, symbol, ranks in (
        ("Other ancestors", NEUTRAL, "circle-open", slice(1, MOST_HELPERS)),
        ("Closest relative", ACCENT, "circle", slice(1)),
    ):
        pairs = [(x, y) for x, helpers in problems["helped_by"].items() for y in helpers[ranks]]
        x, y = np.array(pairs, np.int64).reshape(-1, 2).T
        hover = "Problem %{x} built on problem %{y}<extra></extra>"
        add_dots(figure, x, y, colour, _size(problems), symbol, name=name, hovertemplate=hover)
    figure.update_yaxes(_problem_axis(problems.index))
    figure.update_layout(showlegend=True)
    caption = (
        "A dot says that a problem’s answer descends from an answer to an earlier one. That shows "
        "what was reused, not how much it saved. A problem without a dot reused no answer."
    )
    if problems["helped_by"].map(len).max() > MOST_HELPERS:
        caption += f" Only each problem’s {MOST_HELPERS} closest relatives are drawn."
    return Chart("Which problem helped which", caption, figure)


def parameters_chart(answers: pd.DataFrame) -> Chart:
    """A strip for each column."""
    count = len(answers.columns)
    figure = _by_problem(answers.index, "", 90 + max(110 * count, 220))
    style = figure.layout.yaxis.to_plotly_json()
    for row, (name, values) in enumerate(answers.items()):
        axis, top = str(row + 1) if row else "", 1 - row / count
        figure.layout[f"yaxis{axis}"] = style | {
            "domain": [max(top - 0.75 / count, 0), top - 0.02 / count]
        }
        figure.add_annotation(
            text=f"<b>{_label(name)}</b>", x=0, y=top, xref="paper", yref="paper",
            xanchor="left", yanchor="bottom", showarrow=False,
        )  # fmt: skip
        if pd.api.types.is_numeric_dtype(values):
            _add_series(figure, values, yaxis=f"y{axis}")
            _choose_scale(figure, values.to_numpy(), f"yaxis{axis}")
        else:
            codes, options = pd.factorize(values.dropna().astype(str), sort=True)
            labels = np.array([_label(option) for option in options])
            add_dots(
                figure, values.dropna().index, codes, ACCENT, _size(values), yaxis=f"y{axis}",
                text=labels[codes], hovertemplate="Problem %{x}: %{text}<extra></extra>",
            )  # fmt: skip
            ticks = np.arange(len(labels))[:: math.ceil(len(labels) / 6)]
            figure.layout[f"yaxis{axis}"].update(
                tickvals=ticks, ticktext=labels[ticks], range=[-0.5, len(labels) - 0.5]
            )
    figure.update_layout(showlegend=False, margin_t=50, xaxis_anchor=f"y{axis}")
    caption = "The best setting that was found for each problem. A gap is a problem without it."
    return Chart("The best parameters over time", caption, figure)


def parameters_map(answers: pd.DataFrame) -> Chart:
    """All columns at a glance."""
    rows, columns = (math.ceil(size / MOST_CELLS) for size in answers.shape)
    shown = answers.iloc[::rows, ::columns]
    figure = _by_problem(answers.index, "")
    figure.add_heatmap(
        x=shown.index, z=places_in_range(shown).T.astype(np.float32), zmin=0, zmax=1,
        colorscale=SEQUENTIAL, hoverinfo="skip",
        colorbar={"tickvals": [0, 1], "ticktext": ["Lowest", "Highest"], "thickness": 12},
    )  # fmt: skip
    ticks = np.arange(shown.shape[1])[:: math.ceil(shown.shape[1] / 14)]
    labels = [_label(name) for name in shown.columns[ticks]]
    figure.update_yaxes(tickvals=ticks, ticktext=labels, autorange="reversed", showgrid=False)
    caption = (
        "Each row follows one parameter’s best setting, from the lowest that it has had to the "
        "highest. A row of one colour shows no change."
    )
    if shown.shape != answers.shape:
        caption += " Drawn: {:,} of {:,} problems, and {:,} of {:,} parameters.".format(
            *np.transpose([shown.shape, answers.shape]).ravel()
        )
    return Chart("The best parameters over time", caption, figure)


def places_in_range(answers: pd.DataFrame) -> Floats:
    """Each column from 0 at its lowest to 1 at its highest; 0.5 if constant. Text goes by rank."""
    numbers = answers.copy()
    for name in answers.select_dtypes(exclude="number"):
        numbers[name] = answers[name].dropna().astype(str).rank(method="dense").astype(float)
    places = (numbers - numbers.min()) / (numbers.max() - numbers.min())
    return places.fillna(0.5).where(numbers.notna()).to_numpy(np.float64)


def _by_problem(numbers: "pd.Index[int]", y_title: str, height: int = 380) -> go.Figure:
    figure = blank_figure("Problem, in the order solved", y_title, height)
    return figure.update_xaxes(_problem_axis(numbers))


def _problem_axis(numbers: "pd.Index[int]") -> dict[str, Any]:
    room = max(0.5, len(numbers) / 100)
    whole = {"dtick": 1} if len(numbers) < 10 else {}
    return {"range": [numbers[0] - room, numbers[-1] + room], **whole}


def _add_series(figure: go.Figure, values: "pd.Series[float]", **more: Any) -> None:
    mode = "lines+markers" if len(values) <= FEW_DOTS else "markers"
    add_dots(
        figure, values.index, values, ACCENT, _size(values), mode=mode, line_width=1,
        hovertemplate="Problem %{x}: %{y:.6~g}<extra></extra>", **more,
    )  # fmt: skip


def _size(dots: Sized) -> int:
    return 9 if len(dots) <= FEW_DOTS else 4


def _label(name: object) -> str:
    text = str(name)
    return plain(text if len(text) <= LONGEST_LABEL else f"{text[: LONGEST_LABEL - 1]}…")


def _choose_scale(figure: go.Figure, values: Floats, axis: str = "yaxis") -> None:
    usable = values[np.isfinite(values)]
    figure.layout[axis].update(exponentformat="power")
    if len(usable) and 0 < usable.min() < usable.max() / ORDERS_FOR_LOG:
        step = math.ceil(np.ptp(np.log10(usable)) / 6)
        figure.layout[axis].update(type="log", dtick=step)
    elif len(usable) and not (usable % 1).any() and np.ptp(usable) < 4:
        figure.layout[axis].update(dtick=1)
