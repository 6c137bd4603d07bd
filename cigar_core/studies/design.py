"""A study is a grid of experiments, its cells, which share a seed and differ in a few settings."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, product
from typing import Any, Literal, TypeAlias

from cigar_core.domains import load_domain, make_settings
from cigar_core.errors import NotFoundError, SettingsError
from cigar_core.experiment.result import Experiment
from cigar_core.output.wording import counted, listed
from cigar_core.settings.controls import Control, controls, unknown
from cigar_core.settings.search import MAX_RUNS, Settings
from cigar_core.studies.typed_values import split_values

MAX_CELLS = 48
MOST_NAMED = 3
SHARED = ("domain", "seed", "repeats", "methods", "baseline", "continues")
"""What the cells of a sweep have in common, so that their repeats can be paired."""

Kind: TypeAlias = Literal["sweep", "seeding", "claims"]
Axes: TypeAlias = Mapping[str, str | Iterable[Any]]
"""For each setting to vary, its values: a list, or text with commas between them."""


@dataclass(frozen=True)
class Design:
    """The plan of a study: the settings of each cell, and which settings vary."""

    kind: Kind
    title: str
    varied: tuple[str, ...]
    cells: tuple[Settings, ...]
    trial: str = ""
    """For claims: which of the trials this is."""
    changes: Mapping[str, Any] = field(default_factory=dict)
    """For claims: how it departs from that trial's fixed design."""

    def __post_init__(self) -> None:
        runs = sum(cell.problems * cell.repeats * len(cell.methods) for cell in self.cells)
        if runs > MAX_RUNS:
            raise SettingsError(
                f"problems × repeats × methods, over all the experiments, must be at most "
                f"{MAX_RUNS:,}; got {runs:,}."
            )

    def control(self, name: str) -> Control:
        return controls(type(self.cells[0]))[name]

    def values(self, name: str) -> list[Any]:
        return axis_values(self.cells, name)

    def cell_title(self, cell: Settings) -> str:
        whole = self.title if self.kind == "claims" else load_domain(cell.domain).title
        return f"{whole} ({self.describe(cell)})"

    def describe(self, cell: Settings) -> str:
        return "; ".join(
            load_domain(cell.domain).title
            if name == "domain"
            else f"{self.control(name).title}: {self.control(name).shown(getattr(cell, name))}"
            for name in self.varied
        )


@dataclass(frozen=True, eq=False)
class Study:
    """A design with the results of its cells."""

    design: Design
    experiments: Sequence[Experiment]
    """One for each cell, finished or not."""

    def cell(self, **point: Any) -> Experiment:
        for experiment in self.experiments:
            if all(getattr(experiment.settings, name) == value for name, value in point.items()):
                return experiment
        raise NotFoundError("This study lacks an experiment that its claims need. Run it afresh.")

    def missing(self) -> str:
        """A sentence on the unfinished repeats; empty if there are none."""
        short = [cell for cell in self.experiments if cell.missing_repeats]
        if not short:
            return ""
        planned = sum(cell.settings.repeats for cell in self.experiments)
        whole = planned - sum(cell.missing_repeats for cell in short)
        total = f"It has finished {whole:,} of its {counted(planned, 'repeat')}."
        if len(self.experiments) == 1 or not whole:
            return total
        short.sort(key=lambda cell: len(cell.whole_repeats))
        named = [
            f"{cell.missing_repeats:,} at “{self.design.describe(cell.settings)}”"
            for cell in short[:MOST_NAMED]
        ]
        if others := short[MOST_NAMED:]:
            named.append(f"{sum(cell.missing_repeats for cell in others):,} elsewhere")
        return f"{total} Missing: {listed(named)}."


def sweepable(model: type[Settings]) -> dict[str, Control]:
    """The settings that a sweep may vary: numbers and choices."""
    return {
        name: control
        for name, control in controls(model).items()
        if name not in SHARED and (control.limits or control.choices or control.kind is bool)
    }


def sweep_design(base: Settings, axes: Axes) -> Design:
    if not 1 <= len(axes) <= 2:
        raise SettingsError(f"A sweep varies one or two settings; got {len(axes)}.")
    cells = grid(base, axes)
    if len(cells) < 2:
        raise SettingsError("A sweep needs at least two different values of a setting.")
    title = f"{load_domain(base.domain).title}, sweep: {describe_axes(cells, axes)}"
    return Design("sweep", title, (*axes,), cells)


def describe_axes(cells: Sequence[Settings], names: Iterable[str]) -> str:
    """As in "Population at 10, 20 and 40; Generations at 1 and 200"."""
    known = controls(type(cells[0]))
    return "; ".join(
        f"{known[name].title} at {listed([known[name].shown(v) for v in axis_values(cells, name)])}"
        for name in names
    )


def grid(base: Settings, axes: Axes) -> tuple[Settings, ...]:
    """Every combination of the values, each checked. Numbers rise, the last setting's fastest."""
    if len(base.methods) < 2:
        raise SettingsError("A sweep measures the gain of one method over another: choose two.")
    if base.continues:
        raise SettingsError("A sweep starts with an empty memory, so continues must stay empty.")
    given = {name: _given(type(base), name, values) for name, values in axes.items()}
    if math.prod(map(len, given.values())) > MAX_CELLS:
        raise SettingsError(f"A sweep may have at most {MAX_CELLS} combinations of values.")
    points = (dict(zip(given, values, strict=True)) for values in product(*given.values()))
    cells = list(dict.fromkeys(make_settings(dict(base) | point) for point in points))
    order = {name: axis_values(cells, name) for name in given}
    return tuple(sorted(cells, key=lambda cell: [order[n].index(getattr(cell, n)) for n in order]))


def suggested_values(base: Settings, name: str) -> list[Any]:
    """All of a setting's choices, or a few numbers around its value."""
    control = controls(type(base))[name]
    if not control.limits:
        return list(control.choices) or [False, True]
    low, high = control.limits
    automatic = {"evaluations": base.budget, "inject_every": base.injection_interval}
    value = getattr(base, name) or automatic.get(name)
    around = (
        [value * factor for factor in (0.25, 0.5, 1, 2)] if value else [0, high / 50, high / 10]
    )
    rounded = (round(number, 4 if high <= 1 else None) for number in around)
    return sorted({min(max(number, low), high) for number in rounded})


def axis_values(cells: Sequence[Settings], name: str) -> list[Any]:
    """A setting's values: numbers from the smallest, after "automatic"; choices as they came."""
    values = list(dict.fromkeys(getattr(cell, name) for cell in cells))
    if controls(type(cells[0]))[name].limits:
        values.sort(key=lambda value: -math.inf if value is None else value)
    return values


def _given(model: type[Settings], name: str, values: str | Iterable[Any]) -> list[Any]:
    if name not in controls(model):
        raise SettingsError(unknown("setting", name, sweepable(model)))
    if name not in sweepable(model):
        raise SettingsError(f"{name} cannot be varied: it is the same throughout a sweep.")
    if isinstance(values, str):
        values = split_values(controls(model)[name], values)
    given = list(islice(values, MAX_CELLS + 1)) if isinstance(values, Iterable) else [values]
    if not given:
        raise SettingsError(f"Give at least one value for {controls(model)[name].title} ({name}).")
    return given
