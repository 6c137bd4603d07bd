"""What each claim predicts, as per-repeat differences that are positive if it is right."""

from typing import TypeAlias

import numpy as np

from cigar_core.domains import load_domain
from cigar_core.experiment.result import Experiment
from cigar_core.experiment.statistics import by_repeat
from cigar_core.experiment.targets import times_to_target
from cigar_core.numerics.problem import Floats
from cigar_core.studies.design import Study
from cigar_core.studies.gains import advantage, quality

Predictions: TypeAlias = dict[str, Floats]

RECOMMENDED_SHARES = (5, 10, 15)
OTHER_SHARES = (1, 40)
SLIGHT = 0.05
"""A loss is slight below this share of what the plain GA gains over its first population."""
SMALL, LARGE = 4, 6
NEAR, FAR = 6, 46


def better_quality(study: Study) -> Predictions:
    (experiment,) = study.experiments
    return {f"CIGAR beats the plain GA: {experiment.objective}": advantage(experiment, "cigar")}


def less_time(study: Study) -> Predictions:
    """The savings in evaluations: to a run's own best, as the paper plots, and to a target."""
    (experiment,) = study.experiments
    own = {m: by_repeat(experiment, m, "evaluations_to_best") for m in experiment.methods}
    shared = {m: times.spent.mean(axis=1) for m, times in times_to_target(experiment).items()}
    return {
        "CIGAR needs fewer tries to its own best answer": own["ga"] - own["cigar"],
        "CIGAR needs fewer tries to a shared target": shared["ga"] - shared["cigar"],
    }


def intermediate_beat_final(study: Study) -> Predictions:
    return {
        f"{title}: all cases beat final ones": -advantage(study.cell(domain=domain), "final-only")
        for domain, title in _domains(study).items()
    }


def lottery_beats_strict(study: Study) -> Predictions:
    return {
        f"{title}: lottery beats strictly {strict}": (
            quality(study.cell(domain=domain, strategy=f"probably-{strict}"), "cigar")
            - quality(study.cell(domain=domain, strategy=strict), "cigar")
        )
        for domain, title in _domains(study).items()
        for strict in ("closest", "farthest")
    }


def moderate_share_is_best(study: Study) -> Predictions:
    def at(domain: str, *shares: int) -> Floats:
        cells = (study.cell(domain=domain, inject_percent=share) for share in shares)
        return np.asarray(np.mean([quality(cell, "cigar") for cell in cells], axis=0))

    return {
        f"{title}: 5–15% beats {share}%": at(domain, *RECOMMENDED_SHARES) - at(domain, share)
        for domain, title in _domains(study).items()
        for share in OTHER_SHARES
    }


def little_harm(study: Study) -> Predictions:
    cells = {title: study.cell(domain=domain) for domain, title in _domains(study).items()}
    return {
        f"{title}: any loss is within the allowance": (
            advantage(cell, "cigar") + SLIGHT * _plain_progress(cell)
        )
        for title, cell in cells.items()
    }


def rough_seeds_travel_further(study: Study) -> Predictions:
    far, near = ((_early_lead(study, SMALL, d) + _early_lead(study, LARGE, d)) for d in (FAR, NEAR))
    return {
        "Far apart, early seeds beat late ones (% of outputs)": far / 2,
        "Early seeds gain on late ones with distance (% of outputs)": (far - near) / 2,
    }


def more_so_when_larger(study: Study) -> Predictions:
    far, near = (_early_lead(study, LARGE, d) - _early_lead(study, SMALL, d) for d in (FAR, NEAR))
    return {
        "Far apart, early seeds lead by more on larger problems (% of outputs)": far,
        "Distance matters more on larger problems (% of outputs)": far - near,
    }


def polished_seeds_flatten_sooner(study: Study) -> Predictions:
    def last_improvement(stage: str, change: int) -> Floats:
        cells = (study.cell(stage=stage, change=change, inputs=n) for n in (SMALL, LARGE))
        tries = [by_repeat(cell, "cigar-problem", "evaluations_to_best") for cell in cells]
        return np.asarray(np.mean(tries, axis=0))

    return {
        f"{where}, late seeds stop improving sooner (tries)": (
            last_improvement("early", change) - last_improvement("late", change)
        )
        for where, change in (("Close together", NEAR), ("Far apart", FAR))
    }


def _domains(study: Study) -> dict[str, str]:
    return {name: load_domain(name).title for name in study.design.values("domain")}


def _early_lead(study: Study, inputs: int, change: int) -> Floats:
    """The lead of early seeds over late ones, in % of the truth table so that sizes compare."""
    early, late = (
        quality(study.cell(inputs=inputs, change=change, stage=stage), "cigar-problem")
        for stage in ("early", "late")
    )
    return (early - late) * 100 / float(2**inputs)


def _plain_progress(experiment: Experiment) -> Floats:
    """For each repeat, how far the plain GA gets beyond the best of its first population."""
    starts = []
    for repeat in range(experiment.settings.repeats):
        arrays = experiment.scores["ga", repeat]
        traces = np.split(arrays["trace"], np.cumsum(arrays["scores"]["trace"])[:-1])
        initial = (t[t["evaluations"] <= experiment.settings.population] for t in traces)
        starts.append(np.mean([trace["value"][-1] for trace in initial][experiment.late]))
    progress: Floats = quality(experiment, "ga") - experiment.sign * np.array(starts)
    return progress
