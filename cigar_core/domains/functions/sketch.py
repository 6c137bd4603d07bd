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
    layers = [*landscape_layers(landscape), Layer("area", diamonds, METHOD_COLOUR)]
    numbers = offsets.shape[1]
    return Sketch(WIDTH, layers, CAPTION + MANY_NUMBERS.format(numbers) * (numbers > 2))


def place(landscape: Landscape, points: Floats) -> Floats:
    """Where points lie in the sketch, or at its edge if they lie beyond it."""
    shares = points * (1, -1) / FUNCTIONS[landscape.function].reach
    return np.clip((shares + 1) * WIDTH / 2, 0, WIDTH)


def landscape_layers(landscape: Landscape) -> list[Layer]:
    """The ground and the star."""
    _, heights = ground(landscape, GRID_POINTS)
    digits = np.rint(9 * shades(heights)[::-1]).astype(np.uint8) + ord("0")
    star = path(STAR, *place(landscape, landscape.optimum[None, :2]).T)
    rows = [row.tobytes().decode() for row in digits]
    return [Layer("shades", [rows]), Layer("area", [star], "#FFFFFF")]
