"""How soon each method reaches a target that all of them share.

Time to a run's own best rewards a run that stalls early. The target here is, for each problem
and repeat, the mean of the compared methods' results, which favours none of them.
"""

from dataclasses import dataclass

import numpy as np

from cigar_core.experiment.result import Experiment
from cigar_core.problem import Floats


@dataclass(frozen=True, eq=False)
class TimeToTarget:
    hits: Floats
    """Evaluations to the target, whole repeats by later problems; infinite where it was missed."""
    budget: int

    @property
    def success_rate(self) -> float:
        return float(np.isfinite(self.hits).mean())

    @property
    def spent(self) -> Floats:
        return np.minimum(self.hits, self.budget)

    @property
    def expected_evaluations(self) -> float:
        """All evaluations spent, failures included, for each success."""
        successes = np.isfinite(self.hits).sum()
        return float(self.spent.sum() / successes) if successes else np.inf

    def ecdf(self, evaluations: Floats) -> Floats:
        """For each repeat, the share of its runs that had reached the target by then."""
        counts = [np.searchsorted(np.sort(row), evaluations, side="right") for row in self.hits]
        return np.array(counts) / np.float64(self.hits.shape[1])


def times_to_target(experiment: Experiment) -> dict[str, TimeToTarget]:
    """Empty until one repeat is whole."""
    repeats, sign = experiment.whole_repeats, experiment.sign
    if not repeats:
        return {}
    results = np.array([sign * experiment.grid(method) for method in experiment.methods])
    # The mean of equal numbers can round to just above them.
    targets = np.minimum(results.mean(axis=0), results.max(axis=0))
    return {
        method: TimeToTarget(
            np.array([_hits(experiment, method, r, targets[r])[experiment.late] for r in repeats]),
            experiment.settings.budget,
        )
        for method in experiment.methods
    }


def _hits(experiment: Experiment, method: str, repeat: int, targets: Floats) -> Floats:
    arrays = experiment.scores[method, repeat]
    lengths = arrays["scores"]["trace"]
    trace, lengths = (
        arrays["trace"][lengths[: experiment.first].sum() :],
        lengths[experiment.first :],
    )
    reached = experiment.sign * trace["value"] >= np.repeat(targets, lengths)
    when = np.where(reached, trace["evaluations"], np.inf)
    return np.minimum.reduceat(when, np.cumsum(lengths) - lengths)
