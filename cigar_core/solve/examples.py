"""Templates to fill in, and two-week examples to try. All of it is made up."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.random import Generator

from cigar_core.spreadsheets import to_csv

_Rows: TypeAlias = list[tuple[str | float, ...]]


@dataclass(frozen=True)
class CsvFile:
    title: str
    file_name: str
    content: bytes


@dataclass(frozen=True)
class Example:
    title: str
    description: str
    weeks: tuple[CsvFile, CsvFile]


# The machines that each product visits, with the minutes for a batch of usual size.
_ROUTES = {
    "Shaft": "Saw 35, Lathe 95, Mill 45, Furnace 70, Grinder 85, Wash 25, Inspection 35",
    "Gear": "Saw 25, Lathe 55, Drill 35, Mill 90, Deburr 45, Furnace 95, Grinder 70, Inspection 40",
    "Bracket": "Laser 70, Deburr 40, Press 85, Drill 55, Welding 60, Wash 35, Paint 75",
    "Frame": "Saw 85, Drill 60, Welding 120, Grinder 45, Mill 50, Wash 50, Paint 95, Inspection 45",
    "Cover": "Laser 80, Press 75, Welding 45, Deburr 55, Paint 80, Drill 35, Inspection 30",
    "Housing": "Inspection 40, Mill 85, Lathe 60, Drill 85, Deburr 60, Wash 60, Paint 55, Press 40",
    "Flange": "Laser 85, Furnace 75, Lathe 85, Drill 55, Grinder 60, Wash 45, Inspection 45",
    "Roller": "Saw 75, Welding 85, Furnace 65, Lathe 70, Paint 40, Press 55, Grinder 65, Wash 40",
    "Lever": "Laser 60, Press 70, Furnace 55, Deburr 65, Mill 55, Welding 45, Inspection 50",
    "Rail": "Furnace 40, Saw 95, Press 55, Mill 45, Grinder 50, Laser 55, Deburr 45, Wash 65",
}
_TRADES = (
    "Bakery",
    "Café",
    "Deli",
    "Hotel",
    "Canteen",
    "Grocer",
    "School",
    "Inn",
    "Kiosk",
    "Bistro",
)
_TOWN_STARTS = ("Ash", "Birch", "Elm", "Fern", "Oak", "Thorn")
_TOWN_ENDS = ("brook", "field", "ford", "gate", "mere")
_ORDERS, _CUSTOMERS = 30, 240


def templates() -> dict[str, CsvFile]:
    """One small file for each layout: shop, plane, globe and matrix."""
    operations: _Rows = [
        ("Table", 1, "Saw", 30),
        ("Table", 2, "Drill", 20),
        ("Table", 3, "Paint", 45),
        ("Shelf", 1, "Drill", 15),
        ("Shelf", 2, "Saw", 25),
        ("Chair", 1, "Saw", 20),
        ("Chair", 2, "Paint", 30),
    ]
    points: _Rows = [("Depot", 0, 0), ("Bakery", 3, 4), ("School", 6, 0), ("Hotel", 2.5, -1.5)]
    cities: _Rows = [
        ("Paris", 48.86, 2.35),
        ("Berlin", 52.52, 13.4),
        ("Madrid", 40.42, -3.7),
        ("Rome", 41.9, 12.5),
    ]
    distances: _Rows = [
        ("Depot", 0, 12, 9, 7),
        ("Bakery", 12, 0, 5, 14),
        ("School", 9, 5, 0, 8),
        ("Hotel", 7, 14, 8, 0),
    ]
    layouts = {
        "shop": ("Job shop", "job,step,machine,duration", operations),
        "plane": ("Stops with x and y", "name,x,y", points),
        "globe": ("Stops with latitude and longitude", "name,latitude,longitude", cities),
        "matrix": ("Distance matrix", "from/to,Depot,Bakery,School,Hotel", distances),
    }
    return {
        key: _file(title, f"{key}-template", header, rows)
        for key, (title, header, rows) in layouts.items()
    }


def examples() -> dict[str, Example]:
    """A job shop (`workshop`) and a tour (`deliveries`), the same on every call."""
    return {
        "workshop": Example(
            "Metal workshop",
            f"{_ORDERS} orders on 13 machines, in minutes. In week 2, a tenth of the orders are "
            "new and a few times have changed.",
            _weeks("workshop", "order,step,machine,minutes", _workshop(np.random.default_rng(1))),
        ),
        "deliveries": Example(
            "Delivery round",
            f"A depot and {_CUSTOMERS} customers, in km. In week 2, a tenth of the customers "
            "are new.",
            _weeks("deliveries", "customer,x (km),y (km)", _deliveries(np.random.default_rng(1))),
        ),
    }


def _file(title: str, stem: str, header: str, rows: _Rows) -> CsvFile:
    return CsvFile(title, f"{stem}.csv", to_csv(pd.DataFrame(rows, columns=header.split(","))))


def _weeks(stem: str, header: str, weeks: tuple[_Rows, _Rows]) -> tuple[CsvFile, CsvFile]:
    first, second = (
        _file(f"Week {week}", f"{stem}-week-{week}", header, rows)
        for week, rows in enumerate(weeks, 1)
    )
    return first, second


def _turnover(count: int, rng: Generator) -> tuple[list[int], list[int]]:
    """The items of each week, out of `count` and a tenth more."""
    gone = set(rng.choice(count, count // 10, replace=False).tolist())
    return list(range(count)), [item for item in range(count + count // 10) if item not in gone]


def _workshop(rng: Generator) -> tuple[_Rows, _Rows]:
    products = list(_ROUTES)
    orders = []
    for number in range(_ORDERS + _ORDERS // 10):
        product, batch = products[number % len(products)], rng.uniform(0.6, 1.6)
        route = [visit.split() for visit in _ROUTES[product].split(", ")]
        orders.append(
            [
                (f"{product} {4101 + number}", 10 * step, machine, int(minutes) * batch * spread)
                for step, ((machine, minutes), spread) in enumerate(
                    zip(route, rng.uniform(0.7, 1.3, len(route)), strict=True), 1
                )
            ]
        )

    def week(chosen: list[int], changed: float) -> _Rows:
        return [
            (*visit[:3], round(visit[3] * (rng.uniform(0.8, 1.2) if rng.random() < changed else 1)))
            for order in chosen
            for visit in orders[order]
        ]

    first, second = _turnover(_ORDERS, rng)
    return week(first, changed=0), week(second, changed=0.05)


def _deliveries(rng: Generator) -> tuple[_Rows, _Rows]:
    towns = [start + end for start in _TOWN_STARTS for end in _TOWN_ENDS]
    centres = rng.uniform((0, 0), (60, 40), (len(towns), 2))
    customers: _Rows = []
    for pick in rng.permutation(len(towns) * len(_TRADES)).tolist():
        town, trade = divmod(pick, len(_TRADES))
        x, y = rng.normal(centres[town], 2.5).round(2).tolist()
        customers.append((f"{towns[town]} {_TRADES[trade]}", x, y))
    first, second = (
        [("Depot", 30, 20), *(customers[at] for at in week)] for week in _turnover(_CUSTOMERS, rng)
    )
    return first, second
