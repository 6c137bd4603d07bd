"""Finding from a few calls whether a function is smooth, kinked, stepped, noisy or rugged."""

import numpy as np

from cigar_core.memory.adaptive.reals.metric import Metric
from cigar_core.memory.adaptive.reals.objective import Objective
from cigar_core.memory.adaptive.reals.valley import Texture

NUDGE = 1e-11
NOISE_DRAWS = 4
RAY_LENGTH, RAY_POINTS = 0.05, 24


def measure_noise(objective: Objective, rise: float) -> float:
    """The spread of values at points too close to differ, or 0 if it is nothing beside `rise`."""
    best = objective.best
    inwards = np.where(best.place < 0.5, NUDGE, -NUDGE)
    nudged = best.place + np.arange(1, NOISE_DRAWS + 1)[:, None] * inwards
    first = objective.at(nudged[0])
    if not 1e-5 * rise < abs(first - best.loss) < np.inf:
        return 0.0
    losses = np.append([best.loss, first], objective(nudged[1:]))
    return float(np.fmin(losses[np.isfinite(losses)].std(ddof=1), 1e199))


def find_texture(objective: Objective, metric: Metric) -> Texture | None:
    """From second differences at the best point; None if they say nothing.

    With a tenth of the step, they fall a hundredfold on a smooth function and tenfold at a kink.
    They vanish if only the longer step crosses one.
    """
    best, size = objective.best, objective.size
    step = 0.1 * metric.steps(objective.rng.normal(size=size)) / np.sqrt(size)
    step *= np.abs(best.place - 0.5) + np.abs(step) < 0.5
    if not step.any():
        return None
    losses = objective(best.place + np.array([[1], [-1], [0.1], [-0.1]]) * step)
    wide, narrow = np.abs(losses.reshape(2, 2).sum(axis=1) - 2 * best.loss)
    if not np.isfinite(wide + narrow):
        return None
    if (losses[2:] == best.loss).all():
        return Texture.STEPPED
    if wide < 3 * narrow:
        return Texture.NOISY
    return Texture.SMOOTH if 40 * narrow <= wide <= 1e5 * narrow else Texture.KINKED


def count_dips(objective: Objective, least: float) -> int:
    """The further local optima along a short ray from the best point, towards the middle."""
    best = objective.best
    ray = np.abs(objective.rng.normal(size=objective.size)) * np.where(best.place < 0.5, 1, -1)
    distances = np.linspace(0, RAY_LENGTH, RAY_POINTS + 1)[1:, None]
    rises = np.diff(objective(best.place + distances * ray / np.linalg.norm(ray)))
    return int(((rises[:-1] < -least) & (rises[1:] > 0)).sum())
