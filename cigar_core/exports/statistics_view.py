"""The statistics as text, for people: on the page, in the terminal and in the report."""

from typing import Any

import numpy as np
import pandas as pd

from cigar_core.experiment.result import Experiment
from cigar_core.exports.tables import statistics
from cigar_core.output.wording import number
from cigar_core.settings.methods import METHODS

STATISTICS_NOTE = (
    "Over the later half of the problems, with each repeat as one sample. Brackets hold 95% "
    "intervals. Gain is the paired difference from the baseline, positive when better. p is "
    "Wilcoxon's signed-rank test with Holm's correction; the effect size is the rank-biserial "
    "correlation, from −1 to 1. The target is the baseline's median in that repeat; expected "
    "tries counts all tries spent, failed runs included, for each run that reached it."
)


def readable_statistics(experiment: Experiment) -> pd.DataFrame:
    return pd.DataFrame([_row(row) for row in statistics(experiment).to_dict("records")])


def with_interval(mean: float, low: float, high: float) -> str:
    return number(mean) + (f" [{number(low)}, {number(high)}]" if np.isfinite(low) else "")


def p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else number(p)


def _row(row: Any) -> dict[str, str]:
    rival, expected = pd.notna(row["p"]), row["expected_evaluations"]
    return {
        "Method": METHODS[row["method"]].label,
        "Mean": with_interval(row["mean"], row["low"], row["high"]),
        "Gain": with_interval(row["gain"], row["gain_low"], row["gain_high"]) if rival else "",
        "p": p_text(row["p_holm"]) if rival else "",
        "Effect": f"{row['effect']:.2f}" if rival else "",
        "Wins/ties/losses": f"{row['wins']}/{row['ties']}/{row['losses']}" if rival else "",
        "Reached target": f"{row['success_rate']:.0%}",
        "Expected tries": f"{expected:,.0f}" if np.isfinite(expected) else "never",
    }
