"""An answer in its problem's own terms: findings, a picture and a table of its parts."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import mode

import numpy as np
import pandas as pd

from cigar_core.domains.parts import (
    SEVERAL_PROBLEMS,
    THIS_SEARCH,
    AnswerParts,
    PartEvidence,
    origin_label,
)
from cigar_core.explain.gene_findings import Finding
from cigar_core.output.chart import Chart
from cigar_core.output.wording import counted, listed, number

MOST_NAMED = 3


@dataclass(frozen=True, eq=False)
class SolutionReport:
    parts: AnswerParts
    evidence: PartEvidence

    @property
    def findings(self) -> list[Finding]:
        remarks = [Finding("solution", *remark) for remark in self.parts.remarks()]
        return [*remarks, self._shared(), *self._origin()]

    def chart(self) -> Chart:
        title = f"Why this {self.parts.solution} works"
        return Chart(title, self.parts.caption, self.parts.figure(self.evidence))

    def table(self) -> pd.DataFrame:
        """One row for each notable part, the clearest first."""
        evidence, rows = self.evidence, self.evidence.notable
        origins = evidence.origin[rows]
        return pd.DataFrame(
            {
                "part": [self.parts.names[row] for row in rows],
                "shared": evidence.shared[rows],
                "among_good": evidence.among_good[rows],
                "among_random": evidence.among_random[rows],
                "origin": list(map(origin_label, origins)),
                "source_problem": pd.Series(origins, dtype="Int64").mask(origins < 0),
            }
        )

    def _shared(self) -> Finding:
        parts, evidence = self.parts, self.evidence
        searches, solutions = len(evidence.good_values), f"{parts.solution}s"
        method = (
            f"The good {solutions} come from {searches} separate searches without memory. They "
            f"score {number(evidence.good_values.mean())} on average, and random ones "
            f"{number(evidence.random_values.mean())}."
        )
        if not evidence.shared.any():
            return Finding(
                "shared",
                f"None of its {parts.noun}s sets good {solutions} apart",
                f"None is both in most good {solutions} and clearly rarer in random ones. {method}",
            )
        clearest = "; ".join(
            f"{parts.names[part]} (in {evidence.among_good[part]:.0%} of good {solutions} and "
            f"{evidence.among_random[part]:.0%} of random ones)"
            if place == 0
            else f"{parts.names[part]} ({evidence.among_good[part]:.0%} and "
            f"{evidence.among_random[part]:.0%})"
            for place, part in enumerate(evidence.notable[:MOST_NAMED])
        )
        headline = f"Good {solutions} share {evidence.shared.sum():,} of its {parts.noun}s"
        return Finding("shared", headline, f"The clearest: {clearest}. {method}")

    def _origin(self) -> Iterator[Finding]:
        evidence = self.evidence
        origins = evidence.origin[evidence.notable]
        if not (len(evidence.recalled) and len(origins)):
            return
        kind = "shared" if evidence.shared.any() else "uncommon"
        these = f"its {counted(len(origins), f'{kind} {self.parts.noun}')}"
        method = "Each was followed back through the parents that had it."
        if not (inherited := np.count_nonzero(origins != THIS_SEARCH)):
            reason = f"{method} None leads mainly to a remembered {self.parts.solution}."
            yield Finding("origin", f"None of {these} came from memory", reason)
            return
        counts = Counter(origins[origins >= 0].tolist()).most_common()
        sources = [
            f"{count:,} from problem {problem + 1}" for problem, count in counts[:MOST_NAMED]
        ]
        if others := sum(count for _, count in counts[MOST_NAMED:]):
            sources.append(f"{others:,} from other problems")
        if mixed := evidence.largest_source[evidence.notable][origins == SEVERAL_PROBLEMS].tolist():
            chief = mode(mixed) + 1
            sources.append(f"{len(mixed):,} from several problems at once, led by problem {chief}")
        own = len(origins) - inherited
        rest = f" This search found the other {own:,} itself." if own else ""
        yield Finding(
            "origin",
            f"{f'{inherited:,} of {these}' if own else these.capitalize()} came from memory",
            f"It inherited {listed(sources)}.{rest} {method}",
        )
