"""What an experiment found, in plain words."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from cigar_core.experiment.key_figures import KeyFigure, Pairing, key_figures
from cigar_core.experiment.result import Experiment
from cigar_core.experiment.statistics import Gain, Outcome, compare, late_means, memory_gain
from cigar_core.experiment.targets import times_to_target
from cigar_core.output.wording import counted, listed, number
from cigar_core.version import VERDICT_VERSION

HEADLINES: dict[Outcome, str] = {
    "better": "Memory helped",
    "worse": "Memory hurt",
    "unclear": "No clear difference",
    "too few": "Too few repeats to tell",
}


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    headline: str
    sentences: tuple[str, ...]
    version: int = field(default=VERDICT_VERSION, repr=False)
    in_brief: str = field(default="", repr=False)
    """What can stand for the sentences beside the key figures: one line, and any caveats."""
    key_figures: tuple[KeyFigure, ...] = field(default=(), repr=False)

    def __str__(self) -> str:
        return " ".join([f"{self.headline}.", *self.sentences])


def verdict(experiment: Experiment) -> Verdict:
    if not experiment.whole_repeats:
        return Verdict("too few", "No verdict yet", ("No repeat has finished.",))
    if not experiment.rivals:
        only = experiment.label(experiment.baseline)
        return Verdict("unclear", "Nothing to compare", (f"Only {only} was run.",))
    gains = compare(experiment)
    outcome, headline = _headline(experiment, gains)
    judged = experiment.settings.problems - experiment.late.start
    problems = f"the last {judged} problems" if judged > 1 else "the last problem"
    direction = "higher" if experiment.maximise else "lower"
    opening = (
        f"{experiment.objective} on {problems} ({direction} is better): "
        f"{_average(experiment, experiment.baseline)}."
    )
    rivals = [_about(experiment, method, gain) for method, gain in gains.items()]
    rivals += [text for method in gains for text in search_and_memory(experiment, method)]
    closing = *_caveat_or_speed(experiment, gains), *_unusable(experiment), *only_luck(experiment)
    pairings = _fair_pairings(experiment, gains) or [
        Pairing(method, experiment.baseline, gain) for method, gain in gains.items()
    ]
    caveats = *_unfinished(experiment), *_unusable(experiment), *only_luck(experiment)
    return Verdict(
        outcome,
        headline,
        (*_unfinished(experiment), opening, *rivals, *closing),
        in_brief=" ".join([_one_line(experiment, pairings), *caveats]),
        key_figures=key_figures(experiment, pairings),
    )


def too_few_repeats(gains: Iterable[Gain]) -> list[str]:
    """A sentence on how many repeats these tests need, if any of them has fewer."""
    needed = max((gain.repeats_needed for gain in gains if gain.outcome == "too few"), default=0)
    return [f"It takes at least {needed} repeats to tell this from luck."] if needed else []


def only_luck(experiment: Experiment) -> list[str]:
    sentence = (
        "Every repeat met the same recorded problems and varied only the search's luck, so this "
        "holds for these problems and says nothing sure about others."
    )
    return [sentence] if experiment.settings.recorded else []


def _unfinished(experiment: Experiment) -> list[str]:
    whole, repeats = len(experiment.whole_repeats), experiment.settings.repeats
    sentence = f"This counts the {whole:,} of {repeats:,} repeats that finished."
    return [sentence] if experiment.missing_repeats else []


def _headline(experiment: Experiment, gains: dict[str, Gain]) -> tuple[Outcome, str]:
    """It speaks of memory only where a method is set against the same search without it."""
    fair = {pairing.gain.outcome for pairing in _fair_pairings(experiment, gains)}
    outcomes = fair or {gain.outcome for gain in gains.values()}
    if {"better", "worse"} <= outcomes:
        if not _has_chosen_baseline(experiment):
            return "unclear", "Mixed results"
        losers = _having(experiment, gains, "worse")
        return "unclear", f"{_against_baseline(experiment, gains, 'better')}, and {losers} worse"
    outcome = next(outcome for outcome in HEADLINES if outcome in outcomes)
    if outcome in ("better", "worse") and not fair:
        return outcome, _against_baseline(experiment, gains, outcome)
    if outcome == "unclear" and any(gain.outcome in ("better", "worse") for gain in gains.values()):
        return outcome, "No clear difference from memory"
    return outcome, HEADLINES[outcome]


def _fair_pairings(experiment: Experiment, gains: dict[str, Gain]) -> list[Pairing]:
    return [
        Pairing(method, experiment.about[method].control or experiment.baseline, gain)
        for method in gains
        if experiment.about[method].remembers
        and (gain := _against_same_search(experiment, method, gains))
    ]


def _one_line(experiment: Experiment, pairings: list[Pairing]) -> str:
    if too_few := too_few_repeats(pairing.gain for pairing in pairings):
        return too_few[0]
    if len(pairings) > 1:
        return "All methods met the same problems, with the same number of tries."
    [(method, reference, gain)] = pairings
    label, other = experiment.label(method), experiment.label(reference)
    if gain.outcome != "unclear":
        return f"With the same number of tries, {label} found {gain.outcome} answers than {other}."
    if gain.ties == gain.repeats:
        return f"{label} and {other} did exactly as well."
    return f"What separates {label} and {other} could be luck."


def _has_chosen_baseline(experiment: Experiment) -> bool:
    return experiment.settings.baseline not in (None, "ga")


def _having(experiment: Experiment, gains: dict[str, Gain], outcome: Outcome) -> str:
    return listed([experiment.label(m) for m, gain in gains.items() if gain.outcome == outcome])


def _against_baseline(experiment: Experiment, gains: dict[str, Gain], outcome: Outcome) -> str:
    baseline = experiment.label(experiment.baseline)
    return f"{_having(experiment, gains, outcome)} did {outcome} than {baseline}"


def _against_same_search(
    experiment: Experiment, method: str, gains: dict[str, Gain]
) -> Gain | None:
    """None also where another baseline was chosen, since the headline is then about that one."""
    baseline, control = experiment.baseline, experiment.about[method].control
    if control and (baseline == control or not _has_chosen_baseline(experiment)):
        return memory_gain(experiment, method)
    return gains[method] if baseline == experiment.without_memory(method) else None


def _average(experiment: Experiment, method: str) -> str:
    return f"{experiment.label(method)} averaged {number(late_means(experiment, method).mean())}"


def _about(experiment: Experiment, method: str, gain: Gain) -> str:
    average = _average(experiment, method)
    if not gain.repeats:
        return f"{average}."
    if gain.ties == gain.repeats:
        return f"{average}, exactly the same."
    if np.isnan(gain.low):
        return f"{average}: {_change(gain)}."
    luck = " That could be luck." if gain.outcome == "unclear" else ""
    return (
        f"{average}: {_change(gain)} ({_interval(gain)}), and ahead in {gain.wins} of "
        f"{gain.repeats} repeats.{luck}"
    )


def _change(gain: Gain) -> str:
    direction = "better" if gain.mean > 0 else "worse"
    return f"{number(abs(gain.mean))} {direction}" if gain.mean else "no better or worse"


def _interval(gain: Gain) -> str:
    if gain.low > 0 or gain.high < 0:
        span = " to ".join(map(number, sorted([abs(gain.low), abs(gain.high)])))
    else:
        span = f"{number(abs(gain.low))} worse to {number(gain.high)} better"
    return f"95% interval: {span}"


def search_and_memory(experiment: Experiment, method: str) -> list[str]:
    """For a method with a search of its own: how its gain divides between search and memory."""
    label, control = experiment.label(method), experiment.about[method].control
    if control is None or control == experiment.baseline:
        return []
    if (memory := memory_gain(experiment, method)) is None:
        return [f"{label} ran without its control, so memory's part in that is not known."]
    if not memory.repeats:
        return []
    interval = f" ({_interval(memory)})" if memory.low < memory.high else ""
    luck = ", which could be luck" if memory.outcome == "unclear" and memory.mean else ""
    return [
        f"{label}'s search alone does {_change(compare(experiment)[control])}, and its memory "
        f"makes that {_change(memory)}{interval}{luck}."
    ]


def _caveat_or_speed(experiment: Experiment, gains: dict[str, Gain]) -> list[str]:
    method, gain = next(iter(gains.items()))
    if caveat := too_few_repeats(gains.values()):
        return caveat
    if len(gains) > 1 or gain.outcome == "unclear":
        return []
    times = times_to_target(experiment)
    rival, baseline = times[method], times[experiment.baseline]
    label, other = experiment.label(method), experiment.label(experiment.baseline)
    if not rival.success_rate:
        return [f"{label} never matched a typical result of {other}."]
    return [
        f"To match a typical result of {other}, {label} needed {rival.expected_evaluations:,.0f} "
        f"tries and {other} itself {baseline.expected_evaluations:,.0f}, failed runs included."
    ]


def _unusable(experiment: Experiment) -> list[str]:
    whole, methods = experiment.whole_repeats, experiment.methods
    counts = {m: int(experiment.grid(m, "unusable")[whole].sum()) for m in methods}
    if not any(counts.values()):
        return []
    each = ", ".join(f"{experiment.label(method)} {count:,}" for method, count in counts.items())
    empty = sum(int(np.isinf(experiment.grid(method)[whole]).sum()) for method in methods)
    left_out = f" {counted(empty, 'run')} found nothing else; a repeat with one is not compared."
    return [f"Tries without a usable score: {each}.{left_out if empty else ''}"]
