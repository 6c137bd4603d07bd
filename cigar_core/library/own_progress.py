"""The numbers that describe a memory of `optimise`, problem by problem."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from cigar_core.library.own_problems import OwnProblem, SearchInfo, evaluations_by_id
from cigar_core.numerics.problem import Table


class Progress(NamedTuple):
    """A memory's problems as tables, each with a row for each problem under its number."""

    problems: pd.DataFrame
    """began, ended, value, evaluations, helped_by, and whether it was noisy."""
    answers: pd.DataFrame
    """A column for each parameter that any problem had."""
    abouts: dict[int, SearchInfo]
    traces: dict[int, Table]
    stored: dict[str, int]
    """The number of evaluations of each problem, by its id."""

    def effort(self, share: float) -> tuple[pd.DataFrame, float]:
        """`problems` with each one's `evaluations_to_close` as to_close, and the margin used."""
        margin = close_margin(next(iter(self.traces.values())), share)
        counts = [evaluations_to_close(trace, margin) for trace in self.traces.values()]
        return self.problems.assign(to_close=counts), margin


def progress(problems: Sequence[OwnProblem]) -> Progress:
    rows = [
        (
            about.began, about.ended, about.value, run.evaluations, about.helped_by,
            about.value != run.trace["value"][-1],
        )
        for _, about, run, _ in problems
    ]  # fmt: skip
    abouts = {problem.number: problem.about for problem in problems}
    columns = ["began", "ended", "value", "evaluations", "helped_by", "noisy"]
    table = pd.DataFrame(rows, pd.Index(list(abouts), name="problem"), columns)
    traces = {problem.number: problem.run.trace for problem in problems}
    return Progress(table, answer_table(abouts), abouts, traces, evaluations_by_id(problems))


def close_margin(first_trace: Table, share: float) -> float:
    """A share of what the first search gained over its first usable value.

    One margin serves all problems. A share of each one's own gain would ask more of a search the
    better it began, and a common value to reach would mistake a shift of level for learning.
    """
    values = first_trace["value"][np.isfinite(first_trace["value"])].tolist() or [0.0]
    return float(abs(share * values[-1] - share * values[0]))


def evaluations_to_close(trace: Table, margin: float) -> int:
    """The first evaluation whose value is within `margin` of the search's best."""
    steps = trace.tolist()
    best = steps[-1][1]
    return next(
        int(n) for n, value in steps if math.isclose(value, best, rel_tol=0, abs_tol=margin)
    )


def answer_table(abouts: dict[int, SearchInfo]) -> pd.DataFrame:
    by_space = defaultdict(list)
    for number, about in abouts.items():
        by_space[about.space].append(number)
    tables = [
        space.table(np.array([abouts[number].answer for number in numbers])).set_axis(numbers)
        for space, numbers in by_space.items()
    ]
    return pd.concat(tables).sort_index() if tables else pd.DataFrame()
