"""Schedules as Gantt charts on one time scale, for the race."""

import numpy as np

from cigar_core.domains.jobshop.problem import Workshop
from cigar_core.numerics.problem import Floats, Genomes
from cigar_core.output import theme
from cigar_core.output.sketch import BAR, METHOD_COLOUR, WIDTH, Layer, Sketch, labels, path

CAPTION = (
    "Each row is a machine and each bar a task, in the colour of its job. The upright line is when "
    "the last task ends: the further left, the better."
)
HEIGHT = 760
COLOURS = theme.PALETTE[:7]
MOST_NUMBERED_TASKS = 64
NUMBER_WIDTH = 24


def sketch(shop: Workshop, genomes: Genomes) -> Sketch:
    starts = np.array([shop.starts(genome) for genome in genomes])
    finishes = (starts + shop.durations).max(axis=(1, 2))
    scale, row = WIDTH / finishes.max(), HEIGHT / shop.machines.shape[1]
    lines = [f"M{finish * scale:.0f} -15V{HEIGHT + 15}" for finish in finishes]
    bars = task_layers(starts * scale, (shop.machines + 0.5) * row, shop.durations * scale, row)
    return Sketch(HEIGHT, [*bars, Layer("line", lines, METHOD_COLOUR, 12)], CAPTION)


def task_layers(lefts: Floats, middles: Floats, widths: Floats, row: float) -> list[Layer]:
    """Bars by job and step, with the job's number where there is room. `lefts` is by frame too."""
    layers, drawn = [], np.maximum(widths - 3, 1)
    for first, colour in enumerate(COLOURS[: len(widths)]):
        jobs = slice(first, None, len(COLOURS))
        y, width = middles[jobs].ravel(), drawn[jobs].ravel()
        frames = [path(BAR, left[jobs].ravel(), y, width) for left in lefts]
        layers.append(Layer("bars", frames, colour, 0.76 * row))
    if widths.size <= MOST_NUMBERED_TASKS:
        roomy = widths >= NUMBER_WIDTH
        numbers = (roomy.nonzero()[0] + 1).tolist()
        texts = [labels((left + drawn / 2)[roomy], middles[roomy], numbers) for left in lefts]
        layers.append(Layer("text", texts, "#111111", min(38, 0.7 * row)))
    return layers
