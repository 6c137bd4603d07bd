"""Templates, examples and a problem to compile on. All are made up."""

import numpy as np
from numpy.random import Generator

from cigar_core.domains.jobshop.example_plant import ROUTES, plant_example, plant_template
from cigar_core.domains.jobshop.shop import Shop
from cigar_core.planning.examples import (
    Example,
    Rows,
    SampleFile,
    csv_file,
    two_weeks_of,
    week_files,
)

_ORDERS = 30


def templates() -> dict[str, SampleFile]:
    operations: Rows = [
        ("Table", 1, "Saw", 30),
        ("Table", 2, "Drill", 20),
        ("Table", 3, "Paint", 45),
        ("Shelf", 1, "Drill", 15),
        ("Shelf", 2, "Saw", 25),
        ("Chair", 1, "Saw", 20),
        ("Chair", 2, "Paint", 30),
    ]
    shop = csv_file("Job shop", "shop-template", "job,step,machine,duration", operations)
    return {"shop": shop, "plant": plant_template()}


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
        "plant": plant_example(),
    }


def small_shop(size: int) -> Shop:
    """A shop whose work flows mostly one way, so that the kernels for whole jobs run too."""
    rng, names = np.random.default_rng(0), tuple(map(str, range(size * size)))
    machines = np.argsort(np.arange(size) + rng.uniform(0, 3, (size, size))).ravel()
    jobs = np.arange(size).repeat(size)
    return Shop(names[:size], names[:size], jobs, machines, rng.uniform(1, 9, len(names)), names)


def _workshop(rng: Generator) -> tuple[Rows, Rows]:
    products = list(ROUTES)
    orders = []
    for number in range(_ORDERS + _ORDERS // 10):
        product, batch = products[number % len(products)], rng.uniform(0.6, 1.6)
        route = [visit.split() for visit in ROUTES[product].split(", ")]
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
