"""How soon each method reaches a target that all of them share.

Time to a run's own best rewards a run that stalls early. The target here is a typical result of
the baseline: its median over the later problems of that repeat.
"""

from dataclasses import dataclass

import numpy as np

from cigar_core.experiment.result import Experiment
from cigar_core.numerics.problem import Floats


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
    repeats = experiment.whole_repeats
    if not repeats:
        return {}
    results = experiment.sign * experiment.grid(experiment.baseline)[:, experiment.late]
    # One of the results themselves, so that at least half of them reach it.
    targets = {repeat: np.sort(results[repeat])[(results.shape[1] - 1) // 2] for repeat in repeats}
    return {
        method: TimeToTarget(
            np.array([_hits(experiment, method, *entry) for entry in targets.items()]),
            experiment.settings.budget,
        )
        for method in experiment.methods
    }


def _hits(experiment: Experiment, method: str, repeat: int, target: float) -> Floats:
    arrays = experiment.scores[method, repeat]
    trace, lengths = arrays["trace"], arrays["scores"]["trace"]
    when = np.where(experiment.sign * trace["value"] >= target, trace["evaluations"], np.inf)
    hits: Floats = np.minimum.reduceat(when, np.cumsum(lengths) - lengths)
    return hits[experiment.first :][experiment.late]
