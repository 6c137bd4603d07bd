"""The verdict on each of the paper's claims, from the tests of its predictions."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import pandas as pd

from cigar_core.errors import CigarError
from cigar_core.experiment.statistics import Gain, Outcome, paired_gains
from cigar_core.experiment.verdict import Verdict, too_few_repeats
from cigar_core.output.wording import counted
from cigar_core.studies.claims import CLAIMS, claims_of
from cigar_core.studies.design import Study
from cigar_core.studies.gains import gain_columns, sweep_verdict

Ruling: TypeAlias = Literal["holds", "does not hold", "unclear"]

RULE = (
    "A claim holds if every one of its predictions is confirmed, does not hold if any is "
    "contradicted, and is otherwise unclear. Confirmed or contradicted means that the difference, "
    "paired by repeat, passes Wilcoxon's test at 5% (with Holm's correction within the claim) "
    "and that its 95% interval excludes zero."
)
RESULTS: dict[Outcome, str] = {
    "better": "confirmed",
    "worse": "contradicted",
    "unclear": "undecided",
    "too few": "short of repeats",
}
RULINGS: dict[Ruling, str] = {"holds": "held", "does not hold": "failed", "unclear": "unclear"}
OUTCOMES: dict[Ruling, Outcome] = {
    "holds": "better",
    "does not hold": "worse",
    "unclear": "unclear",
}


@dataclass(frozen=True)
class ClaimResult:
    claim: str
    tests: dict[str, Gain]
    """By prediction. A positive difference is what the claim predicts."""

    @property
    def statement(self) -> str:
        return CLAIMS[self.claim].statement

    @property
    def ruling(self) -> Ruling:
        outcomes = {gain.outcome for gain in self.tests.values()}
        if "worse" in outcomes:
            return "does not hold"
        return "holds" if outcomes == {"better"} else "unclear"

    @property
    def tally(self) -> str:
        counts = Counter(gain.outcome for gain in self.tests.values())
        tally = f"Of its {len(self.tests)} predictions: {_listed(counts, RESULTS)}."
        if len(self.tests) == 1:
            tally = f"Its one prediction is {RESULTS[next(iter(counts))]}."
        return " ".join([tally, *too_few_repeats(self.tests.values())])


def judge(study: Study) -> list[ClaimResult]:
    """The result of each claim of a trial. It must be finished: stopping early biases it."""
    if missing := study.missing():
        raise CigarError(f"A claim is judged only when its trial has finished. {missing}")
    return [
        ClaimResult(name, paired_gains(claim.predict(study)))
        for name, claim in claims_of(study.design.trial).items()
    ]


def findings_on(studies: Iterable[Study], claims: Sequence[str]) -> list[ClaimResult]:
    """The results of the named claims in these trials; with no names, of all."""
    findings = (finding for study in studies for finding in judge(study))
    return [finding for finding in findings if finding.claim in claims or not claims]


def findings_table(findings: Iterable[ClaimResult]) -> pd.DataFrame:
    """One row for each prediction."""
    return pd.DataFrame(
        {"claim": finding.claim, "verdict": finding.ruling, "prediction": prediction}
        | gain_columns(gain, "difference")
        for finding in findings
        for prediction, gain in finding.tests.items()
    )


def study_verdict(study: Study) -> Verdict:
    if study.design.kind != "claims":
        return sweep_verdict(study)
    findings = judge(study)
    tests = [gain for finding in findings for gain in finding.tests.values()]
    if all(gain.outcome == "too few" for gain in tests):
        return Verdict("too few", "Too few repeats to tell", (*too_few_repeats(tests),))
    outcomes = {OUTCOMES[finding.ruling] for finding in findings}
    rulings = _listed(Counter(finding.ruling for finding in findings), RULINGS)
    return Verdict(
        outcomes.pop() if len(outcomes) == 1 else "unclear",
        f"Of {counted(len(findings), 'claim')}: {rulings}",
        tuple(f"{f.statement} {f.ruling.capitalize()}." for f in findings),
    )


def _listed(counts: Counter[Any], words: Mapping[Any, str]) -> str:
    return ", ".join(f"{counts[key]} {word}" for key, word in words.items() if counts[key])
