"""What a sweep found: in each cell, each method's gain over the baseline."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from cigar_core.experiment.result import Experiment
from cigar_core.experiment.statistics import Gain, by_repeat, paired_gains
from cigar_core.experiment.verdict import Verdict, number
from cigar_core.methods import METHODS
from cigar_core.problem import Floats
from cigar_core.studies.design import Study


def quality(experiment: Experiment, method: str) -> Floats:
    """As `by_repeat`, signed so that more is better."""
    return experiment.sign * by_repeat(experiment, method)


def advantage(experiment: Experiment, method: str) -> Floats:
    return quality(experiment, method) - quality(experiment, experiment.baseline)


def gain_columns(gain: Gain, name: str = "gain") -> dict[str, Any]:
    """A table's columns for one paired test."""
    values = asdict(gain) | {"outcome": gain.outcome}
    kept = ("low", "high", "p_holm", "wins", "ties", "losses", "outcome")
    return {name: gain.mean} | {f"{name}_{key}": values[key] for key in kept}


def sweep_table(study: Study) -> pd.DataFrame:
    """One row for each cell and method. `versus_first` is how far a gain exceeds the first cell's.

    Holm's correction is over all the gains, and separately over all the differences between them.
    """
    rows: dict[str, dict[str, Any]] = {}
    gains, shifts = {}, {}
    firsts = {m: advantage(study.experiments[0], m) for m in study.experiments[0].rivals}
    for cell, experiment in enumerate(study.experiments):
        point = {name: getattr(experiment.settings, name) for name in study.design.varied}
        for method in experiment.rivals:
            key = f"{cell} {method}"
            rows[key] = {"cell": cell, **point, "method": method}
            gains[key] = advantage(experiment, method)
            if cell:
                shifts[key] = gains[key] - firsts[method]
    for name, differences in (("gain", gains), ("versus_first", shifts)):
        for key, gain in paired_gains(differences).items():
            rows[key] |= gain_columns(gain, name)
    return pd.DataFrame(list(rows.values()))


def sweep_verdict(study: Study) -> Verdict:
    table = sweep_table(study).dropna(subset="gain")
    if table.empty:
        return Verdict("too few", "No verdict yet", ("No repeat has finished.",))
    counts = table["gain_outcome"].value_counts()
    top = table.sort_values("gain", ascending=False, kind="stable").iloc[0]
    baseline = METHODS[study.experiments[0].baseline].label
    sentences = [
        f"{METHODS[top['method']].label} fared best against {baseline}, with a gain of "
        f"{number(top['gain'])}, at {study.design.describe(study.design.cells[top['cell']])}."
    ]
    if len(study.experiments) > 1 and not table["gain"].groupby(table["method"]).diff().any():
        sentences = ["Every value gave exactly the same gain: these methods may not use it."]
    if counts.get("too few"):
        sentences.append("Testing this many combinations at once takes more finished repeats.")
        return Verdict("too few", "Too few repeats to tell", tuple(sentences))
    better, worse = counts.get("better", 0), counts.get("worse", 0)
    headline = f"Clearly better in {better} of {len(table)} comparisons, clearly worse in {worse}"
    if not (better or worse):
        return Verdict("unclear", "No clear difference anywhere", tuple(sentences))
    if better and worse:
        return Verdict("unclear", headline, tuple(sentences))
    return Verdict("better" if better else "worse", headline, tuple(sentences))
