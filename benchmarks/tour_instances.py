"""Public tours in shuffled order, and streams of weeks in which random stops change a little."""

import csv
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
from numpy.random import Generator

from cigar_core.domains.kinds import read_problem
from cigar_core.domains.tsp.stops import Stops

SIDE = 1_000_000
REPLACED_STOPS = 0.1
MOVED_STOPS = 0.02
MOVE = 0.02 * SIDE


def public_tours(folder: Path) -> Iterator[tuple[str, Stops, float]]:
    """Each instance named in the folder's optima.csv, with its optimum."""
    for row in csv.DictReader((folder / "optima.csv").read_text().splitlines()):
        stops = read_problem(folder / f"{row['name']}.tsp").problem
        assert isinstance(stops, Stops)
        yield row["name"], stops, float(row["optimum"])


def shuffled(stops: Stops, rng: Generator) -> Stops:
    order = rng.permutation(len(stops.names))
    return replace(
        stops,
        names=tuple(stops.names[stop] for stop in order),
        points=None if stops.points is None else stops.points[order],
        matrix=None if stops.matrix is None else stops.matrix[np.ix_(order, order)],
    )


def weeks(size: int, rng: Generator, prefix: str = "S") -> Iterator[Stops]:
    """Uniform stops at whole distances. Each week a tenth are replaced and a fiftieth move."""
    fresh = (f"{prefix}{number}" for number in count())
    names, points = [next(fresh) for _ in range(size)], rng.uniform(0, SIDE, (size, 2))
    while True:
        yield shuffled(Stops(tuple(names), "EUC_2D", points, None), rng)
        moved = rng.choice(size, round(MOVED_STOPS * size), replace=False)
        points[moved] += rng.normal(0, MOVE, (len(moved), 2))
        for stop in rng.choice(size, round(REPLACED_STOPS * size), replace=False):
            names[stop], points[stop] = next(fresh), rng.uniform(0, SIDE, 2)
