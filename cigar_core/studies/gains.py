"""The table and the verdict of a sweep: each method's results and its gain in each cell."""

from typing import Any

import pandas as pd

from cigar_core.experiment.result import Experiment
from cigar_core.experiment.statistics import (
    Gain,
    by_repeat,
    late_means,
    mean_interval,
    paired_gains,
)
from cigar_core.experiment.verdict import Verdict, only_luck, search_and_memory, too_few_repeats
from cigar_core.numerics.problem import Floats
from cigar_core.output.wording import counted, number
from cigar_core.settings.controls import controls
from cigar_core.settings.search import Settings
from cigar_core.studies.design import Study

STREAM_SETTINGS = ("domain", "seed", "problems", "stream", "start_at_base")


def quality(experiment: Experiment, method: str) -> Floats:
    """As `by_repeat`, signed so that more is better."""
    return experiment.sign * by_repeat(experiment, method)


def advantage(experiment: Experiment, method: str) -> Floats:
    """Each repeat's gain over the baseline."""
    return quality(experiment, method) - quality(experiment, experiment.baseline)


def same_problems(one: Experiment, other: Experiment) -> bool:
    if one.settings.recorded:
        spans = {(e.settings.domain, e.first, e.last) for e in (one, other)}
        return len(spans) == 1
    own = [
        name
        for name, control in controls(type(one.settings)).items()
        if name not in Settings.model_fields and control.level in ("basic", "problem")
    ]
    # The settings of a domain that is not loaded are unknown, and so are its problems.
    comparable = one is other or (one.domain is not None and one.first == other.first)
    return comparable and all(
        getattr(one.settings, name) == getattr(other.settings, name, None)
        for name in (*STREAM_SETTINGS, *own)
    )


def mean_columns(experiment: Experiment, method: str, name: str = "") -> dict[str, float]:
    """A table's columns for a method's mean and its interval; by default mean, low and high."""
    mean, margin = map(float, mean_interval(late_means(experiment, method)))
    low, high = (f"{name}_low", f"{name}_high") if name else ("low", "high")
    return {name or "mean": mean, low: mean - margin, high: mean + margin}


def gain_columns(gain: Gain, name: str = "gain") -> dict[str, Any]:
    """A table's columns for one paired test."""
    kept = ("low", "high", "p_holm", "wins", "ties", "losses", "outcome")
    return {name: gain.mean} | {f"{name}_{key}": getattr(gain, key) for key in kept}


def sweep_table(study: Study) -> pd.DataFrame:
    """One row for each cell and rival. `versus_first` is how far a gain exceeds the first cell's.

    Holm's correction is over all the gains, and separately over all the differences between them.
    """
    gains, over_first = _gains(study), _gains_over_first_cell(study)
    rows = []
    for cell, experiment in enumerate(study.experiments):
        point = {name: getattr(experiment.settings, name) for name in study.design.varied}
        for method in experiment.rivals:
            key = f"{cell} {method}"
            rows.append(
                {"cell": cell, **point, "method": method, "repeats": len(experiment.whole_repeats)}
                | mean_columns(experiment, method, "mean")
                | mean_columns(experiment, experiment.baseline, "baseline_mean")
                | gain_columns(gains[key])
                | (gain_columns(over_first[key], "versus_first") if cell else {})
            )
    return pd.DataFrame(rows)


def sweep_verdict(study: Study) -> Verdict:
    """The verdict. It names a best value only if every cell finished, with enough repeats."""
    if not any(experiment.whole_repeats for experiment in study.experiments):
        return Verdict("too few", "No verdict yet", ("No repeat has finished.",))
    too_few = too_few_repeats(_gains(study).values())
    if missing := study.missing():
        return Verdict("too few", "Unfinished, so no verdict yet", (missing, *too_few))
    table = sweep_table(study)
    unused = []
    if len(study.experiments) > 1 and table.groupby("method")["gain"].nunique().eq(1).all():
        unused = ["Every value gave exactly the same gain: these methods may not use it."]
    if too_few:
        return Verdict("too few", "Too few repeats to tell", (*too_few, *unused))
    sentences = (*(unused or _largest_gain(study, table)), *_best_result(study, table))
    sentences += tuple(only_luck(study.experiments[0]))
    better, worse = (int(table["gain_outcome"].eq(kind).sum()) for kind in ("better", "worse"))
    if not (better or worse):
        return Verdict("unclear", "No clear difference anywhere", sentences)
    comparisons = counted(len(table), "comparison")
    headline = f"Clearly better in {better} of {comparisons}, clearly worse in {worse}"
    if better and worse:
        return Verdict("unclear", headline, sentences)
    return Verdict("better" if better else "worse", headline, sentences)


def _gains(study: Study) -> dict[str, Gain]:
    cells = enumerate(study.experiments)
    return paired_gains({f"{n} {m}": advantage(cell, m) for n, cell in cells for m in cell.rivals})


def _gains_over_first_cell(study: Study) -> dict[str, Gain]:
    first, *others = study.experiments
    return paired_gains(
        {
            f"{n} {method}": advantage(cell, method) - advantage(first, method)
            for n, cell in enumerate(others, 1)
            for method in cell.rivals
        }
    )


def _largest_gain(study: Study, table: pd.DataFrame) -> list[str]:
    top = table.iloc[int(table["gain"].argmax())]
    cell = study.experiments[top["cell"]]
    label, baseline = cell.label(top["method"]), cell.label(cell.baseline)
    size = number(abs(top["gain"]))
    return [
        f"The {'largest gain' if top['gain'] >= 0 else 'smallest loss'}, {size}, was at "
        f"“{study.design.describe(cell.settings)}”, where {label} averaged {number(top['mean'])} "
        f"and {baseline} {number(top['baseline_mean'])}.",
        *search_and_memory(cell, top["method"]),
        "Picking the top of several flatters it, so confirm it with another seed.",
    ]


def _best_result(study: Study, table: pd.DataFrame) -> list[str]:
    first = study.experiments[0]
    scale = f"{first.objective}, {'higher' if first.maximise else 'lower'} is better"
    if not all(same_problems(first, cell) for cell in study.experiments):
        return [f"The problems differ between the values, so no result ({scale}) is the best."]
    results = [
        (row[column], method, study.design.cells[row["cell"]])
        for row in table.to_dict("records")
        for column, method in (("baseline_mean", first.baseline), ("mean", row["method"]))
    ]
    mean, method, cell = max(results, key=lambda result: first.sign * result[0])
    sentences = [
        f"The best result ({scale}) was {number(mean)}, by {first.label(method)} at "
        f"“{study.design.describe(cell)}”."
    ]
    if (fewest := min(other.budget for other in study.design.cells)) < cell.budget:
        sentences.append(
            f"That took {cell.budget:,} tries for each problem; other values had as few as "
            f"{fewest:,}."
        )
    return sentences
