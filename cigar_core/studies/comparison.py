"""A comparison of any experiments. They are called A, B, C… and measured against A."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

import pandas as pd

from cigar_core.errors import SettingsError
from cigar_core.experiment.result import Experiment
from cigar_core.experiment.statistics import Gain, compare, paired_gains
from cigar_core.experiment.verdict import too_few_repeats
from cigar_core.output.wording import counted, listed
from cigar_core.settings.controls import controls
from cigar_core.studies.gains import gain_columns, mean_columns, quality, same_problems

MAX_COMPARED = 6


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
        versus_a, rows = self._versus_a(), []
        for letter, experiment in self.lettered.items():
            gains = compare(experiment)
            for method in experiment.methods:
                row: dict[str, Any] = {"experiment": letter, "method": method}
                row |= mean_columns(experiment, method)
                if method in gains:
                    row |= gain_columns(gains[method])
                if gain := versus_a.get(f"{letter} {method}"):
                    row |= {"a_method": self._in_a(method)} | gain_columns(gain, "versus_a")
                rows.append(row)
        return pd.DataFrame(rows)

    def differences(self) -> pd.DataFrame:
        """The settings that are not the same everywhere, as text."""
        shown = {
            letter: {
                control.title: control.shown(getattr(experiment.settings, name, None))
                for name, control in controls(type(experiment.settings)).items()
                if name != "continues"  # an id, which opens that experiment too
            }
            | {"Earlier problems in memory": str(experiment.first)}
            for letter, experiment in self.lettered.items()
        }
        table = pd.DataFrame(shown).fillna("–")
        return table[table.nunique(axis=1) > 1].reset_index(names="Setting")

    def cautions(self) -> list[str]:
        first, notes, unpaired = self.experiments[0], [], []
        for letter, experiment in self.lettered.items():
            whole, repeats = len(experiment.whole_repeats), experiment.settings.repeats
            if whole < repeats:
                notes.append(f"{letter} has finished {whole} of its {counted(repeats, 'repeat')}.")
            if not same_problems(first, experiment):
                unpaired.append(letter)
            elif experiment.settings.budget != first.settings.budget:
                notes.append(
                    f"{letter} had {experiment.settings.budget:,} tries for each problem and A had "
                    f"{first.settings.budget:,}, so this is not an even contest."
                )
        if unpaired:
            notes.append(
                f"{listed(unpaired)} met other problems than A, so compare gains, not results."
            )
        gains = [gain for one in self.experiments for gain in compare(one).values()]
        too_few = too_few_repeats([*gains, *self._versus_a().values()])
        return notes + [f"Some differences rest on too few repeats. {need}" for need in too_few]

    def _in_a(self, method: str) -> str:
        methods = self.experiments[0].methods
        return method if method in methods else methods[-1]

    def _versus_a(self) -> dict[str, Gain]:
        """The gains over A, by letter and method, of the experiments that met A's problems."""
        first, differences = self.experiments[0], {}
        for letter, experiment in self.lettered.items():
            if letter != "A" and same_problems(first, experiment):
                for method in experiment.methods:
                    ours, theirs = quality(experiment, method), quality(first, self._in_a(method))
                    differences[f"{letter} {method}"] = ours[: len(theirs)] - theirs[: len(ours)]
        return paired_gains(differences)


def check_count(experiments: int) -> None:
    if not 2 <= experiments <= MAX_COMPARED:
        raise SettingsError(f"Compare from 2 to {MAX_COMPARED} experiments; got {experiments}.")
