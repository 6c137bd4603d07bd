"""Experiments with chosen results, so that the right verdict is known beforehand."""

from dataclasses import replace

import numpy as np

from cigar_core.domains import load_domain
from cigar_core.engine.run import TRACE
from cigar_core.experiment.result import Experiment
from cigar_core.memory.arrays import SCORE
from cigar_core.studies.design import Study


def made_up_study(design, merit, tries=lambda cell, method: 500):
    """Each run climbs from a merit of -100 to `merit(cell, method, repeat)` after `tries`.

    More merit is better in every domain.
    """
    return Study(design, [made_up_experiment(cell, merit, tries) for cell in design.cells])


def stopped(experiment, whole):
    """With only its first `whole` repeats."""
    kept = {key: arrays for key, arrays in experiment.scores.items() if key[1] < whole}
    return replace(experiment, scores=kept)


def made_up_experiment(cell, merit, tries=lambda cell, method: 500):
    domain = load_domain(cell.domain)
    sign, scores = 1 if domain.maximise else -1, {}
    for method in cell.methods:
        for repeat in range(cell.repeats):
            rows = np.zeros(cell.problems, SCORE)
            best, when = sign * merit(cell, method, repeat), tries(cell, method)
            rows["best"], rows["evaluations_to_best"], rows["trace"] = best, when, 2
            trace = np.array([(1, sign * -100), (when, best)] * cell.problems, TRACE)
            scores[method, repeat] = {"scores": rows, "trace": trace}
    return Experiment(cell, domain.objective, domain.maximise, scores, lambda key: None)
