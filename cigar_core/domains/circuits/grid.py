"""A grid of labelled boxes and wires. What the labels and styles mean is the caller's business."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from cigar_core.domains.circuits.wiring import input_names
from cigar_core.output import theme

MOST_COLUMNS_ACROSS = 5
"""Longer grids run down the page, which keeps their labels legible on a narrow screen."""
STEP_PIXELS = 58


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
    """`gates` is by row, then column."""
    canvas = _Canvas(len(gates), len(gates[0]))
    wires: dict[Style, list[complex]] = defaultdict(list)
    boxes: dict[Style, dict[complex, Gate]] = defaultdict(dict)
    for row, line in enumerate(gates):
        for column, gate in enumerate(line):
            boxes[gate.style][complex(column, row)] = gate
            for source, style in gate.wires:
                wires[style] += canvas.wire(column, source, row)
    wires[gates[0][-1].style] += canvas.output_wire()
    for style in sorted(wires, key=lambda style: style.opacity):
        canvas.add_wires(wires[style], style)
    for style in sorted(boxes, key=lambda style: (-style.opacity, style.name)):
        canvas.add_gates(boxes[style], style)
    canvas.add_terminals()
    return canvas.figure


_GAP = complex(np.nan, np.nan)


class _Canvas:
    """A place is a complex number: its column, plus i times its row."""

    def __init__(self, rows: int, columns: int) -> None:
        self.rows, self.columns, self.down = rows, columns, runs_down(columns)
        self.half = 0.24 + 0.45j if self.down else 0.3 + 0.3j
        self.font_size = 10 if self.down or columns > 3 else 12
        along = [-1.15, columns + 0.15] if self.down else [-1.35, columns + 0.25]
        across = [-0.55, rows - 0.45]
        x, y = (across, along) if self.down else (along, across)
        self.figure = theme.blank_figure(height=60 + round(STEP_PIXELS * (y[1] - y[0])))
        self.figure.update_layout(
            xaxis={"visible": False, "range": x},
            yaxis={"visible": False, "range": y[::-1]},
            margin={"l": 0, "r": 0},
            legend={"itemclick": False, "itemdoubleclick": False},
            hovermode="closest",
        )

    def wire(self, column: int, source: int, row: int) -> list[complex]:
        start = complex(column - 1 + self.half.real, source)
        end = complex(column - self.half.real, row + 0.18 * np.sign(source - row))
        if source == row:
            return [start, end, _GAP]
        lead = 0.2 * (end - start).real
        return [start, start + lead, end - lead, end, _GAP]

    def output_wire(self) -> list[complex]:
        return [self.columns - 1 + self.half.real, self.columns - 0.45, _GAP]

    def add_wires(self, path: list[complex], style: Style) -> None:
        self._add(path, mode="lines", line=_line(style), hoverinfo="skip", showlegend=False)

    def add_gates(self, gates: dict[complex, Gate], style: Style) -> None:
        corner, mirrored = self.half, self.half.conjugate()
        outline = (corner, mirrored, -corner, -mirrored, corner, _GAP)
        self._add(
            [place + offset for place in gates for offset in outline],
            mode="lines",
            line=_line(style),
            fill="toself",
            fillcolor=theme.faded(style.colour, 0.2 * style.opacity**2),
            hoverinfo="skip",
            name=style.name,
            showlegend=bool(style.name),
        )
        self._add(
            list(gates),
            mode="text",
            text=[_lines(gate.label) for gate in gates.values()],
            textfont={"size": self.font_size},
            opacity=style.opacity**0.5,
            hovertext=[_lines(gate.note or gate.label) for gate in gates.values()],
            hoverinfo="text",
            showlegend=False,
        )

    def add_terminals(self) -> None:
        before, after = (
            ("top center", "bottom center") if self.down else ("middle left", "middle right")
        )
        inputs = [complex(self.half.real - 1, row) for row in range(self.rows)]
        self._add(
            [*inputs, self.output_wire()[1]],
            mode="markers+text",
            text=[*input_names(self.rows), "Out"],
            textposition=[before] * self.rows + [after],
            marker={"size": 7, "color": theme.NEUTRAL},
            cliponaxis=False,
            hoverinfo="skip",
            showlegend=False,
        )

    def _add(self, places: list[complex], **properties: object) -> None:
        along, across = np.real(places), np.imag(places)
        x, y = (across, along) if self.down else (along, across)
        self.figure.add_scatter(x=x, y=y, **properties)


def _line(style: Style) -> dict[str, object]:
    colour = theme.faded(style.colour, style.opacity)
    return {"color": colour, "width": 2 * style.opacity, "dash": style.dash}


def _lines(text: str) -> str:
    return theme.plain(text).replace("\n", "<br>")
