"""Solutions as diamonds on the landscape, for the race."""

import numpy as np

from cigar_core.domains.functions.figure import ground, shades
from cigar_core.domains.functions.problem import FUNCTIONS, Landscape
from cigar_core.numerics.problem import Floats, Genomes
from cigar_core.output.sketch import METHOD_COLOUR, WIDTH, Layer, Sketch, path

CAPTION = (
    "The landscape from above: dark ground is low. The star is its lowest point, which neither "
    "search can see, and the diamond is the best point found."
)
MANY_NUMBERS = (
    " A solution has {} numbers, so there is a diamond for each pair, as far from the star as that "
    "pair is from the lowest point."
)
GRID_POINTS = 64
DIAMOND = "M%d %dm0 -30l26 30-26 30-26-30z"
STAR = "M%d %dm0 -62l14 43h45l-36 26 14 43-37-26-37 26 14-43-36-26h45z"


def sketch(landscape: Landscape, genomes: Genomes) -> Sketch:
    offsets = genomes - landscape.optimum
    pairs = np.pad(offsets, ((0, 0), (0, offsets.shape[1] % 2))).reshape(len(genomes), -1, 2)
    diamonds = [path(DIAMOND, *place(landscape, landscape.optimum[:2] + off).T) for off in pairs]
    star = [path(STAR, *place(landscape, landscape.optimum[None, :2]).T)]
    layers = [ground_layer(landscape)]
    for frames, colour in ((star, "#FFFFFF"), (diamonds, METHOD_COLOUR)):
        layers += [Layer("line", frames, "#111111", 12), Layer("area", frames, colour)]
    numbers = offsets.shape[1]
    return Sketch(WIDTH, layers, CAPTION + MANY_NUMBERS.format(numbers) * (numbers > 2))


def place(landscape: Landscape, points: Floats) -> Floats:
    """Where points lie in the sketch, or at its edge if they lie beyond it."""
    shares = points * (1, -1) / FUNCTIONS[landscape.function].reach
    return np.clip((shares + 1) * WIDTH / 2, 0, WIDTH)


def ground_layer(landscape: Landscape) -> Layer:
    _, heights = ground(landscape, GRID_POINTS)
    digits = np.rint(9 * shades(heights)[::-1]).astype(np.uint8) + ord("0")
    return Layer("shades", [[row.tobytes().decode() for row in digits]])
