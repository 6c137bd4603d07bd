"""Statistics as tables of text, for the pages, the terminal and the HTML report."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from cigar_core.experiment.result import Experiment
from cigar_core.experiment.statistics import Gain
from cigar_core.exports.tables import statistics
from cigar_core.output.wording import number
from cigar_core.settings.controls import controls
from cigar_core.settings.search import Settings
from cigar_core.studies.comparison import Comparison
from cigar_core.studies.design import Study, axis_values
from cigar_core.studies.gains import sweep_table
from cigar_core.studies.judging import RESULTS, ClaimResult

STATISTICS_NOTE = (
    "Over the later half of the problems, with each repeat as one sample. Brackets hold 95% "
    "intervals. Gain is the paired difference from the baseline, positive when better. p is "
    "Wilcoxon's signed-rank test with Holm's correction; the effect size is the rank-biserial "
    "correlation, from −1 to 1. The target is the baseline's median in that repeat; expected "
    "tries counts all tries spent, failed runs included, for each run that reached it."
)
PAIRED = (
    "Brackets hold 95% intervals over repeats, and positive differences are better. p is "
    "Wilcoxon's signed-rank test with Holm's correction"
)
SWEEP_NOTE = (
    "Results are means over the later half of the problems, in the repeats that finished. Gain is "
    "the paired difference from the baseline; the last columns set it against the same method's "
    f"gain in the first combination. {PAIRED} down each column."
)
COMPARISON_NOTE = (
    "Over the later half of each experiment's problems. Gain is over the experiment's own "
    f"baseline. A result is set against A's only if both met the same problems. {PAIRED}."
)


def readable_statistics(experiment: Experiment) -> pd.DataFrame:
    rows = statistics(experiment).to_dict("records")
    return pd.DataFrame(_statistics_row(experiment, row) for row in rows)


def readable_sweep(study: Study) -> pd.DataFrame:
    design, first = study.design, study.experiments[0]
    varied = [design.control(name) for name in design.varied]
    baseline = f"Result of {first.label(first.baseline)}"
    return pd.DataFrame(
        {c.title: c.shown(getattr(design.cells[row["cell"]], c.name)) for c in varied}
        | {"Method": first.label(row["method"]), "Repeats": str(row["repeats"])}
        | {"Result": _estimate(row, "mean"), baseline: _estimate(row, "baseline_mean")}
        | _test(row, "gain", "Gain", "p")
        | _test(row, "versus_first", "Against the first", "p (first)")
        for row in sweep_table(study).to_dict("records")
    )


def readable_settings(cells: Sequence[Settings], varied: Sequence[str] = ()) -> pd.DataFrame:
    """The settings of one experiment or of a sweep's, the varied ones first."""
    known = controls(type(cells[0]))
    return pd.DataFrame(
        {
            "Setting": known[name].title,
            "Value": "; ".join(map(known[name].shown, axis_values(cells, name))),
            "Key": name,
        }
        for name in dict.fromkeys([*varied, *known])
    )


def readable_comparison(comparison: Comparison) -> pd.DataFrame:
    lettered, first = comparison.lettered, comparison.experiments[0]
    table = pd.DataFrame(
        {
            "Experiment": row["experiment"],
            "Method": lettered[row["experiment"]].label(row["method"]),
            "Mean": with_interval(row["mean"], row["low"], row["high"]),
            **_test(row, "gain", "Gain", "p"),
            "Against A's": first.label(row["a_method"]) if pd.notna(row.get("a_method")) else "",
            **_test(row, "versus_a", "Difference", "p (A)"),
        }
        for row in comparison.table().to_dict("records")
    )
    return table.loc[:, (table != "").any()]


def readable_evidence(finding: ClaimResult) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Prediction": prediction,
            "Result": _result(gain),
            "Difference [95% interval]": with_interval(gain.mean, gain.low, gain.high),
            "p": _p_text(gain.p_holm),
            "For/tied/against": f"{gain.wins}/{gain.ties}/{gain.losses}",
        }
        for prediction, gain in finding.tests.items()
    )


def with_interval(mean: float, low: float, high: float) -> str:
    interval = f" [{number(low)}, {number(high)}]" if np.isfinite(low) else ""
    return "" if pd.isna(mean) else number(mean) + interval


def _statistics_row(experiment: Experiment, row: Any) -> dict[str, str]:
    rival, expected = pd.notna(row["p"]), row["expected_evaluations"]
    return {
        "Method": experiment.label(row["method"]),
        "Mean": with_interval(row["mean"], row["low"], row["high"]),
        "Gain": _estimate(row, "gain") if rival else "",
        "p": _p_text(row["p_holm"]) if rival else "",
        "Effect": f"{row['effect']:.2f}" if rival else "",
        "Wins/ties/losses": f"{row['wins']}/{row['ties']}/{row['losses']}" if rival else "",
        "Reached target": f"{row['success_rate']:.0%}",
        "Expected tries": f"{expected:,.0f}" if np.isfinite(expected) else "never",
    }


def _test(row: Any, name: str, heading: str, p_heading: str) -> dict[str, str]:
    if pd.isna(row.get(name)):
        return {heading: "", p_heading: ""}
    return {heading: _estimate(row, name), p_heading: _p_text(row[f"{name}_p_holm"])}


def _result(gain: Gain) -> str:
    needed = f" ({gain.repeats} of {gain.repeats_needed})" if gain.outcome == "too few" else ""
    return RESULTS[gain.outcome] + needed


def _estimate(row: Any, name: str) -> str:
    return with_interval(row[name], row[f"{name}_low"], row[f"{name}_high"])


def _p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else number(p)
