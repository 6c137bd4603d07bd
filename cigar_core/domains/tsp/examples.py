"""Templates, an example and a problem to compile on. All are made up."""

import numpy as np
from numpy.random import Generator

from cigar_core.domains.tsp.stops import Stops
from cigar_core.planning.examples import (
    Example,
    Rows,
    SampleFile,
    csv_file,
    two_weeks_of,
    week_files,
)

_TRADES = (
    "Bakery", "Café", "Deli", "Hotel", "Canteen", "Grocer", "School", "Inn", "Kiosk", "Bistro",
)  # fmt: skip
_TOWN_STARTS = ("Ash", "Birch", "Elm", "Fern", "Oak", "Thorn")
_TOWN_ENDS = ("brook", "field", "ford", "gate", "mere")
_CUSTOMERS = 240


def templates() -> dict[str, SampleFile]:
    points: Rows = [("Depot", 0, 0), ("Bakery", 3, 4), ("School", 6, 0), ("Hotel", 2.5, -1.5)]
    cities: Rows = [
        ("Paris", 48.86, 2.35),
        ("Berlin", 52.52, 13.4),
        ("Madrid", 40.42, -3.7),
        ("Rome", 41.9, 12.5),
    ]
    distances: Rows = [
        ("Depot", 0, 12, 9, 7),
        ("Bakery", 12, 0, 5, 14),
        ("School", 9, 5, 0, 8),
        ("Hotel", 7, 14, 8, 0),
    ]
    layouts = {
        "plane": ("Stops with x and y", "name,x,y", points),
        "globe": ("Stops with latitude and longitude", "name,latitude,longitude", cities),
        "matrix": ("Distance matrix", "from/to,Depot,Bakery,School,Hotel", distances),
    }
    return {
        key: csv_file(title, f"{key}-template", header, rows)
        for key, (title, header, rows) in layouts.items()
    }


def examples() -> dict[str, Example]:
    return {
        "deliveries": Example(
            "Delivery round",
            f"A depot and {_CUSTOMERS} customers, in km. In week 2, a tenth of the customers "
            "are new.",
            week_files(
                "deliveries", "customer,x (km),y (km)", _deliveries(np.random.default_rng(1))
            ),
        ),
    }


def small_tour(size: int) -> Stops:
    names = tuple(map(str, range(size * size)))
    return Stops(names, "plane", np.random.default_rng(0).random((len(names), 2)), None)


def _deliveries(rng: Generator) -> tuple[Rows, Rows]:
    towns = [start + end for start in _TOWN_STARTS for end in _TOWN_ENDS]
    centres = rng.uniform((0, 0), (60, 40), (len(towns), 2))
    customers: Rows = []
    for pick in rng.permutation(len(towns) * len(_TRADES)).tolist():
        town, trade = divmod(pick, len(_TRADES))
        x, y = rng.normal(centres[town], 2.5).round(2).tolist()
        customers.append((f"{towns[town]} {_TRADES[trade]}", x, y))
    first, second = (
        [("Depot", 30, 20), *(customers[at] for at in week)]
        for week in two_weeks_of(_CUSTOMERS, rng)
    )
    return first, second
