"""A made-up plant with a calendar: a template to fill in, and two weeks of its order book."""

import heapq
from collections import defaultdict
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import NamedTuple

import numpy as np

from cigar_core.planning.examples import Example, Rows, SampleFile, xlsx_file

# The machines that each product visits, with the minutes for a batch of usual size.
ROUTES = {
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
_COLOURS = {
    "Bracket": "Blue",
    "Frame": "Grey",
    "Cover": "White",
    "Housing": "Grey",
    "Roller": "Blue",
}
_TWINS = ("Saw", "Lathe", "Mill", "Grinder")
_CUSTOMERS = ("Harbour works", "Mill and dairy", "Tram depot", "Lift maker", "Stock")
_MONDAY = datetime(2027, 3, 1, 7)
_DAY, _MORNING, _LUNCH, _CHANGEOVER = 480, 300, 30, 20  # working minutes
_ORDERS, _NEW_ORDERS = 36, 20
_OPERATIONS = "order,step,machine,duration (minutes),release,due,weight,family,status,fixed start"


class _Order(NamedTuple):
    name: str
    route: list[tuple[str, int]]
    release: int
    due: int
    """This and `release` are working days from the first Monday."""
    weight: int
    colour: str | None
    customer: str


@cache
def plant_template() -> SampleFile:
    tuesday, wednesday = (_MONDAY.date() + timedelta(days) for days in (1, 2))
    noon = datetime.combine(tuesday, time(12))
    operations: Rows = [
        ("Table", 10, "Saw 1", 90, None, tuesday, 2, "Oak", "done", None),
        (
            "Table",
            20,
            "Drill",
            120,
            None,
            None,
            None,
            "Oak",
            "running",
            _MONDAY - timedelta(minutes=30),
        ),
        ("Table", 30, "Paint", 240, None, None, None, "Oak", None, None),
        ("Shelf", 10, "Saws", 150, None, noon, 1, "Pine", None, None),
        ("Shelf", 20, "Drill, Mill", 60, None, None, None, "Pine", None, None),
        ("Shelf", 30, "Paint", 180, None, None, None, "Pine", None, None),
        ("Chair", 10, "Saws", 120, tuesday, wednesday, 1, "Oak", None, None),
        ("Chair", 20, "Paint", 90, None, None, None, "Oak", None, None),
    ]
    shifts: Rows = [("Mon-Fri", "06:00", "14:00", None), ("Mon-Sat", "06:00", "22:00", "Paint")]
    sheets: dict[str, tuple[str, Rows]] = {
        "Operations": (_OPERATIONS, operations),
        "Machines": ("machine,group", [("Saw 1", "Saws"), ("Saw 2", "Saws")]),
        "Changeovers": (
            "from,to,duration (minutes),machine",
            [("Oak", "Pine", 10, None), ("Pine", "Oak", 10, None), ("Oak", "Pine", 45, "Paint")],
        ),
        "Downtime": ("machine,from,to", [("Saw 2", noon - timedelta(hours=4), noon)]),
        "Shifts": ("day,from,to,machine", [*shifts, (date(2027, 3, 26), "closed", None, None)]),
        "Settings": ("setting,value", [("Plan start", _MONDAY)]),
    }
    return xlsx_file("Plant with a calendar", "plant-template", sheets)


@cache
def plant_example() -> Example:
    orders = _orders(np.random.default_rng(2))
    return Example(
        "Machine shop",
        f"{_ORDERS} orders with due dates, twin machines, colour changes and shifts. Week 2 "
        f"carries on unfinished and running work, with {_NEW_ORDERS} new orders and a repair.",
        (_week(1, orders[:_ORDERS], {}), _week(2, orders, _first_week(orders[:_ORDERS]))),
    )


def _orders(rng: np.random.Generator) -> list[_Order]:
    orders, products = [], list(ROUTES)
    for number in range(_ORDERS + _NEW_ORDERS):
        product, batch = products[number % len(products)], rng.uniform(1.2, 2.4)
        visits = (visit.split() for visit in ROUTES[product].split(", "))
        route = [
            (group, 5 * round(int(usual) * batch * rng.uniform(0.8, 1.2) / 5))
            for group, usual in visits
        ]
        release = int(rng.integers(0, 5) if number < _ORDERS else rng.integers(5, 9))
        due, weight = release + int(rng.integers(2, 6)), int(rng.choice([1, 1, 1, 3]))
        name, customer = f"{product} {7201 + number}", str(rng.choice(_CUSTOMERS))
        orders.append(_Order(name, route, release, due, weight, _COLOURS.get(product), customer))
    return orders


def _first_week(orders: list[_Order]) -> dict[tuple[str, int], tuple[str, int]]:
    """The machine and the working minute at which each step began: first come, first served."""
    free: dict[str, int] = defaultdict(int)
    waiting, begun = [(order.release * _DAY, at, 0) for at, order in enumerate(orders)], {}
    heapq.heapify(waiting)
    while waiting:
        ready, at, step = heapq.heappop(waiting)
        group, minutes = orders[at].route[step]
        machine = min(_machines(group), key=free.__getitem__)
        if (start := max(ready, free[machine])) < 5 * _DAY:
            begun[orders[at].name, step] = machine, start
            free[machine] = start + minutes + _CHANGEOVER * (group == "Paint")
            if step + 1 < len(orders[at].route):
                heapq.heappush(waiting, (start + minutes, at, step + 1))
    return begun


def _week(
    week: int, orders: list[_Order], begun: dict[tuple[str, int], tuple[str, int]]
) -> SampleFile:
    operations: Rows = []
    for order in orders:
        dates = _clock(order.release * _DAY).date(), _clock(order.due * _DAY).date()
        for step, (group, minutes) in enumerate(order.route):
            machine, start = begun.get((order.name, step), (group, None))
            status = None if start is None else "running" if start + minutes > 5 * _DAY else "done"
            since = _clock(start or 0) if status == "running" else None
            colour = order.colour if group == "Paint" else "-"
            row = order.name, 10 * step + 10, machine, minutes, *dates, order.weight, colour
            operations.append((*row, status, since, order.customer))
    colours = sorted(set(_COLOURS.values()))
    changes: Rows = [
        (a, b, _CHANGEOVER * (1 + (b == "White"))) for a in colours for b in colours if a != b
    ]
    stop = ("Mill 2", _clock(6 * _DAY), _clock(7 * _DAY + 240), "Spindle repair")
    sheets: dict[str, tuple[str, Rows]] = {
        "Operations": (f"{_OPERATIONS},customer", operations),
        "Machines": (
            "machine,group",
            [(one, group) for group in _TWINS for one in _machines(group)],
        ),
        "Changeovers": ("from,to,duration (minutes)", changes),
        "Downtime": ("machine,from,to,reason", [stop] * (week == 2)),
        "Shifts": ("day,from,to", [("Mon-Fri", "07:00", "12:00"), ("Mon-Fri", "12:30", "15:30")]),
        "Settings": ("setting,value", [("Plan start", _clock((week - 1) * 5 * _DAY))]),
    }
    return xlsx_file(f"Week {week}", f"machine-shop-week-{week}", sheets)


def _machines(group: str) -> list[str]:
    return [f"{group} 1", f"{group} 2"] if group in _TWINS else [group]


def _clock(worked: int) -> datetime:
    """The time after so many working minutes."""
    day, minutes = divmod(worked, _DAY)
    return _MONDAY + timedelta(
        day + 2 * (day // 5), minutes=minutes + _LUNCH * (minutes >= _MORNING)
    )
