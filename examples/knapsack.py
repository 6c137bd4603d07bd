"""A domain of your own: pack the most valuable items that fit, as their prices drift."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
import plotly.graph_objects as go

from cigar_core import Bits, Domain, Drawing, Settings, setting


@dataclass(frozen=True)
class Items:
    prices: np.ndarray
    weights: np.ndarray
    capacity: float
    maximise = True

    @property
    def encoding(self):
        return Bits(len(self.prices))

    @property
    def signature(self):
        return np.append(self.prices, self.weights)

    def evaluate(self, genomes):
        excess = genomes @ self.weights - self.capacity
        return np.where(excess > 0, -excess, genomes @ self.prices)


class KnapsackSettings(Settings):
    items: Annotated[int, setting("Items", "How many there are.", "problem", (2, 1000))] = 100
    change: Annotated[
        float, setting("Price drift (%)", "How far each price may move.", "basic", (0, 100))
    ] = 10.0


class Knapsack(Domain):
    title = "Knapsack"
    summary = "Pack the most valuable items that fit."
    objective = "Value packed"
    maximise = True
    settings = KnapsackSettings
    problem = Items

    def stranger(self, settings, rng):
        prices, weights = rng.uniform(1, 100, (2, settings.items))
        return Items(prices, weights, weights.sum() / 2)

    def relative(self, founder, previous, settings, rng):
        drift = rng.uniform(-1, 1, settings.items) * settings.change / 100
        return replace(founder, prices=founder.prices * (1 + drift))

    def draw(self, problem, genome, population=None):
        figure = go.Figure(layout={"xaxis_title": "Weight", "yaxis_title": "Price"})
        for name, chosen in (("Packed", genome == 1), ("Left out", genome == 0)):
            x, y = problem.weights[chosen], problem.prices[chosen]
            figure.add_scatter(x=x, y=y, name=name, mode="markers")
        return Drawing(figure, "Each dot is an item.", {"Items packed": str(genome.sum())})
