"""An experiment's results, finished or not, wherever they are kept."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from cigar_core.domains import AnyDomain, domain_table, load_domain
from cigar_core.errors import SettingsError
from cigar_core.experiment.unit import Unit
from cigar_core.memory.arrays import SCORE, Arrays
from cigar_core.numerics.problem import Floats, Table
from cigar_core.settings.methods import METHODS, MethodInfo
from cigar_core.settings.own_methods import OwnMethod, described, method_labels
from cigar_core.settings.search import Settings

if TYPE_CHECKING:
    import pandas as pd

UnitKey: TypeAlias = tuple[str, int]
"""A method and a repeat."""
CSV_COLUMNS = ("best", "evaluations", "evaluations_to_best", "generation_of_best", "unusable")


def unit_keys(settings: Settings) -> list[UnitKey]:
    return [(method, repeat) for repeat in range(settings.repeats) for method in settings.methods]


@dataclass(frozen=True)
class UnknownProblem:
    """Stands in for the problems of a domain that this process has not loaded."""

    signature: Floats = field(default_factory=lambda: np.zeros(1))


@dataclass(frozen=True, eq=False)
class Experiment:
    settings: Settings
    objective: str
    maximise: bool
    scores: Mapping[UnitKey, Arrays]
    """Of every unit that has begun, including the problems that it inherited."""
    details: Callable[[UnitKey], Arrays | None]
    """Of a finished unit; read on demand."""
    first: int = 0
    """The problems solved before this experiment, by the one that it continues."""
    id: str | None = None
    title: str = ""
    notes: str = ""
    own_methods: Mapping[str, OwnMethod] = field(default_factory=dict)

    @property
    def domain(self) -> AnyDomain | None:
        known = self.settings.domain in domain_table()
        return load_domain(self.settings.domain) if known else None

    @property
    def methods(self) -> tuple[str, ...]:
        return self.settings.methods

    @cached_property
    def about(self) -> dict[str, MethodInfo]:
        """Each method's label, colour and control."""
        return described(self.own_methods)

    def label(self, method: str) -> str:
        return self.about[method].label

    def without_memory(self, method: str) -> str | None:
        """The method that is the same search without memory, if one is known."""
        return self.about[method].control or ("ga" if method in METHODS else None)

    def missing_code(self, method: str | None = None) -> str:
        """What this process lacks to run the problems, or that method, again; else nothing."""
        if self.domain is None and self.settings.recorded:
            return "its recorded problems are Python code, which is not stored with the results"
        if self.domain is None:
            return "its kind of problem is not installed here"
        if method and method not in method_labels():
            return f"its method, {self.label(method)}, is not installed here"
        return ""

    @property
    def baseline(self) -> str:
        if (chosen := self.settings.baseline) and chosen in self.methods:
            return chosen
        if "ga" in self.methods:
            return "ga"
        control = self.about[self.methods[0]].control
        return control if control and control in self.methods else self.methods[0]

    @property
    def rivals(self) -> list[str]:
        return [method for method in self.methods if method != self.baseline]

    @property
    def sign(self) -> int:
        return 1 if self.maximise else -1

    @property
    def last(self) -> int:
        return self.first + self.settings.problems - 1

    @property
    def late(self) -> slice:
        """The later half of the problems, on which methods are judged."""
        return slice(self.settings.problems // 2, None)

    @cached_property
    def solved(self) -> list[int]:
        """For each repeat, the problems that every method has solved."""
        return [
            min(len(self._rows((method, repeat))) for method in self.methods)
            for repeat in range(self.settings.repeats)
        ]

    @property
    def whole_repeats(self) -> list[int]:
        problems = self.settings.problems
        return [repeat for repeat, solved in enumerate(self.solved) if solved == problems]

    @property
    def missing_repeats(self) -> int:
        return self.settings.repeats - len(self.whole_repeats)

    def grid(self, method: str, column: str = "best") -> Floats:
        """Repeats by problems; NaN where any method has yet to arrive, so that pairs stay pairs."""
        values = np.full((self.settings.repeats, self.settings.problems), np.nan)
        for repeat, solved in enumerate(self.solved):
            if solved:
                values[repeat, :solved] = self._rows((method, repeat))[column][:solved]
        return values

    def table(self) -> "pd.DataFrame":
        """One row for each method, whole repeat and problem."""
        import pandas as pd

        keys = [(method, repeat) for method in self.methods for repeat in self.whole_repeats]
        problems = np.arange(self.first, self.last + 1)
        rows = np.concatenate([np.empty(0, SCORE), *map(self._rows, keys)])
        return pd.DataFrame(
            {
                "method": [method for method, _ in keys for _ in problems],
                "repeat": np.repeat([repeat for _, repeat in keys], len(problems)),
                "problem": np.tile(problems, len(keys)),
                **{column: rows[column] for column in CSV_COLUMNS},
            }
        )

    def unit(self, method: str, repeat: int) -> Unit | None:
        """The problems, runs and cases of a finished unit, inherited ones first."""
        details = self.details((method, repeat))
        if details is None:
            return None
        domain = self.domain
        problem: Any = domain.problem if domain else lambda **_: UnknownProblem()
        return Unit.restore(problem, {**self.scores[method, repeat], **details})

    def units(self, repeat: int) -> dict[str, Unit]:
        """The finished units of one repeat, by method."""
        return {method: unit for method in self.methods if (unit := self.unit(method, repeat))}

    def check_run(self, method: str, repeat: int, problem: int) -> None:
        if method not in self.methods:
            raise SettingsError(f"method must be one of {', '.join(self.methods)}; got {method}.")
        for name, value, low, high in (
            ("repeat", repeat, 0, self.settings.repeats - 1),
            ("problem", problem, self.first, self.last),
        ):
            if not low <= value <= high:
                raise SettingsError(f"{name} must be from {low} to {high}; got {value}.")

    def _rows(self, key: UnitKey) -> Table:
        return self.scores[key]["scores"][self.first :] if key in self.scores else np.empty(0)
