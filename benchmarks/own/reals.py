"""Fits, controllers and designs."""

from functools import partial

import ioh
import numpy as np
from scipy.stats import ortho_group

from benchmarks.own.stream import Day, drifting, stream
from cigar_core import Reals

TIMES = np.linspace(0, 1, 60)


def _fit(rng, model, size, step, scatter, loss=np.square):
    for truth in drifting(rng, rng.uniform(0.3, 0.7, size), step, 0.1, 0.9):
        data = model(truth[None])[0]
        data = data + rng.normal(0, scatter, data.shape)
        yield Day(lambda x, data=data: loss(model(x) - data).sum(axis=1), truth)


@stream("Fit of a damped oscillation, 5 reals", Reals(5, 0, 1), 500)
def oscillation(rng):
    def model(x):
        height, damping, pitch, phase, level = x.T[:, :, None]
        wave = np.sin((8 + 8 * pitch) * TIMES + 3 * phase)
        return 4 * height * np.exp(-4 * damping * TIMES) * wave + level

    return _fit(rng, model, 5, 0.03, 0.02)


@stream("Fit of a broken line by absolute error, 4 reals", Reals(4, 0, 1), 400)
def broken_line(rng):
    def model(x):
        level, first, second, knee = x.T[:, :, None]
        return level + 2 * first * TIMES - 8 * second * np.maximum(TIMES - knee, 0)

    return _fit(rng, model, 4, 0.03, 0.005, np.abs)


@stream("Fit of three overlapping peaks, 9 reals", Reals(9, 0, 1), 1000, held_out=True)
def peaks(rng):
    def model(x):
        height, shift, width = x.reshape(-1, 3, 3, 1).transpose(1, 0, 2, 3)
        centres = np.array([[0.15], [0.4], [0.65]]) + 0.2 * shift
        return (3 * height / (1 + ((TIMES - centres) / (0.02 + 0.15 * width)) ** 2)).sum(axis=1)

    return _fit(rng, model, 9, 0.03, 0.01)


@stream("Fit of a filter by its worst error, 6 reals", Reals(6, 0, 1), 800, held_out=True)
def worst_error(rng):
    basis = np.cos(np.arange(6)[:, None] * TIMES * 2.5)
    for truth in drifting(rng, rng.uniform(0.3, 0.7, 6), 0.03, 0.1, 0.9):
        wanted = truth @ basis + 0.005 * np.sin(40 * TIMES)
        yield Day(lambda x, wanted=wanted: np.abs(x @ basis - wanted).max(axis=1), truth)


@stream("Slanted valley, 10 reals", Reals(10, -5, 5), 1000)
def slanted_valley(rng):
    axes = ortho_group.rvs(10, random_state=rng) * np.logspace(0, 1.5, 10)
    for centre in drifting(rng, rng.uniform(-2, 2, 10), 0.15, -4, 4):
        yield Day(lambda x, c=centre: np.log1p((((x - c) @ axes) ** 2).sum(axis=1) / 50), centre)


@stream("Bent valley in one of three regimes, 6 reals", Reals(6, -3, 3), 800)
def regimes(rng):
    def valley(x, centre, turn):
        z = (x - centre) @ turn + 1
        return (100 * (z[:, 1:] - z[:, :-1] ** 2) ** 2 + (1 - z[:, :-1]) ** 2).sum(axis=1)

    places = [(rng.uniform(-2, 2, 6), ortho_group.rvs(6, random_state=rng)) for _ in range(3)]
    while True:
        for regime in rng.permutation(3):
            centre = places[regime][0] + rng.normal(0, 0.05, 6)
            yield Day(partial(valley, centre=centre, turn=places[regime][1]), centre)


@stream("PID controller of a plant that ages, 3 reals", Reals(3, 0, 1), 300)
def controller(rng):
    def tracking_error(x, plant):
        gain, slow, fast = np.exp(plant) * (1.0, 1.0, 0.3)
        proportional, integral, derivative = x.T * [[12], [8], [3]]
        inner, output, summed, previous, cost = np.zeros((5, len(x)))
        for _ in range(60):
            error = 1 - output
            summed = summed + 0.1 * error
            push = proportional * error + integral * summed - derivative * (output - previous) * 10
            push, previous = np.clip(push, -4, 4), output
            output = output + 0.1 * (inner - output) / slow
            inner = inner + 0.1 * (gain * push - inner) / fast
            cost = cost + error**2 + 0.02 * (push - 1 / gain) ** 2
        return cost

    for plant in drifting(rng, rng.normal(0, 0.1, 3), 0.15, -0.6, 0.6):
        yield Day(partial(tracking_error, plant=plant), np.full(3, 0.2))


@stream("Yield of a process, noisy, 6 reals", Reals(6, 0, 1), 600, noise=0.1)
def process(rng):
    axes = ortho_group.rvs(6, random_state=rng) * np.linspace(0.5, 3, 6)
    for best in drifting(rng, rng.uniform(0.3, 0.7, 6), 0.05, 0.1, 0.9):
        yield Day(lambda x, b=best: -30 * np.exp(-(((x - b) @ axes) ** 2).sum(axis=1)), best)


@stream("Stock levels, noisy, 5 reals", Reals(5, 0, 1), 600, held_out=True, noise=0.05)
def stock(rng):
    def cost(x, demand):
        surplus = np.cumsum(x - demand, axis=1) * 8
        return (np.logaddexp(0, surplus) + 4 * np.logaddexp(0, -surplus)).sum(axis=1)

    for demand in drifting(rng, rng.uniform(0.3, 0.6, 5), 0.05, 0.1, 0.7):
        yield Day(partial(cost, demand=demand), demand)


@stream("Portfolio with holdings at their limits, 12 reals", Reals(12, 0, 1), 1000, held_out=True)
def portfolio(rng):
    factors = rng.normal(0, 1, (12, 3))
    risk = factors @ factors.T + np.diag(rng.uniform(0.2, 1, 12))
    for returns in drifting(rng, rng.normal(0.4, 0.6, 12), 0.15):
        yield Day(lambda x, r=returns: ((x @ risk) * x).sum(axis=1) - x @ r, np.full(12, 0.3))


@stream("Calibration of a rough simulation, 6 reals", Reals(6, 0, 1), 1000, held_out=True)
def calibration(rng):
    """A slanted cone, scaled by ripples of eight wavelengths."""

    def misfit(x, truth):
        ripples = np.sin((x - truth) @ waves + phases).mean(axis=1)
        return np.linalg.norm((x - truth) @ axes, axis=1) * np.exp(ripples)

    axes = ortho_group.rvs(6, random_state=rng) * np.linspace(1, 6, 6)
    waves, phases = rng.normal(size=(6, 8)) * 20 * 2.5 ** np.arange(8), rng.uniform(0, 7, 8)
    for truth in drifting(rng, rng.uniform(0.3, 0.7, 6), 0.03, 0.1, 0.9):
        yield Day(partial(misfit, truth=truth), truth)


def _shifted_bbob(rng, number, size):
    problem = ioh.get_problem(number, int(rng.integers(1, 100)), size, ioh.ProblemClass.BBOB)
    optimum = np.array(problem.optimum.x)
    for centre in drifting(rng, rng.uniform(-2, 2, size), 0.1, -4, 4):
        yield Day(lambda x, c=centre: np.array(problem((x - c + optimum).tolist())), centre)


for number, title, size, held_out in (
    (10, "ellipsoid", 8, False),
    (13, "sharp ridge", 5, False),
    (21, "101 peaks", 5, False),
    (9, "rotated Rosenbrock", 8, True),
    (17, "Schaffer", 5, False),
):
    register = stream(
        f"BBOB {number}, {title}, {size} reals", Reals(size, -5, 5), 1000, held_out=held_out
    )
    register(partial(_shifted_bbob, number=number, size=size))
