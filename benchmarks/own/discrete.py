"""Packing, selection and sequencing."""

from functools import partial

import ioh
import numpy as np

from benchmarks.own.stream import Day, drifting, stream
from cigar_core import Bits, Permutation


@stream("Knapsack whose values drift, 80 bits", Bits(80), 2000)
def knapsack(rng):
    weights = rng.uniform(1, 10, 80)
    for worth in drifting(rng, rng.normal(0, 0.5, 80), 0.08):
        values = weights * np.exp(worth)
        yield Day(lambda x, v=values: 10 * np.maximum(x @ weights - 170, 0) - x @ v)


@stream("Hidden groups with a few good settings, 48 bits", Bits(48), 2000)
def hidden_groups(rng):
    groups, powers = rng.permutation(48).reshape(8, 6), 1 << np.arange(6)
    good = np.array([rng.choice(64, 3, replace=False) for _ in groups])
    ordinary = rng.uniform(0, 0.4, (8, 64))
    for worth in drifting(rng, rng.uniform(0.7, 1.3, (8, 3)), 0.15, 0.5, 1.5):
        table = ordinary.copy()
        np.put_along_axis(table, good, worth, axis=1)
        best = np.zeros(48, np.int64)
        best[groups] = table.argmax(axis=1)[:, None] >> np.arange(6) & 1
        yield Day(lambda x, t=table: -t[np.arange(8), x[:, groups] @ powers].sum(axis=1), best)


@stream("Choice of features for a regression, 40 bits", Bits(40), 600)
def features(rng):
    def information_criterion(x, gram, cross, total):
        both = x[:, :, None] * x[:, None, :]
        solved = np.linalg.solve(gram * both + np.eye(40) * 1e-6, (cross * x)[:, :, None])
        residual = total - (solved[:, :, 0] * cross * x).sum(axis=1)
        return 200 * np.log(residual) + np.log(200) * x.sum(axis=1)

    mixing = np.eye(40) + rng.normal(0, 0.15, (40, 40))
    relevant = rng.permutation(40) < 16
    for effects in drifting(rng, rng.normal(0, 0.3, 40), 0.05):
        inputs = rng.normal(size=(200, 40)) @ mixing
        output = inputs @ (effects * relevant) + rng.normal(size=200)
        sums = {"gram": inputs.T @ inputs, "cross": output @ inputs, "total": output @ output}
        yield Day(partial(information_criterion, **sums))


@stream("Depots to open, 40 bits", Bits(40), 1000, held_out=True)
def depots(rng):
    def cost(x, demand):
        nearest = np.where(x[:, :, None], distances, 2).min(axis=1)
        return nearest @ np.exp(demand) + x @ rents

    sites, customers = rng.random((40, 1, 2)), rng.random((80, 2))
    distances, rents = np.linalg.norm(sites - customers, axis=2), rng.uniform(0.4, 0.8, 40)
    for demand in drifting(rng, rng.normal(0, 0.5, 80), 0.3, -1.5, 1.5):
        yield Day(partial(cost, demand=demand))


@stream("Split of a network, noisy, 40 bits", Bits(40), 1500, noise=0.1)
def network(rng):
    one, other = rng.integers(40, size=(2, 70))
    for weights in drifting(rng, rng.normal(0.5, 1, 70), 0.4):
        yield Day(lambda x, w=weights: -((x[:, one] != x[:, other]) @ w))


@stream("Sensors to switch on, noisy, 36 bits", Bits(36), 1500, held_out=True, noise=0.15)
def sensors(rng):
    def cost(x, risks):
        return np.exp(x @ log_misses) @ np.exp(risks) + x @ upkeep

    log_misses = np.log1p(-rng.uniform(0.5, 0.95, (36, 60)) * (rng.random((36, 60)) < 0.1))
    upkeep = rng.uniform(0.8, 1.6, 36)
    for risks in drifting(rng, rng.normal(0, 0.5, 60), 0.3, -1.5, 1.5):
        yield Day(partial(cost, risks=risks))


def _shifted_pbo(rng, number, size):
    """Each day's problem is the suite's with three more bits inverted, out of a fixed twelve."""
    problem = ioh.get_problem(number, 1, size, ioh.ProblemClass.PBO)
    shift, unstable = rng.integers(2, size=size), rng.permutation(size)[:12]
    while True:
        yield Day(lambda x, s=shift: -np.array(problem((x ^ s).tolist())), 1 - shift)
        shift = shift.copy()
        shift[rng.choice(unstable, 3, replace=False)] ^= 1


stream("PBO 19, Ising ring, 48 bits", Bits(48), 1500)(partial(_shifted_pbo, number=19, size=48))
stream("PBO 24, concatenated traps, 40 bits", Bits(40), 2000, held_out=True)(
    partial(_shifted_pbo, number=24, size=40)
)


@stream("Jobs by weighted lateness, order of 25", Permutation(25), 2000)
def lateness(rng):
    def cost(x, durations):
        return (np.maximum(durations[x].cumsum(axis=1) - due[x], 0) * weights[x]).sum(axis=1)

    due, weights = rng.uniform(3, 20, 25), rng.uniform(1, 5, 25)
    for lengths in drifting(rng, rng.normal(0, 0.5, 25), 0.15, -1, 1):
        yield Day(partial(cost, durations=np.exp(lengths)))


@stream("Delivery round in changing traffic, order of 30", Permutation(30), 3000)
def delivery(rng):
    points = rng.random((30, 2))
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    while True:
        traffic = rng.normal(0, 0.15, (30, 30))
        times = distances * np.exp(traffic + traffic.T)
        yield Day(lambda x, t=times: t[x, np.roll(x, 1, axis=1)].sum(axis=1))


@stream("Paint line with changeovers, order of 20", Permutation(20), 2000, held_out=True)
def paint_line(rng):
    for changeovers in drifting(rng, rng.normal(0, 0.7, (20, 20)), 0.2):
        yield Day(lambda x, c=changeovers: np.exp(c[x[:, :-1], x[:, 1:]]).sum(axis=1))


@stream("Flow shop by time in the shop, order of 20", Permutation(20), 2000, held_out=True)
def flow_shop(rng):
    def summed_ends(x, durations):
        ends = np.zeros(x.shape)
        for machine in durations:
            work = machine[x].cumsum(axis=1)
            ends = work + np.maximum.accumulate(ends - work + machine[x], axis=1)
        return ends.sum(axis=1)

    for lengths in drifting(rng, rng.normal(0, 0.6, (5, 20)), 0.15):
        yield Day(partial(summed_ends, durations=np.exp(lengths)))
