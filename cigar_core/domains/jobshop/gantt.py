"""A Gantt chart of any schedule, given as one entry for each task in arrays of equal length."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from cigar_core.domains.jobshop.critical import critical_path
from cigar_core.numerics.problem import Floats, Ints
from cigar_core.output import theme
from cigar_core.output.traces import add_line

CAPTION = (
    "Each row is a machine and each bar a task, coloured by its job and named where there is room. "
    "The linked bars are the critical path: each waits for the one before, so a delay to any of "
    "them delays the finish. Point at a bar for its job and times, or drag to zoom in."
)
JOB_COLOURS = [colour for colour in theme.PALETTE if colour not in (theme.ALERT, theme.NEUTRAL)]
BAR_COLOURS = [
    "#" + bytes((channel + 255) // 2 for channel in bytes.fromhex(colour[1:])).hex()
    for colour in (*JOB_COLOURS, theme.NEUTRAL)
]
"""Light and opaque, so that dark labels can be read on them on any page. The last is grey."""
INK = "#1A1A1A"
HALO = {"color": "white", "width": 1}
"""Around a mark in ink, so that it shows on a dark page."""
ROW_PIXELS = 30
MOST_PIXELS = 1040
MOST_NAMED_ROWS = 40
MOST_BARS = 1500
"""Browsers lay out bars one by one, so more tasks than this become one shape for each colour."""
LONGEST_LABEL = 18
THICKNESS = 0.76


class TimeAxis:
    """The horizontal axis, of plain numbers."""

    length = 1.0
    """Of a bar that lasts one unit of time."""

    def places(self, times: Floats) -> Any:
        """The values to draw. NaN, which breaks a line, stays a gap."""
        return times


class Bars(NamedTuple):
    """The bars of a chart, with an entry for each in every field."""

    row: Ints
    start: Floats
    end: Floats
    colour: Ints
    """Indexes `BAR_COLOURS`."""
    labels: Sequence[str]
    notes: Sequence[str]


def gantt(
    job: Ints,
    machine: Ints,
    start: Floats,
    duration: Floats,
    job_names: Sequence[str],
    machine_names: Sequence[str],
) -> go.Figure:
    """The chart. `job` and `machine` index the names, which are shown as plain text."""
    figure, end = machine_rows(machine_names, "Time"), start + duration
    jobs, machines = ([theme.plain(name) for name in names] for names in (job_names, machine_names))
    notes = [
        f"Job {jobs[owner]}<br>{machines[row]}<br>{begins:,.10g} to {ends:,.10g}"
        for owner, row, begins, ends in zip(job, machine, start, end, strict=True)
    ]
    labels = [short_label(job_names[owner]) for owner in job]
    add_bars(figure, Bars(machine, start, end, job % len(JOB_COLOURS), labels, notes), TimeAxis())
    path = critical_path(job, machine, start, duration)
    add_chain(figure, machine[path], start[path], end[path], TimeAxis(), len(job) > MOST_BARS)
    return figure


def machine_rows(machine_names: Sequence[str], x_title: str) -> go.Figure:
    """An empty chart with a row for each machine."""
    rows = len(machine_names)
    height = 150 + min(ROW_PIXELS * max(rows, 4), MOST_PIXELS)
    named = range(0, rows, -(-rows // MOST_NAMED_ROWS))
    return theme.blank_figure(x_title, height=height).update_layout(
        xaxis={"rangemode": "tozero"},
        yaxis={
            "range": [rows - 0.5, -0.5],
            "tickvals": list(named),
            "ticktext": [short_label(machine_names[row]) for row in named],
            "showgrid": False,
        },
        uniformtext={"minsize": 9, "mode": "hide"},
        hovermode="closest",
    )


def add_bars(figure: go.Figure, bars: Bars, axis: TimeAxis) -> None:
    row, start, end, shade, labels, notes = bars
    hover = {"hovertext": notes, "hoverinfo": "text", "showlegend": False}
    if len(row) <= MOST_BARS:
        figure.add_bar(
            y=row,
            base=axis.places(start),
            x=(end - start) * axis.length,
            width=THICKNESS,
            orientation="h",
            marker={
                "color": [BAR_COLOURS[index] for index in shade],
                "line": {"color": theme.NEUTRAL, "width": 0.5},
            },
            text=labels,
            textposition="inside",
            textangle=0,
            textfont={"size": 10, "color": INK},
            insidetextanchor="middle",
            **hover,
        )
        return
    for index in np.unique(shade).tolist():
        chosen, colour = shade == index, BAR_COLOURS[index]
        x, y = outlines(row[chosen], start[chosen], end[chosen])
        add_line(figure, axis.places(x), y, colour, 0, fill="toself", fillcolor=colour)
    figure.add_scatter(x=axis.places((start + end) / 2), y=row, mode="none", **hover)


def add_chain(
    figure: go.Figure, row: Ints, start: Floats, end: Floats, axis: TimeAxis, crowded: bool
) -> None:
    """Draw the critical path: outlined task by task or, if `crowded`, shaded."""
    fill = {"fill": "toself" if crowded else "none", "fillcolor": theme.faded(theme.ALERT, 0.55)}
    x, y = _ribbon(row, start, end)
    legend = {"name": "Critical path", "legendgroup": "critical"}
    add_line(figure, axis.places(x), y, theme.ALERT, 1, **legend, **fill)
    if not crowded:
        x, y = outlines(row, start, end)
        add_line(figure, axis.places(x), y, theme.ALERT, 2.5, legendgroup="critical")


def outlines(row: Any, start: Floats, end: Floats, height: Any = THICKNESS) -> tuple[Any, Any]:
    """One broken line around many bars."""
    top, bottom, gap = row - height / 2, row + height / 2, np.full(len(row), np.nan)
    x = np.column_stack([start, end, end, start, start, gap]).ravel()
    return x, np.column_stack([top, top, bottom, bottom, top, gap]).ravel()


def _ribbon(row: Ints, start: Floats, end: Floats) -> tuple[Floats, Floats]:
    """One line around a chain of tasks: out along their tops and back along their bottoms."""
    x, y = np.column_stack([start, end]).ravel(), row.repeat(2)
    top, bottom = y - THICKNESS / 2, y + THICKNESS / 2
    return np.concatenate([x, x[::-1], x[:1]]), np.concatenate([top, bottom[::-1], top[:1]])


def short_label(name: str) -> str:
    """A name with its middle left out. Its end is often the number that tells it apart."""
    half = LONGEST_LABEL // 2
    return theme.plain(name if len(name) <= LONGEST_LABEL else f"{name[:half]}…{name[1 - half :]}")
