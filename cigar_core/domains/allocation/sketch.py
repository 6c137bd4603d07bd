"""Allocations as lines from platforms to objectives, for the race."""

import numpy as np

from cigar_core.domains.allocation.problem import Assignment
from cigar_core.numerics.problem import Floats, Genomes
from cigar_core.output import theme
from cigar_core.output.sketch import BAR, DOT, METHOD_COLOUR, SEGMENT, Layer, Sketch, labels, path

CAPTION = (
    "Each platform, on the left, is sent to one or two objectives, on the right. A solid line is a "
    "safe trip, and a dashed one is risky and costs points."
)
HEIGHT, TOP = 800, 70
LEFT, RIGHT = 110, 890


def sketch(problem: Assignment, genomes: Genomes) -> Sketch:
    sent = np.zeros((len(genomes), *problem.risk.shape), np.bool_)
    for trips, genome in zip(sent, genomes, strict=True):
        np.put_along_axis(trips, problem.decode(genome), True, axis=1)
    risky, width = problem.risk > 0, min(130 / problem.size, 13)
    layers = [
        Layer("dashes", [trip_lines(trips) for trips in sent & risky], theme.ALERT, 0.6 * width),
        Layer("line", [trip_lines(trips) for trips in sent & ~risky], METHOD_COLOUR, width),
    ]
    return Sketch(HEIGHT, [*layers, *place_layers(problem.size)], CAPTION)


def rows(size: int) -> Floats:
    """The y of each platform, and of each objective."""
    return TOP + (np.arange(size) + 0.5) * (HEIGHT - TOP) / size


def trip_lines(trips: Genomes) -> str:
    """The path of the trips that are true in a table by platform and objective."""
    y, (platforms, objectives) = rows(len(trips)), trips.nonzero()
    return path(SEGMENT, LEFT, y[platforms], RIGHT, y[objectives])


def place_layers(size: int) -> list[Layer]:
    y, mark = rows(size), round(min(380 / size, 38))
    return [
        Layer("bars", [path(BAR, LEFT - mark / 2, y, mark)], size=mark),
        Layer("line", [path(DOT, RIGHT, y)], size=mark),
        Layer("text", [labels([LEFT, RIGHT], 25, ["Platforms", "Objectives"])], size=44),
    ]
