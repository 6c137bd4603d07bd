"""The tables of studies as text, for people: on the page and in the terminal."""

from typing import Any

import pandas as pd

from cigar_core.exports.statistics_view import with_interval
from cigar_core.methods import METHODS
from cigar_core.studies.comparison import Comparison
from cigar_core.studies.design import Study
from cigar_core.studies.gains import sweep_table
from cigar_core.studies.judging import RESULTS, Finding

PAIRED = (
    "Brackets hold 95% intervals over repeats, and positive differences are better. p is "
    "Wilcoxon's signed-rank test with Holm's correction"
)
SWEEP_NOTE = (
    "Gain is the paired difference from the baseline on the later half of the problems; the last "
    f"columns set it against the same method's gain in the first combination. {PAIRED} down each "
    "column."
)
COMPARISON_NOTE = (
    "Over the later half of each experiment's problems. Gain is over the experiment's own "
    f"baseline. A result is set against A's only if both met the same problems. {PAIRED}."
)


def readable_sweep(study: Study) -> pd.DataFrame:
    design = study.design
    controls = [design.control(name) for name in design.varied]
    return pd.DataFrame(
        {c.title: c.shown(getattr(design.cells[row["cell"]], c.name)) for c in controls}
        | {"Method": METHODS[row["method"]].label}
        | _test(row, "gain", "Gain", "p")
        | _test(row, "versus_first", "Against the first", "p (first)")
        for row in sweep_table(study).to_dict("records")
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
            "Result": RESULTS[gain.outcome],
            "Difference [95% interval]": _interval(gain.mean, gain.low, gain.high),
            "p": f"{gain.p_holm:.2g}",
            "For/tied/against": f"{gain.wins}/{gain.ties}/{gain.losses}",
        }
        for prediction, gain in finding.tests.items()
    )


def _test(row: Any, name: str, heading: str, p_heading: str) -> dict[str, str]:
    if pd.isna(row.get(name)):
        return {heading: "", p_heading: ""}
    shown = _interval(row[name], row[f"{name}_low"], row[f"{name}_high"])
    return {heading: shown, p_heading: f"{row[f'{name}_p_holm']:.2g}"}


def _interval(mean: float, low: float, high: float) -> str:
    return "" if pd.isna(mean) else with_interval(mean, low, high)
