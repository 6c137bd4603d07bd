"""The layout of a grid of labelled gates and wires, for circuits and for their schemas."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from cigar_core.domains.circuits.wiring import input_names
from cigar_core.output import theme
from cigar_core.output.traces import add_line

MOST_COLUMNS_ACROSS = 5
"""Longer grids run down the page, which keeps their labels legible on a narrow screen."""
STEP_PIXELS = 58
GAP = complex(np.nan, np.nan)


class Style(NamedTuple):
    name: str
    """Its entry in the legend; none if empty. Only styles of gates are listed."""
    colour: str
    opacity: float = 1.0
    dash: str = "solid"


USED = Style("Affects the output", theme.ACCENT)
UNUSED = Style("Has no effect", theme.NEUTRAL, 0.45)


@dataclass(frozen=True)
class Gate:
    label: str
    """Up to three short lines, split by newlines."""
    style: Style
    wires: Sequence[tuple[int, Style]]
    """For each wire into the gate, the row it comes from and its style."""
    note: str = ""
    """Shown on hover."""


def runs_down(columns: int) -> bool:
    return columns > MOST_COLUMNS_ACROSS


def grid_figure(gates: Sequence[Sequence[Gate]]) -> go.Figure:
    """`gates` is by row, then column. A place is a complex number: column + i × row."""
    rows, columns, down = len(gates), len(gates[0]), runs_down(len(gates[0]))
    corner = 0.24 + 0.45j if down else 0.3 + 0.3j
    out = complex(columns - 0.45)
    wires: dict[Style, list[complex]] = defaultdict(list)
    boxes: dict[Style, dict[complex, Gate]] = defaultdict(dict)
    for row, line in enumerate(gates):
        for column, gate in enumerate(line):
            boxes[gate.style][complex(column, row)] = gate
            for source, style in gate.wires:
                wires[style] += _wire(column, source, row, corner.real)
    wires[gates[0][-1].style] += [columns - 1 + corner.real, out, GAP]

    def xy(places: list[complex]) -> dict[str, Any]:
        return dict(zip("yx" if down else "xy", (np.real(places), np.imag(places)), strict=True))

    figure = _blank_grid(rows, columns)
    for style in sorted(wires, key=lambda style: style.opacity):
        add_line(figure, **xy(wires[style]), **_line(style))
    outline = (corner, corner.conjugate(), -corner, -corner.conjugate(), corner, GAP)
    for style in sorted(boxes, key=lambda style: (-style.opacity, style.name)):
        shown, fill = boxes[style], theme.faded(style.colour, 0.2 * style.opacity**2)
        path = xy([place + offset for place in shown for offset in outline])
        add_line(figure, **path, **_line(style), name=style.name, fill="toself", fillcolor=fill)
        figure.add_scatter(
            **xy(list(shown)),
            mode="text",
            text=[_lines(gate.label) for gate in shown.values()],
            textfont={"size": 10 if columns > 3 else 12},
            opacity=style.opacity**0.5,
            hovertext=[_lines(gate.note or gate.label) for gate in shown.values()],
            hoverinfo="text",
            showlegend=False,
        )
    before, after = ("top center", "bottom center") if down else ("middle left", "middle right")
    return figure.add_scatter(
        **xy([*(complex(corner.real - 1, row) for row in range(rows)), out]),
        mode="markers+text",
        text=[*input_names(rows), "Out"],
        textposition=[before] * rows + [after],
        marker={"size": 7, "color": theme.NEUTRAL},
        cliponaxis=False,
        hoverinfo="skip",
        showlegend=False,
    )


def _blank_grid(rows: int, columns: int) -> go.Figure:
    across = [-0.55, rows - 0.45]
    x, y = [-1.35, columns + 0.25], across
    if runs_down(columns):
        x, y = across, [-1.15, columns + 0.15]
    return theme.blank_figure(height=60 + round(STEP_PIXELS * (y[1] - y[0]))).update_layout(
        xaxis={"visible": False, "range": x},
        yaxis={"visible": False, "range": y[::-1]},
        margin={"l": 0, "r": 0},
        legend={"itemclick": False, "itemdoubleclick": False},
        hovermode="closest",
    )


def _wire(column: int, source: int, row: int, half_width: float) -> list[complex]:
    start = complex(column - 1 + half_width, source)
    end = complex(column - half_width, row + 0.18 * np.sign(source - row))
    lead = 0.2 * (end - start).real
    return [start, end, GAP] if source == row else [start, start + lead, end - lead, end, GAP]


def _line(style: Style) -> dict[str, Any]:
    colour = theme.faded(style.colour, style.opacity)
    return {"colour": colour, "width": 2 * style.opacity, "line_dash": style.dash}


def _lines(text: str) -> str:
    return theme.plain(text).replace("\n", "<br>")
