"""The two or three numbers that stand beside a verdict."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cigar_core.experiment.result import Experiment
from cigar_core.experiment.statistics import Gain, late_means
from cigar_core.experiment.targets import times_to_target
from cigar_core.output.wording import number


class Pairing(NamedTuple):
    """A method's gain over the method that it is measured against."""

    method: str
    reference: str
    gain: Gain


class KeyFigure(NamedTuple):
    value: str
    meaning: str


def key_figures(experiment: Experiment, pairings: list[Pairing]) -> tuple[KeyFigure, ...]:
    """For one pairing, its gain, wins and speed. For more, the best, middle and worst gain."""
    ranked = sorted((one for one in pairings if one.gain.repeats), key=lambda one: -one.gain.mean)
    if len(ranked) == 1:
        [only] = ranked
        return _quality(experiment, only), _wins(experiment, only), *_speed(experiment, only)
    shown = ranked if len(ranked) <= 3 else [ranked[0], ranked[len(ranked) // 2], ranked[-1]]
    return tuple(_quality(experiment, pairing) for pairing in shown)


def _quality(experiment: Experiment, pairing: Pairing) -> KeyFigure:
    method, reference, gain = pairing
    means = np.array([late_means(experiment, name) for name in (method, reference)])
    ours, theirs = means[:, np.isfinite(means).all(axis=0)].mean(axis=1)
    size = number(abs(gain.mean), 2)
    # A percentage means little across zero, or of next to nothing.
    if min(ours, theirs) >= 0 and abs(gain.mean) < theirs:
        size = f"{number(min(100 * abs(gain.mean) / theirs, 99), 2)}%"
    value = f"{size} {'better' if gain.mean > 0 else 'worse'}" if gain.mean else "Level"
    luck = ", which could be luck" if gain.mean and gain.outcome in ("unclear", "too few") else ""
    return KeyFigure(
        value,
        f"{experiment.objective}: {number(ours)} for {experiment.label(method)}, "
        f"{number(theirs)} for {experiment.label(reference)}{luck}",
    )


def _wins(experiment: Experiment, pairing: Pairing) -> KeyFigure:
    gain, label = pairing.gain, experiment.label(pairing.method)
    return KeyFigure(f"{gain.wins:,} of {gain.repeats:,}", f"repeats of the test won by {label}")


def _speed(experiment: Experiment, pairing: Pairing) -> Iterator[KeyFigure]:
    method, reference, gain = pairing
    if gain.outcome not in ("better", "worse") or reference != experiment.baseline:
        return
    times = times_to_target(experiment)
    ours, theirs = times[method].expected_evaluations, times[reference].expected_evaluations
    if np.isfinite([ours, theirs]).all():
        ratio = number(max(ours, theirs) / min(ours, theirs), 2)
        yield KeyFigure(
            "As soon" if ratio == "1" else f"{ratio}× {'sooner' if ours < theirs else 'later'}",
            f"to reach a typical answer of {experiment.label(reference)}",
        )
