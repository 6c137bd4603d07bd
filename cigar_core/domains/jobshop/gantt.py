"""A Gantt chart of any schedule, given as one entry for each task in arrays of equal length."""

from collections.abc import Sequence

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
ROW_PIXELS = 24
MOST_NAMED_ROWS = 40
MOST_BARS = 1500
"""Browsers lay out bars one by one, so more tasks than this become one shape for each colour."""
LONGEST_LABEL = 18
THICKNESS = 0.76


def gantt(
    job: Ints,
    machine: Ints,
    start: Floats,
    duration: Floats,
    job_names: Sequence[str],
    machine_names: Sequence[str],
) -> go.Figure:
    """The chart. `job` and `machine` index the names, which are shown as plain text."""
    rows, end = len(machine_names), start + duration
    height = 110 + ROW_PIXELS * min(max(rows, 4), MOST_NAMED_ROWS)
    figure = theme.blank_figure("Time", height=height)
    path = critical_path(job, machine, start, duration)
    jobs, machines = ([theme.plain(name) for name in names] for names in (job_names, machine_names))
    notes = [
        f"Job {jobs[owner]}<br>{machines[row]}<br>{begins:,.10g} to {ends:,.10g}"
        for owner, row, begins, ends in zip(job, machine, start, end, strict=True)
    ]
    shade = job % len(JOB_COLOURS)
    if len(job) <= MOST_BARS:
        figure.add_bar(
            y=machine,
            base=start,
            x=duration,
            width=THICKNESS,
            orientation="h",
            marker={
                "color": [_tint(JOB_COLOURS[index]) for index in shade],
                "line": {"color": theme.NEUTRAL, "width": 0.5},
            },
            text=[short_label(job_names[owner]) for owner in job],
            textposition="inside",
            textangle=0,
            textfont={"size": 10, "color": "#1A1A1A"},
            insidetextanchor="middle",
            hovertext=notes,
            hoverinfo="text",
            showlegend=False,
        )
    else:
        _add_shapes(figure, machine, start, end, shade, notes)
    _add_chain(figure, machine[path], start[path], end[path], crowded=len(job) > MOST_BARS)
    named = range(0, rows, -(-rows // MOST_NAMED_ROWS))
    figure.update_layout(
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
    return figure


def _add_shapes(
    figure: go.Figure, row: Ints, start: Floats, end: Floats, shade: Ints, notes: list[str]
) -> None:
    for index, colour in enumerate(JOB_COLOURS):
        chosen = shade == index
        x, y = _outlines(row[chosen], start[chosen], end[chosen])
        add_line(figure, x, y, colour, 0, fill="toself", fillcolor=_tint(colour))
    figure.add_scatter(
        x=(start + end) / 2, y=row, mode="none", hovertext=notes, hoverinfo="text", showlegend=False
    )


def _add_chain(figure: go.Figure, row: Ints, start: Floats, end: Floats, crowded: bool) -> None:
    """Draw the critical path: outlined task by task or, if `crowded`, shaded."""
    fill = {"fill": "toself" if crowded else "none", "fillcolor": theme.faded(theme.ALERT, 0.55)}
    x, y = _ribbon(row, start, end)
    add_line(figure, x, y, theme.ALERT, 1, name="Critical path", legendgroup="critical", **fill)
    if not crowded:
        add_line(figure, *_outlines(row, start, end), theme.ALERT, 2.5, legendgroup="critical")


def _outlines(row: Ints, start: Floats, end: Floats) -> tuple[Floats, Floats]:
    top, bottom, gap = row - THICKNESS / 2, row + THICKNESS / 2, np.full(len(row), np.nan)
    x = np.column_stack([start, end, end, start, start, gap]).ravel()
    return x, np.column_stack([top, top, bottom, bottom, top, gap]).ravel()


def _ribbon(row: Ints, start: Floats, end: Floats) -> tuple[Floats, Floats]:
    """One line around a chain of tasks: out along their tops and back along their bottoms."""
    x, y = np.column_stack([start, end]).ravel(), row.repeat(2)
    top, bottom = y - THICKNESS / 2, y + THICKNESS / 2
    return np.concatenate([x, x[::-1], x[:1]]), np.concatenate([top, bottom[::-1], top[:1]])


def _tint(colour: str) -> str:
    """A lighter, opaque colour, on which dark labels can be read on any page."""
    return "#" + bytes((channel + 255) // 2 for channel in bytes.fromhex(colour[1:])).hex()


def short_label(name: str) -> str:
    """A name with its middle left out. Its end is often the number that tells it apart."""
    half = LONGEST_LABEL // 2
    return theme.plain(name if len(name) <= LONGEST_LABEL else f"{name[:half]}…{name[1 - half :]}")
