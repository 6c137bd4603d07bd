"""What a search on a user's function has found."""

import reprlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cigar_core.encodings.spaces import Space
from cigar_core.library.own_problems import Ending, History
from cigar_core.numerics.problem import Genome
from cigar_core.output.chart import Chart
from cigar_core.output.wording import counted, number, numbered
from cigar_core.settings.arguments import checked

ENDINGS = {
    "evaluations": "",
    "target": " The target was reached.",
    "exhausted": " The search found no further point to try.",
    "stopped": " The search did not run to its end.",
}


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """The result of `optimise`, and the `best` of an `Optimiser`."""

    parameters: Any
    """The best point, as the function takes it."""
    value: float
    evaluations: int
    evaluations_to_best: int
    unusable: int
    """Evaluations that gave NaN, or infinity on the bad side; they rank worst."""
    remembered: int
    """How many earlier problems the memory held."""
    helped_by: list[int]
    """The earlier problems, numbered from 1, whose answers this one descends from."""
    ended: Ending
    draws: int
    """For a noisy function, how many fresh evaluations have `value` as their mean."""
    standard_error: float
    """The standard error of that mean."""
    _space: Space
    _history: History

    @property
    def genome(self) -> Genome:
        """The best point as an array."""
        if isinstance(self.parameters, dict):
            return pd.Series(self.parameters).to_numpy()
        return np.asarray(self.parameters)

    @cached_property
    def history(self) -> pd.DataFrame:
        """A row for each evaluation: the point, its `value`, and the `best` value so far."""
        return self._history.table(self._space)

    @checked
    def chart(self) -> Chart:
        """Each evaluation's value, and the best so far."""
        from cigar_core.figures.own_problems import history_chart  # plotly is slow to import

        return history_chart(self._history.values, self._space.maximise)

    def __repr__(self) -> str:
        value = number(self.value, 6)
        if self.draws:
            value += f" ± {number(self.standard_error, 2)} (the mean of {self.draws:,} draws)"
        lines = [
            f"Best value {value}, at evaluation {self.evaluations_to_best:,} of "
            f"{self.evaluations:,}.{ENDINGS[self.ended]}"
        ]
        if isinstance(self.parameters, dict):
            lines += [f"  {name} = {_shown(one)}" for name, one in self.parameters.items()]
        else:
            lines.append(f"  {np.array2string(self.parameters, precision=6, prefix='  ')}")
        if self.unusable:
            lines.append(f"{counted(self.unusable, 'evaluation')} gave no usable value.")
        if self.helped_by:
            lines.append(f"It builds on {numbered('problem', self.helped_by)} of the memory.")
        return "\n".join(lines)


def _shown(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) else reprlib.repr(value)
