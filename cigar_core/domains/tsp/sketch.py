"""Round trips on their map, for the race."""

import numpy as np

from cigar_core.domains.tsp.problem import MAP_SIZE, Cities
from cigar_core.numerics.problem import Floats, Genomes
from cigar_core.output.sketch import DOT, METHOD_COLOUR, WIDTH, Layer, Sketch, path

CAPTION = "Dots are cities and the line is the round trip. A trip that crosses itself is too long."


def sketch(cities: Cities, tours: Genomes) -> Sketch:
    places = flipped(cities.points)
    stops = np.array([f"{x:.0f} {y:.0f}" for x, y in places.tolist()], object)
    trips = [f"M{' '.join(stops[tour])}z" for tour in tours]
    dot = min(170 / len(stops) ** 0.5, 32)
    dots = path(DOT, *places.T)
    layers = [Layer("line", trips, METHOD_COLOUR, dot / 2.6), Layer("line", [dots], size=dot)]
    return Sketch(WIDTH, layers, CAPTION)


def flipped(points: Floats) -> Floats:
    """From the map to the sketch, or back: they are equally wide, but a map's y runs upwards."""
    return np.column_stack([points[:, 0], MAP_SIZE - points[:, 1]])
