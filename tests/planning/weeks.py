"""Small made-up problems, and later weeks of them."""

import numpy as np
import pandas as pd

from cigar_core.domains.kinds import kind_of, kinds, read_problem
from cigar_core.planning import solving
from cigar_core.planning.solving import Limits


def shop_table(seed, jobs=10, machines=6, flow=False):
    """Names are mere numbers, so that any two such shops share them."""
    rng = np.random.default_rng(seed)
    routes = np.tile(np.arange(machines), (jobs, 1))
    routes = routes if flow else rng.permuted(routes, axis=1)
    durations = rng.integers(1, 100, routes.size)
    columns = {"job": np.arange(jobs).repeat(machines), "machine": routes.ravel()}
    return pd.DataFrame(columns | {"duration": durations})


def stops_table(seed, stops=60):
    x, y = np.random.default_rng(seed).uniform(0, 100, (2, stops)).round(2)
    return pd.DataFrame({"name": np.arange(stops), "x": x, "y": y})


def matrix_table(stops):
    x, y = stops["x"].to_numpy(), stops["y"].to_numpy()
    names = [f"Stop {name}" for name in stops["name"]]
    return pd.DataFrame(np.hypot(x[:, None] - x, y[:, None] - y).round(4), names, names)


def next_week(table, seed):
    """A tenth of the jobs or stops give way to new ones, and one more is added."""
    key = table.columns[0]
    names = table[key].unique()
    gone = np.random.default_rng(seed).choice(names, len(names) // 10, replace=False)
    if key == "job":
        new = shop_table(seed + 1000, len(gone) + 1, table["machine"].nunique())
    else:
        new = stops_table(seed + 1000, len(gone) + 1)
    new[key] += names.max() + 1
    return pd.concat([table[~table[key].isin(gone)], new], ignore_index=True)


def problem(table):
    return read_problem(table).problem


def templates():
    return {key: file for kind in kinds().values() for key, file in kind.templates().items()}


def examples():
    return {key: weeks for kind in kinds().values() for key, weeks in kind.examples().items()}


def solve(problem, *arguments, **options):
    return solving.solve(kind_of(problem), problem, *arguments, **options)


def changes_since(earlier, plan):
    return kind_of(plan.problem).changes_since(earlier, plan)


def plan(table, moves=1):
    return solve(problem(table), Limits(evaluations=moves, threads=1)).plan
