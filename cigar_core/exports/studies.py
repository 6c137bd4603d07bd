"""The tables of studies as text, for people: on the page and in the terminal."""

from typing import Any

import pandas as pd

from cigar_core.experiment.statistics import Gain
from cigar_core.exports.statistics_view import p_text, with_interval
from cigar_core.settings.controls import controls
from cigar_core.settings.methods import METHODS
from cigar_core.studies.comparison import Comparison
from cigar_core.studies.design import Design, Study
from cigar_core.studies.gains import sweep_table
from cigar_core.studies.judging import RESULTS, Finding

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


def readable_sweep(study: Study) -> pd.DataFrame:
    design = study.design
    varied = [design.control(name) for name in design.varied]
    baseline = f"Result of {METHODS[study.experiments[0].baseline].label}"
    return pd.DataFrame(
        {c.title: c.shown(getattr(design.cells[row["cell"]], c.name)) for c in varied}
        | {"Method": METHODS[row["method"]].label, "Repeats": str(row["repeats"])}
        | {"Result": _estimate(row, "mean"), baseline: _estimate(row, "baseline_mean")}
        | _test(row, "gain", "Gain", "p")
        | _test(row, "versus_first", "Against the first", "p (first)")
        for row in sweep_table(study).to_dict("records")
    )


def readable_settings(design: Design) -> pd.DataFrame:
    """Of a sweep or a seeding experiment, with the varied ones first."""
    known = controls(type(design.cells[0]))
    return pd.DataFrame(
        {
            "Setting": known[name].title,
            "Value": "; ".join(map(known[name].shown, design.values(name))),
            "Key": name,
        }
        for name in dict.fromkeys([*design.varied, *known])
    )


def readable_comparison(comparison: Comparison) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "Experiment": row["experiment"],
            "Method": METHODS[row["method"]].label,
            "Mean": _interval(row["mean"], row["low"], row["high"]),
            **_test(row, "gain", "Gain", "p"),
            "Against A's": METHODS[row["a_method"]].label if row.get("a_method") in METHODS else "",
            **_test(row, "versus_a", "Difference", "p (A)"),
        }
        for row in comparison.table().to_dict("records")
    )
    return table.loc[:, (table != "").any()]


def readable_evidence(finding: Finding) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Prediction": prediction,
            "Result": _result(gain),
            "Difference [95% interval]": _interval(gain.mean, gain.low, gain.high),
            "p": p_text(gain.p_holm),
            "For/tied/against": f"{gain.wins}/{gain.ties}/{gain.losses}",
        }
        for prediction, gain in finding.tests.items()
    )


def _test(row: Any, name: str, heading: str, p_heading: str) -> dict[str, str]:
    if pd.isna(row.get(name)):
        return {heading: "", p_heading: ""}
    return {heading: _estimate(row, name), p_heading: p_text(row[f"{name}_p_holm"])}


def _result(gain: Gain) -> str:
    needed = f" ({gain.repeats} of {gain.repeats_needed})" if gain.outcome == "too few" else ""
    return RESULTS[gain.outcome] + needed


def _estimate(row: Any, name: str) -> str:
    return _interval(row[name], row[f"{name}_low"], row[f"{name}_high"])


def _interval(mean: float, low: float, high: float) -> str:
    return "" if pd.isna(mean) else with_interval(mean, low, high)
