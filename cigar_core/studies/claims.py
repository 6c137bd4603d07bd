"""The paper's claims, and the trials that test them. Claims about the same runs share a trial."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from cigar_core.domains import make_settings
from cigar_core.errors import SettingsError
from cigar_core.settings.controls import unknown
from cigar_core.studies import predictions
from cigar_core.studies.design import Design, Study
from cigar_core.studies.seeding import TWO_PROBLEMS

REPEATS = {"circuits": 80, "allocation": 30, "jobshop": 20}
"""The paper's three domains. The slower ones get fewer repeats."""
SHORT = {"problems": 20}
IN_ALL_THREE = "Streams of 20 problems in each of the paper's three domains"


@dataclass(frozen=True)
class Trial:
    """The fixed design of the experiments that test one or more claims."""

    title: str
    about: str
    domains: tuple[str, ...]
    settings: Mapping[str, Any] = field(default_factory=dict)
    axes: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class Claim:
    """A claim of the paper, with the trial and the predictions that test it."""

    statement: str
    section: str
    """The section of the paper that makes it."""
    trial: str
    predict: Callable[[Study], predictions.Predictions]


def _as_published(domain: str, title: str) -> Trial:
    about = "CIGAR against the plain GA on 50 similar problems, with the paper's settings."
    return Trial(title, about, (domain,))


TRIALS = {
    "circuits": _as_published("circuits", "Logic circuits"),
    "allocation": _as_published("allocation", "Asset allocation"),
    "jobshop": _as_published("jobshop", "Job shop"),
    "final-answers": Trial(
        "What to remember",
        f"{IN_ALL_THREE}, remembering either every improvement or only each final answer.",
        (*REPEATS,),
        SHORT | {"methods": ("cigar", "final-only")},
    ),
    "seeding": Trial(
        "Rough or polished seeds",
        "Design a parity checker, then seed the search for a changed circuit from early or late "
        f"in that run; with {predictions.SMALL} or {predictions.LARGE} inputs, and about "
        f"{predictions.NEAR}% or {predictions.FAR}% of the outputs changed.",
        ("circuits",),
        TWO_PROBLEMS | {"methods": ("cigar-problem",), "repeats": 250},
        {
            "inputs": (predictions.SMALL, predictions.LARGE),
            "change": (predictions.NEAR, predictions.FAR),
            "stage": ("early", "late"),
        },
    ),
    "strategies": Trial(
        "How to choose memories",
        f"{IN_ALL_THREE}, under each of the four ways of choosing.",
        (*REPEATS,),
        SHORT | {"methods": ("cigar",)},
        {"strategy": ("probably-closest", "closest", "probably-farthest", "farthest")},
    ),
    "shares": Trial(
        "How much to inject",
        f"{IN_ALL_THREE}. The average result of injecting 5, 10 and 15% is set against a trickle "
        "(1%, one solution) and a flood (40%).",
        (*REPEATS,),
        SHORT | {"methods": ("cigar",)},
        {
            "inject_percent": tuple(
                sorted(predictions.RECOMMENDED_SHARES + predictions.OTHER_SHARES)
            )
        },
    ),
    "unrelated": Trial(
        "Useless memories",
        f"{IN_ALL_THREE}, with nothing in common between problems. CIGAR is allowed to lose "
        f"{predictions.SLIGHT:.0%} of the progress that the plain GA makes in a run.",
        (*REPEATS,),
        SHORT | {"stream": "unrelated"},
    ),
}


def _headline_claims(trial: str, answers: str, section: str) -> dict[str, Claim]:
    better = f"With experience, CIGAR finds better {answers} than a plain GA."
    sooner = f"With experience, CIGAR finds its {answers} sooner."
    return {
        f"{trial}-quality": Claim(better, section, trial, predictions.better_quality),
        f"{trial}-time": Claim(sooner, section, trial, predictions.less_time),
    }


CLAIMS = {
    **_headline_claims("circuits", "circuits", "VIII-B"),
    **_headline_claims("allocation", "allocations", "VIII-C"),
    **_headline_claims("jobshop", "schedules", "VIII-D"),
    "intermediate": Claim(
        "Remembering half-finished solutions beats remembering only final answers.",
        "abstract",
        "final-answers",
        predictions.intermediate_beat_final,
    ),
    "distance": Claim(
        "As problems grow apart, rough (low-fitness) seeds help more than polished ones.",
        "II-A",
        "seeding",
        predictions.rough_seeds_travel_further,
    ),
    "size": Claim(
        "The advantage that distance gives rough seeds is stronger on larger problems.",
        "II-A",
        "seeding",
        predictions.more_so_when_larger,
    ),
    "flatten": Claim(
        "Polished (high-fitness) seeds make progress level off sooner.",
        "II-A",
        "seeding",
        predictions.polished_seeds_flatten_sooner,
    ),
    "probabilistic": Claim(
        "Choosing memories by lottery beats choosing them strictly.",
        "IX",
        "strategies",
        predictions.lottery_beats_strict,
    ),
    "share": Claim(
        "It is best to inject 5–15% of the population.",
        "IX",
        "shares",
        predictions.moderate_share_is_best,
    ),
    "harm": Claim(
        "Unsuitable memories do little harm.", "II-B", "unrelated", predictions.little_harm
    ),
}


def claims_of(trial: str) -> dict[str, Claim]:
    return {name: claim for name, claim in CLAIMS.items() if claim.trial == trial}


def claim_designs(names: Iterable[str], changes: Mapping[str, Any]) -> list[Design]:
    """The trials that these claims need; with no names, all of them."""
    trials = []
    for name in list(names) or CLAIMS:
        if name not in CLAIMS:
            raise SettingsError(unknown("claim", name, CLAIMS))
        trials.append(CLAIMS[name].trial)
    return [trial_design(trial, changes) for trial in dict.fromkeys(trials)]


def trial_design(name: str, changes: Mapping[str, Any] | None = None) -> Design:
    trial, changes = TRIALS[name], changes or {}
    for key in ("domain", "methods", "baseline", "continues", *trial.axes):
        if key in changes:
            raise SettingsError(f"{key} cannot be changed: the trial “{trial.title}” sets it.")
    cells = tuple(
        make_settings(
            {"domain": domain, "repeats": REPEATS[domain], **trial.settings, **changes}
            | dict(zip(trial.axes, values, strict=True))
        )
        for domain, *values in product(trial.domains, *trial.axes.values())
    )
    checked = {key: getattr(cells[0], key) for key in changes}
    departures = "".join(f", {key}={value}" for key, value in checked.items())
    title = f"The paper's claims: {trial.title}{departures}"
    return Design("claims", title, ("domain", *trial.axes), cells, name, checked)
