"""Recurring problems on named parameters. Each yields one loss after another, to be minimised."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from sklearn.kernel_ridge import KernelRidge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeRegressor

from benchmarks.own.stream import drifting
from cigar_core import Choice, Integer, Real


class Stream(NamedTuple):
    space: dict
    days: Callable[[Generator], Iterator[Callable[[dict], float]]]
    held_out: bool
    """Whether it was kept out of all tuning."""


STREAMS: dict[str, Stream] = {}


def stream(name: str, *, held_out=False, **space):
    def register(days):
        STREAMS[name] = Stream(space, days, held_out)
        return days

    return register


def drifting_data(rng: Generator, rows=150, tested=400):
    """A window that moves on by a third each day, while the relation in the data drifts."""
    size, step = rows + tested, (rows + tested) // 3
    x, y = np.empty((0, 6)), np.empty(0)
    for weights in drifting(rng, rng.normal(0, 0.7, (6, 3)) * np.c_[[1, 1, 1, 0.3, 0, 0]], 0.04):
        new = rng.normal(size=(size if not len(x) else step, 6))
        hidden = new @ weights
        target = np.sin(hidden[:, 0]) + 0.4 * hidden[:, 1] * np.tanh(hidden[:, 2])
        x = np.concatenate([x, new])[-size:]
        y = np.concatenate([y, target + rng.normal(0, 0.15, len(new))])[-size:]
        yield x[:rows], y[:rows], x[rows:], y[rows:]


def squared_error(model, data, columns=6) -> float:
    x, y, tested, truth = data
    predicted = model.fit(x[:, :columns], y).predict(tested[:, :columns])
    return float(np.mean((predicted - truth) ** 2))


@stream(
    "scikit-learn: support vectors, by errors",
    C=Real(1e-2, 1e3, log=True),
    gamma=Real(1e-4, 3, log=True),
    kernel=Choice(["rbf", "poly", "sigmoid"]),
    degree=Integer(2, 5),
    coef0=Real(0, 2),
    columns=Integer(1, 6),
)
def support_vectors(rng):
    def loss(data, p):
        x, y, tested, truth = data
        settings = {name: value for name, value in p.items() if name != "columns"}
        model = SVC(**settings, max_iter=20_000).fit(x[:, : p["columns"]], y > 0)
        return float(np.mean(model.predict(tested[:, : p["columns"]]) != (truth > 0)))

    return (partial(loss, data) for data in drifting_data(rng))


@stream(
    "scikit-learn: regression tree",
    max_depth=Integer(1, 16),
    min_samples_leaf=Integer(1, 60, log=True),
    ccp_alpha=Real(1e-6, 0.1, log=True),
    max_features=Real(0.2, 1),
    criterion=Choice(["squared_error", "absolute_error"]),
    splitter=Choice(["best", "random"]),
)
def tree(rng):
    def loss(data, p):
        return squared_error(DecisionTreeRegressor(**p, random_state=0), data)

    return (partial(loss, data) for data in drifting_data(rng))


@stream(
    "scikit-learn: kernel ridge",
    held_out=True,
    alpha=Real(1e-5, 100, log=True),
    gamma=Real(1e-4, 10, log=True),
    kernel=Choice(["rbf", "laplacian", "polynomial"]),
    degree=Integer(2, 5),
    columns=Integer(1, 6),
)
def kernel_ridge(rng):
    def loss(data, p):
        settings = {name: value for name, value in p.items() if name != "columns"}
        return squared_error(KernelRidge(**settings), data, p["columns"])

    return (partial(loss, data) for data in drifting_data(rng))


@stream(
    "scikit-learn: nearest neighbours",
    held_out=True,
    neighbours=Integer(1, 50, log=True),
    weights=Choice(["uniform", "distance"]),
    metric=Choice(["euclidean", "manhattan", "chebyshev"]),
    **{f"scale {k}": Real(0.01, 1, log=True) for k in range(6)},
)
def neighbours(rng):
    def loss(data, p):
        x, y, tested, truth = data
        scales = np.array([p[f"scale {k}"] for k in range(6)])
        model = KNeighborsRegressor(p["neighbours"], weights=p["weights"], metric=p["metric"])
        return squared_error(model, (x * scales, y, tested * scales, truth))

    return (partial(loss, data) for data in drifting_data(rng))


@stream(
    "Recipes, each with its own best settings",
    recipe=Choice(range(5)),
    additive=Choice(range(3)),
    passes=Integer(1, 12),
    **{f"x{k}": Real(-2, 2) for k in range(4)},
)
def recipes(rng):
    centres, axes = rng.uniform(-0.6, 0.6, (5, 4)), rng.normal(size=(4, 4)) + np.eye(4)

    def loss(shift, costs, p):
        z = (np.array([p[f"x{k}"] for k in range(4)]) - centres[p["recipe"]] - shift[:4]) @ axes
        passes = (p["passes"] - 6 - 3 * shift[4] - p["additive"]) ** 2 / 8
        return float(z @ z + passes + costs[p["recipe"], p["additive"]])

    shifts = drifting(rng, rng.uniform(-0.8, 0.8, 5), 0.08)
    return map(partial(partial, loss), shifts, drifting(rng, rng.uniform(0, 2, (5, 3)), 0.15, 0))


@stream(
    "Sixteen settings, of which six matter, rugged",
    **{f"x{k}": Real(0, 1) for k in range(8)},
    **{f"n{k}": Integer(0, 20) for k in range(4)},
    **{f"c{k}": Choice(range(4)) for k in range(4)},
)
def sixteen(rng):
    def loss(centre, costs, p):
        z = np.array([p["x0"], p["x1"], p["x2"], p["n0"] / 20]) - centre
        ripples = 0.03 * (1 - np.cos(25 * z)).sum() + 0.01 * (p["x3"] + p["n1"] / 20)
        return float(np.abs(z) @ [3, 2, 1, 2] + ripples + costs[0, p["c0"]] + costs[1, p["c1"]])

    centres = drifting(rng, rng.uniform(0.2, 0.8, 4), 0.04, 0, 1)
    return map(partial(partial, loss), centres, drifting(rng, rng.uniform(0, 1, (2, 4)), 0.08, 0))


@stream(
    "Stock policy in a simulation",
    held_out=True,
    reorder_at=Integer(0, 300),
    amount=Integer(10, 600, log=True),
    review_days=Integer(1, 7),
    supplier=Choice(["near", "far", "abroad"]),
    forecast_weight=Real(0, 3),
)
def stock(rng):
    terms = {"near": (1, 1.25), "far": (4, 1.1), "abroad": (9, 1.0)}

    def loss(demand, p):
        (lead, price), arriving = terms[p["supplier"]], [0.0] * (len(demand) + 10)
        held, ordered, forecast, cost = 100.0, 0.0, demand[0], 0.0
        for day, wanted in enumerate(demand):
            held, ordered = held + arriving[day], ordered - arriving[day]
            cost += 4 * max(wanted - held, 0) + 0.02 * held
            held, forecast = max(held - wanted, 0), 0.8 * forecast + 0.2 * wanted
            low = held + ordered < p["reorder_at"] + p["forecast_weight"] * forecast
            if low and day % p["review_days"] == 0:
                arriving[day + lead] += p["amount"]
                ordered, cost = ordered + p["amount"], cost + 40 + price * p["amount"]
        return cost / len(demand)

    for level in drifting(rng, rng.uniform(15, 25), 1.0, 5):
        yield partial(loss, rng.gamma(4, level / 4, 1000).tolist())


@stream(
    "Beam from a catalogue, with a penalty",
    held_out=True,
    material=Choice(["steel", "aluminium", "timber"]),
    ribs=Integer(0, 8),
    plates=Integer(1, 12),
    height=Real(0.05, 1, log=True),
    width=Real(0.02, 0.5, log=True),
)
def beam(rng):
    materials = {"steel": (210, 250, 7.8), "aluminium": (70, 160, 6.5), "timber": (12, 24, 1.1)}

    def loss(load, prices, p):
        stiffness, strength, cost = materials[p["material"]]
        h, w, t = p["height"], p["width"], 0.002 * p["plates"]
        inertia = t * h**3 / 6 + w * t * h**2 / 2
        excess = [
            load * h / 2 / inertia / (strength * 1e3),
            load * 20 / (stiffness * 1e6 * inertia) / 0.02,
            h / t / (40 + 15 * p["ribs"]),
        ]
        mass = cost * prices[list(materials).index(p["material"])] * 2 * t * (h + w) * 1000
        return mass + 2 * p["ribs"] + 300 * sum(np.log(max(one, 1)) for one in excess)

    loads = drifting(rng, rng.uniform(20, 40), 2.5, 5)
    return map(partial(partial, loss), loads, drifting(rng, np.ones(3), 0.05, 0.3))
