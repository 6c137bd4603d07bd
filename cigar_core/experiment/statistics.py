"""Paired statistics. The independent sample is the repeat, never the problem."""

import math
import warnings
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, TypeAlias

import numpy as np
from scipy.special import stdtrit  # scipy.stats would cost half a second and 40 MB

from cigar_core.experiment.result import Experiment
from cigar_core.numerics.problem import Floats

ALPHA = 0.05
Outcome: TypeAlias = Literal["better", "worse", "unclear", "too few"]


@dataclass(frozen=True)
class Gain:
    """How much better one thing is than another, over paired repeats. Positive is better."""

    mean: float
    low: float
    high: float
    """`low` and `high` bound the 95% interval of the mean."""
    p: float
    """Two-sided Wilcoxon signed-rank test, exact with ties."""
    p_holm: float
    effect: float
    """Rank-biserial correlation: 1 if every repeat gains, -1 if every one loses."""
    wins: int
    ties: int
    losses: int
    repeats_needed: int

    @property
    def repeats(self) -> int:
        return self.wins + self.ties + self.losses

    @property
    def outcome(self) -> Outcome:
        if self.repeats < self.repeats_needed:
            return "too few"
        if self.p_holm < ALPHA and (self.low > 0 or self.high < 0):
            return "better" if self.mean > 0 else "worse"
        return "unclear"


def mean_interval(samples: Floats) -> tuple[Floats, Floats]:
    """The mean of each column and the half-width of its 95% t interval, leaving out NaN."""
    counts = np.isfinite(samples).sum(axis=0)
    samples = np.where(np.isfinite(samples), samples, np.nan)
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        error = np.nanstd(samples, axis=0, ddof=1) / np.sqrt(counts)
        return np.nanmean(samples, axis=0), stdtrit(counts - 1, 1 - ALPHA / 2) * error


def holm(p_values: list[float]) -> list[float]:
    order = np.argsort(p_values)
    stepped = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return [min(float(p), 1.0) for p in stepped[np.argsort(order)]]


def repeats_needed(comparisons: int) -> int:
    """The fewest repeats at which a clean sweep passes the corrected test."""
    return int(np.log2(2 * comparisons / ALPHA)) + 1


def paired_gains(differences: dict[str, Floats]) -> dict[str, Gain]:
    """One `Gain` for each array of per-repeat differences, corrected as one family of tests."""
    gains = {name: _gain(values) for name, values in differences.items()}
    corrected = holm([gain.p for gain in gains.values()])
    return {
        name: replace(gain, p_holm=p, repeats_needed=repeats_needed(len(gains)))
        for (name, gain), p in zip(gains.items(), corrected, strict=True)
    }


def by_repeat(experiment: Experiment, method: str, column: str = "best") -> Floats:
    """Each repeat's mean over the later half of the problems; NaN until the repeat is whole."""
    means: Floats = experiment.grid(method, column)[:, experiment.late].mean(axis=1)
    return means


def late_means(experiment: Experiment, method: str, column: str = "best") -> Floats:
    """Of whole repeats only."""
    return by_repeat(experiment, method, column)[experiment.whole_repeats]


def compare(experiment: Experiment, column: str = "best") -> dict[str, Gain]:
    """Each rival against the baseline, in quality or in a column where less is better."""
    sign = experiment.sign if column == "best" else -1
    baseline = late_means(experiment, experiment.baseline, column)
    return paired_gains(
        {m: sign * (late_means(experiment, m, column) - baseline) for m in experiment.rivals}
    )


def memory_gain(experiment: Experiment, method: str) -> Gain | None:
    """A method against its own search without memory, if it has such a control and that was run."""
    control = experiment.about[method].control
    if control is None or control not in experiment.methods:
        return None
    difference = late_means(experiment, method) - late_means(experiment, control)
    return paired_gains({method: experiment.sign * difference})[method]


def _gain(differences: Floats) -> Gain:
    differences = differences[np.isfinite(differences)]
    # Means of equal totals can differ in their last bits, which would break ties in the ranks.
    differences = np.array([float(f"{difference:.10g}") for difference in differences])
    noise = 1e-12 * np.abs(differences).max(initial=0)
    moved = differences[np.abs(differences) > noise]
    mean, margin = map(float, mean_interval(differences))
    if abs(mean) < 1000 * noise:
        mean = 0.0
    sizes = np.sort(np.abs(moved))
    # Twice the mean rank among equals: the first one's rank plus the last one's.
    doubled = sizes.searchsorted(np.abs(moved)) + 1 + sizes.searchsorted(np.abs(moved), "right")
    smaller_sum = min(doubled[moved > 0].sum(), doubled[moved < 0].sum())
    p = _signed_rank_p(tuple(sorted(doubled.tolist())), int(smaller_sum))
    return Gain(
        mean=mean,
        low=mean - margin,
        high=mean + margin,
        p=p,
        p_holm=p,
        effect=float(doubled @ np.sign(moved) / doubled.sum()) if len(moved) else 0.0,
        wins=int((moved > 0).sum()),
        ties=len(differences) - len(moved),
        losses=int((moved < 0).sum()),
        repeats_needed=repeats_needed(1),
    )


@lru_cache(maxsize=1024)
def _signed_rank_p(ranks: tuple[int, ...], smaller_sum: int) -> float:
    """Twice the chance that ranks, each taken on a coin's toss, add up to `smaller_sum` or less.

    scipy's exact test ignores ties, and its permutation test is slow and only samples.
    """
    step = math.gcd(*ranks) or 1
    chances = np.zeros(smaller_sum // step + 1)
    chances[0], reach = 0.5 ** len(ranks), 1
    for rank in (rank // step for rank in ranks):
        reach = min(reach + rank, len(chances))
        chances[rank:reach] += chances[: max(reach - rank, 0)]
    return min(2 * float(chances.sum()), 1.0)
