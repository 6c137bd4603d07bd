"""A template, an example and a problem to compile on. All are made up."""

import numpy as np
from numpy.random import Generator

from cigar_core.domains.jobshop.shop import Shop
from cigar_core.planning.examples import CsvFile, Example, Rows, csv_file, two_weeks_of, week_files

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
_ORDERS = 30


def templates() -> dict[str, CsvFile]:
    operations: Rows = [
        ("Table", 1, "Saw", 30),
        ("Table", 2, "Drill", 20),
        ("Table", 3, "Paint", 45),
        ("Shelf", 1, "Drill", 15),
        ("Shelf", 2, "Saw", 25),
        ("Chair", 1, "Saw", 20),
        ("Chair", 2, "Paint", 30),
    ]
    return {"shop": csv_file("Job shop", "shop-template", "job,step,machine,duration", operations)}


def examples() -> dict[str, Example]:
    return {
        "workshop": Example(
            "Metal workshop",
            f"{_ORDERS} orders on 13 machines, in minutes. In week 2, a tenth of the orders are "
            "new and a few times have changed.",
            week_files(
                "workshop", "order,step,machine,minutes", _workshop(np.random.default_rng(1))
            ),
        ),
    }


def small_shop(size: int) -> Shop:
    """A shop whose work flows mostly one way, so that the kernels for whole jobs run too."""
    rng, names = np.random.default_rng(0), tuple(map(str, range(size * size)))
    machines = np.argsort(np.arange(size) + rng.uniform(0, 3, (size, size))).ravel()
    jobs = np.arange(size).repeat(size)
    return Shop(names[:size], names[:size], jobs, machines, rng.uniform(1, 9, len(names)), names)


def _workshop(rng: Generator) -> tuple[Rows, Rows]:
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

    def week(chosen: list[int], changed: float) -> Rows:
        return [
            (*visit[:3], round(visit[3] * (rng.uniform(0.8, 1.2) if rng.random() < changed else 1)))
            for order in chosen
            for visit in orders[order]
        ]

    first, second = two_weeks_of(_ORDERS, rng)
    return week(first, changed=0), week(second, changed=0.05)
