"""What became of injected cases, and which problems' cases helped which."""

import numpy as np
import pandas as pd

from cigar_core.engine import NO_CASE
from cigar_core.experiment.unit import Unit
from cigar_core.numerics.problem import Floats


def injection_table(unit: Unit, start: int, end: int | None = None) -> pd.DataFrame:
    """One row for each newcomer in a span of problems. Its source is -1 if it has none."""
    runs = unit.runs[start:end]
    table = pd.DataFrame(np.concatenate([run.injections for run in runs]))
    counts = [len(run.injections) for run in runs]
    table.insert(0, "problem", np.repeat(start + np.arange(len(runs)), counts))
    cases = table["case"].to_numpy(np.int64)
    stored = case_table(unit)["value"].to_numpy()
    table.insert(2, "source_problem", unit.case_base.sources(cases))
    table.insert(3, "source_value", np.where(cases == NO_CASE, np.nan, stored[cases]))
    return table.assign(ancestor=table["share"] > 0)


def case_table(unit: Unit) -> pd.DataFrame:
    """One row for each case, with how often it was injected and was an ancestor of a result."""
    base = unit.case_base
    table = pd.DataFrame(np.concatenate([run.cases for run in base.runs]))
    cases = np.arange(len(base))
    table.insert(0, "case", cases)
    table.insert(1, "problem", base.sources(cases))
    injections = np.concatenate([run.injections for run in base.runs])
    injections = injections[injections["case"] != NO_CASE]
    return table.assign(
        final=np.isin(cases, base.finals),
        injected=np.bincount(injections["case"], minlength=len(base)),
        ancestor=np.bincount(injections["case"][injections["share"] > 0], minlength=len(base)),
    )


def help_matrix(unit: Unit, groups: int, gains: Floats | None = None) -> Floats:
    """Source by target problem: the share of the target's result that descends from the source.

    With `gains`, each share is multiplied by its target's.
    With more problems than `groups`, neighbours are pooled: sources add up, targets average.
    """
    size = min(groups, len(unit))
    group_of = np.arange(len(unit)) * size // len(unit)
    matrix = np.zeros((size, size))
    for target, run in enumerate(unit.runs):
        remembered = run.injections[run.injections["case"] != NO_CASE]
        sources = unit.case_base.sources(remembered["case"])
        np.add.at(
            matrix[:, group_of[target]],
            group_of[sources],
            remembered["share"] * (1 if gains is None else gains[target]),
        )
    return matrix / np.bincount(group_of)
