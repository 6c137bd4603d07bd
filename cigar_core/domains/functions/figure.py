"""A landscape as a contour map, with the solutions found on it."""

import math

import numpy as np
import plotly.graph_objects as go

from cigar_core.domains.base import Drawing
from cigar_core.domains.functions.problem import Landscape
from cigar_core.numerics.problem import Floats, Genome, Genomes
from cigar_core.output import theme
from cigar_core.output.traces import OUTLINE, add_dots
from cigar_core.output.wording import number

GRID_POINTS = 101


def draw(landscape: Landscape, genome: Genome, population: Genomes | None = None) -> Drawing:
    figure = theme.blank_figure("Number 1", "Number 2", height=440)
    axis, heights = ground(landscape)
    _add_ground(figure, axis, shades(heights))
    hover = "Height %{customdata:,.5~r}<extra></extra>"
    for name, points, colour, size, symbol in (
        ("Population", population, "white", 6, "circle"),
        ("Lowest point", landscape.optimum[None], "white", 19, "star"),
        ("Best found", genome[None], theme.ALERT, 10, "diamond"),
    ):
        if points is not None:
            notes = {"name": name, "customdata": landscape.evaluate(points), "hovertemplate": hover}
            x, y = points.T[:2]
            add_dots(figure, x, y, colour, size, symbol, marker_line=OUTLINE, **notes)
    frame = {"range": [axis[0], axis[-1]], "constrain": "domain", "showgrid": False}
    figure.update_layout(xaxis=frame, yaxis=frame | {"scaleanchor": "x", "constraintoward": "top"})
    caption = (
        "The landscape from above: dark ground is low, and lower is better. The star is the true "
        "lowest point and the diamond the best that the search found."
    )
    if population is not None:
        caption += " The dots are the population: the other solutions that the search was holding."
    if len(genome) > 2:
        caption += (
            f" A solution has {len(genome)} numbers and the map shows the first two, with the rest "
            "held at the lowest point's values. A marker near the star may be far from it in those."
        )
    found, lowest = landscape.evaluate(np.array([genome, landscape.optimum]))
    facts = {
        "Height found": number(found, 5),
        "Lowest possible": number(lowest, 5),
        "Distance to the lowest point": number(math.dist(genome, landscape.optimum)),
    }
    return Drawing(figure, caption, facts)


def ground(landscape: Landscape, size: int = GRID_POINTS) -> tuple[Floats, Floats]:
    """An axis, and the heights by second and first coordinate in a slice through the optimum."""
    box = landscape.encoding
    axis = np.linspace(box.bounds[0, 0], box.bounds[1, 0], size)
    points = np.tile(landscape.optimum, (size**2, 1))
    points[:, 0], points[:, 1] = np.tile(axis, size), axis.repeat(size)
    return axis, landscape.evaluate(points).reshape(size, size)


def shades(heights: Floats) -> Floats:
    """From 0 to 1. The square root spends more of them on low ground, where the search ends up."""
    scaled: Floats = np.sqrt((heights - heights.min()) / np.ptp(heights))
    return scaled


def _add_ground(figure: go.Figure, axis: Floats, shade: Floats) -> None:
    figure.add_contour(
        x=axis,
        y=axis,
        z=shade.astype(np.float32),
        colorscale=theme.SEQUENTIAL,
        contours={"start": 0.05, "end": 0.95, "size": 0.075, "showlines": False},
        colorbar={
            "tickvals": [0.05, 0.95],
            "ticktext": ["Low", "High"],
            "thickness": 10,
            "len": 0.55,
            "y": 1,
            "yanchor": "top",
            "outlinewidth": 0,
        },
        hoverinfo="skip",
    )
