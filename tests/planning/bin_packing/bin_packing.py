"""A whole kind of plan: items are packed into as few bins of size 100 as possible.

With this folder on the path, the entry point in `bin_packing-1.dist-info` registers it.
"""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cigar_core.encodings import Permutation
from cigar_core.output import theme
from cigar_core.output.chart import Chart
from cigar_core.output.wording import counted
from cigar_core.planning.changes import Changes, new_and_gone
from cigar_core.planning.examples import csv_file
from cigar_core.planning.fields import Amounts, Names, distinct, require
from cigar_core.planning.kind import Kind
from cigar_core.planning.likeness import named_items
from cigar_core.planning.plan import InvalidPlanError, PlanOf, check_objective
from cigar_core.planning.planner import Planner, Strategy
from cigar_core.planning.problem import UserProblem, name_key
from cigar_core.tables.layouts import Formats, Layout
from cigar_core.tables.values import real, thousands_marks
from cigar_core.tables.words import Role

CAPACITY = 100


@dataclass(frozen=True, eq=False)
class Items(UserProblem):
    names: Names
    weights: Amounts

    kind = "bins"
    name_fields = ("names",)

    @property
    def size(self):
        return counted(len(self.names), "item")

    def __str__(self):
        return f"A load of {self.size}"

    def validate(self):
        require(len(self.names) == len(self.weights), "each item needs one weight")
        require(distinct(self.names), "two items have one name")
        require(self.weights.max() <= CAPACITY, "an item fits in no bin")

    def sketch_items(self):
        items = named_items([(name_key(name),) for name in self.names])
        items["amount"] = self.weights
        return items


def read_items(table):
    names, marks = table["item"], thousands_marks(table, table["weight"])
    weights = table.parsed(table["weight"], "weight", lambda cell: real(cell, marks, 0))
    table.refuse((names == "") | pd.Series(names).duplicated(), "it needs its own name")
    table.refuse(weights > CAPACITY, "the item fits in no bin")
    return Items(tuple(names), weights)


class Packing(PlanOf[Items]):
    """The decisions are each item's bin."""

    rule = "first fit"
    measure = "Bins"

    @property
    def objective(self):
        return float(len(set(self.decisions.tolist())))

    def check(self, claimed):
        if len(self.decisions) != len(self.problem.names):
            raise InvalidPlanError("The plan does not give each item a bin.")
        loads = Counter()
        for number, weight in zip(self.decisions.tolist(), self.problem.weights, strict=True):
            loads[number] += weight
        if max(loads.values()) > CAPACITY + 1e-9:
            raise InvalidPlanError("A bin is too full.")
        check_objective("number of bins", len(loads), claimed)

    def table(self):
        items = self.problem
        return pd.DataFrame({"item": items.names, "weight": items.weights, "bin": self.decisions})


class FirstFit(Planner):
    """A genome is an order of the items, and each goes into the first bin with room."""

    moves_per_second = 1000

    def __init__(self, items, threads):
        self.items, self.encoding = items, Permutation(len(items.names))
        self.lower_bound = math.ceil(items.weights.sum() / CAPACITY)

    def decode(self, genome):
        loads, bins = np.zeros(len(genome)), np.zeros(len(genome), np.int64)
        for item in genome:
            bins[item] = np.argmax(loads + self.items.weights[item] <= CAPACITY)
            loads[bins[item]] += self.items.weights[item]
        return bins + 1

    def evaluate(self, genomes):
        return np.array([self.decode(genome).max() for genome in genomes], np.float64)

    def by_rule(self):
        return np.arange(self.encoding.length, dtype=np.int16)

    def encode(self, plan):
        return np.argsort(plan.decisions, kind="stable")

    def carry_over(self, earlier, plan):
        places = {earlier.names[item]: place for place, item in enumerate(plan)}
        order = np.argsort([places.get(name, math.inf) for name in self.items.names], kind="stable")
        return order.astype(np.int16)

    def strategy(self, moves, remembered):
        return Strategy(population=6, effort=200)

    def improve(self, genome, effort, rng, halt, spent=0):
        """Swap two items whenever that leaves fewer bins, or fuller ones."""
        for pair in rng.integers(len(genome), size=(effort, 2)):
            trial = genome.copy()
            trial[pair] = genome[pair[::-1]]
            genome[:] = min(trial, genome, key=self._cost)

    def _cost(self, genome):
        bins = self.decode(genome)
        return bins.max(), -(np.bincount(bins, self.items.weights) ** 2).sum()


def chart(plan):
    figure = theme.blank_figure("Bin", "Weight in the bin").update_layout(barmode="stack")
    names = [theme.plain(name) for name in plan.problem.names]
    figure.add_bar(x=plan.decisions, y=plan.problem.weights, text=names)
    return Chart("Bins", "Each column is a bin.", figure)


def changes(earlier, plan):
    return Changes(*new_and_gone(earlier.problem.names, plan.problem.names, "item", ""))


ROLES = {"item": Role("labels", "item, parcel"), "weight": Role("numbers", "weight, kg")}
TEMPLATE = csv_file("Items to pack", "items-template", "item,weight", [("Books", 60), ("Lamp", 30)])

BIN_PACKING = Kind(
    subject="items to pack",
    about="A load has one row for each item, with its weight.",
    problem=Items,
    plan=Packing,
    formats=Formats(
        "a load needs item and weight",
        {"items": Layout("Items to pack", "a table of items", ROLES, read_items)},
    ),
    planner=FirstFit,
    chart=chart,
    changes=changes,
    templates=lambda: {"items": TEMPLATE},
)
