"""Runs and their cases as named arrays: their form in the store and in exported files."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cigar_core.engine import Run
from cigar_core.engine.run import NO_SHAPE
from cigar_core.numerics.problem import Table

Arrays: TypeAlias = Mapping[str, NDArray[Any]]

SCORE = np.dtype(
    [
        ("best", "<f8"),
        ("evaluations", "<i4"),
        ("evaluations_to_best", "<i4"),
        ("generation_of_best", "<i4"),
        ("unusable", "<i4"),
        ("family", "<i4"),
        ("trace", "<i4"),
        ("cases", "<i4"),
        ("injections", "<i4"),
    ]
)
"""One row for each run. The last three count its rows in the tables of those names."""


def score_arrays(runs: list[Run], families: list[int]) -> Arrays:
    rows = [
        (
            run.best, run.evaluations, run.evaluations_to_best, run.generation_of_best,
            run.unusable, family, len(run.trace), len(run.cases), len(run.injections),
        )
        for run, family in zip(runs, families, strict=True)
    ]  # fmt: skip
    return {"scores": np.array(rows, SCORE), "trace": _join([run.trace for run in runs])}


def detail_arrays(runs: list[Run]) -> Arrays:
    arrays = {
        "cases": _join([run.cases for run in runs]),
        "injections": _join([run.injections for run in runs]),
        "genomes": np.concatenate([run.genomes for run in runs]),
    }
    if any(sizes := [len(run.shape) for run in runs]):
        arrays["shapes"] = np.concatenate([run.shape for run in runs])
        arrays["shape_sizes"] = np.array(sizes, np.int64)
    return arrays


def restore_runs(arrays: Arrays) -> list[Run]:
    scores = arrays["scores"]

    def split(name: str, counts: str) -> list[Table]:
        return np.split(arrays[name], np.cumsum(scores[counts])[:-1])

    sizes = arrays.get("shape_sizes", np.zeros(len(scores), np.int64))
    columns = (
        scores["evaluations"].tolist(),
        scores["unusable"].tolist(),
        split("trace", "trace"),
        split("cases", "cases"),
        split("genomes", "cases"),
        split("injections", "injections"),
        np.split(arrays.get("shapes", NO_SHAPE), np.cumsum(sizes)[:-1]),
    )
    return [Run(*row) for row in zip(*columns, strict=True)]


def _join(tables: list[Table]) -> Table:
    # np.concatenate works out a common dtype for every pair, which takes longer than a small run.
    return np.frombuffer(b"".join(table.tobytes() for table in tables), tables[0].dtype)
