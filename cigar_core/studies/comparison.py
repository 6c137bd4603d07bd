"""Any experiments side by side. They are called A, B, C… and measured against A."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

import pandas as pd

from cigar_core.controls import controls
from cigar_core.errors import SettingsError
from cigar_core.experiment.result import Experiment
from cigar_core.experiment.statistics import by_repeat, compare, mean_interval, paired_gains
from cigar_core.settings import Settings
from cigar_core.studies.gains import gain_columns, quality
from cigar_core.wording import listed

MAX_COMPARED = 6
STREAM_SETTINGS = ("domain", "seed", "problems", "stream", "start_at_base")


@dataclass(frozen=True, eq=False)
class Comparison:
    experiments: Sequence[Experiment]

    def __post_init__(self) -> None:
        check_count(len(self.experiments))

    @property
    def lettered(self) -> dict[str, Experiment]:
        return dict(zip(ascii_uppercase, self.experiments, strict=False))

    def table(self) -> pd.DataFrame:
        """One row for each experiment and method.

        `gain` is over the experiment's own baseline. `versus_a` is over the method `a_method` of
        A, and is given only where both met the same problems.
        """
        first = self.experiments[0]
        rows: dict[str, dict[str, Any]] = {}
        differences = {}
        for letter, experiment in self.lettered.items():
            gains = compare(experiment)
            for method in experiment.methods:
                mean, margin = map(float, mean_interval(by_repeat(experiment, method)))
                row = {"experiment": letter, "method": method, "mean": mean}
                row |= {"low": mean - margin, "high": mean + margin}
                if method in gains:
                    row |= gain_columns(gains[method])
                rows[key := f"{letter} {method}"] = row
                if letter != "A" and same_problems(first, experiment):
                    row["a_method"] = rival = (
                        method if method in first.methods else first.methods[-1]
                    )
                    ours, theirs = quality(experiment, method), quality(first, rival)
                    differences[key] = ours[: len(theirs)] - theirs[: len(ours)]
        for key, gain in paired_gains(differences).items():
            rows[key] |= gain_columns(gain, "versus_a")
        return pd.DataFrame(list(rows.values()))

    def differences(self) -> pd.DataFrame:
        """The settings that are not the same everywhere, as text."""
        shown = {
            letter: {
                control.title: control.shown(getattr(experiment.settings, name, None))
                for name, control in controls(type(experiment.settings)).items()
            }
            for letter, experiment in self.lettered.items()
        }
        table = pd.DataFrame(shown).fillna("–")
        return table[table.nunique(axis=1) > 1].reset_index(names="Setting")

    def cautions(self) -> list[str]:
        first, notes, strangers = self.experiments[0], [], []
        for letter, experiment in self.lettered.items():
            whole, repeats = len(experiment.whole_repeats), experiment.settings.repeats
            if whole < repeats:
                notes.append(f"{letter} has finished {whole} of its {repeats} repeats.")
            if not same_problems(first, experiment):
                strangers.append(letter)
            elif experiment.settings.budget != first.settings.budget:
                notes.append(
                    f"{letter} had {experiment.settings.budget:,} tries for each problem and A had "
                    f"{first.settings.budget:,}, so this is not an even contest."
                )
        if strangers:
            notes.append(
                f"{listed(strangers)} met other problems than A, so compare gains, not results."
            )
        return notes


def check_count(experiments: int) -> None:
    if not 2 <= experiments <= MAX_COMPARED:
        raise SettingsError(f"Compare from 2 to {MAX_COMPARED} experiments; got {experiments}.")


def same_problems(one: Experiment, other: Experiment) -> bool:
    own = [
        name
        for name, control in controls(type(one.settings)).items()
        if name not in Settings.model_fields and control.level in ("basic", "problem")
    ]
    # The settings of a domain that is not loaded are unknown, and so are its problems.
    comparable = one is other or (one.domain is not None and one.first == other.first)
    return comparable and all(
        getattr(one.settings, name) == getattr(other.settings, name, None)
        for name in (*STREAM_SETTINGS, *own)
    )
