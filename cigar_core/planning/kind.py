"""All that a kind of plan provides. `cigar_core.domains.kinds` lists the kinds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import pandas as pd
from numpy.typing import NDArray

from cigar_core.errors import CigarError
from cigar_core.output.chart import Chart
from cigar_core.output.wording import amount
from cigar_core.planning.changes import Changes
from cigar_core.planning.downloads import COMMON_FILES, Download
from cigar_core.planning.examples import Example, SampleFile
from cigar_core.planning.forms import Field, WhatIf
from cigar_core.planning.plan import Plan
from cigar_core.planning.planner import Planner
from cigar_core.planning.problem import UserProblem
from cigar_core.tables.layouts import Formats


class View(NamedTuple):
    """A further tab on a plan's page."""

    sentence: str
    chart: Chart
    table: pd.DataFrame
    shares: tuple[str, ...] = ()
    """The table's columns to show as percentages."""
    findings: Sequence[tuple[str, str]] = ()
    """What matters most in the table, each as a headline and its explanation."""


class Figure(NamedTuple):
    """One of the few figures by which a plan is judged at a glance."""

    text: str
    value: float
    """Lower is better."""
    in_words: Callable[[float], str] = amount
    """Words a difference between two values."""
    about: str | None = None


class Summary(NamedTuple):
    """A problem in a planner's words, to check that its file was understood."""

    text: str
    draw: Callable[[], Chart] | None = None
    """Called only where a picture can be shown."""


@dataclass(frozen=True, eq=False)
class Kind:
    """A kind of plan: how its problems are read and solved, and its plans shown and saved."""

    subject: str
    """Completes `a spreadsheet of …`."""
    about: str
    """A sentence on its table, for the help of the page and the command line."""
    problem: type[UserProblem]
    plan: type[Plan]
    formats: Formats
    """The files that it reads."""
    planner: Callable[[Any, int | None], Planner[Any]]
    """Makes the planner from a problem and a number of threads, None for all cores."""
    chart: Callable[[Any], Chart]
    changes: Callable[[Any, Any], Changes]
    """Compares an earlier plan with today's."""
    summary: Callable[[Any, str], Summary] = lambda problem, unit: Summary("")
    """Takes a problem and the unit that its file names, if any."""
    warm_up: tuple[Callable[[int], UserProblem], int] | None = None
    """For a compiled solver: a maker of small problems, and enough moves to run every kernel."""
    steady_planner: Callable[[Any, Any], Planner[Any]] | None = None
    """Makes a planner, from a problem and an earlier plan, that puts a price on each change."""
    movable: str = "things"
    """What `Changes.moved` counts, such as `operations`."""
    views: Mapping[str, Callable[[Any], View]] = field(default_factory=dict)
    first_views: Callable[[Any], Mapping[str, Callable[[Any], View]]] = lambda plan: {}
    """Those that come before the chart of this plan, since they show what is wrong with it."""
    figures: Callable[[Any], Mapping[str, Figure]] = lambda plan: {}
    periods: Callable[[Any], Mapping[str, Callable[[], Chart]]] = lambda plan: {}
    """Charts to choose from in place of `chart`, for a long plan. The first is shown at first."""
    options: Callable[[Any], Sequence[Field]] = lambda problem: ()
    """What can be said of a problem beside its file. Each is an argument of `read_problem`."""
    what_ifs: Callable[[Any], Sequence[WhatIf]] = lambda plan: ()
    """Changes to try on a plan. They need a `steady_planner`."""
    before_and_after: Callable[[Any, Any], tuple[Chart, Chart]] | None = None
    """Draws an earlier plan and today's alike, with what moved. `chart` does if there is none."""
    files: Mapping[str, Download] = field(default_factory=COMMON_FILES.copy)
    """Its downloads, by suffix."""
    templates: Callable[[], Mapping[str, SampleFile]] = dict
    examples: Callable[[], Mapping[str, Example]] = dict

    def checked_plan(self, problem: UserProblem, decisions: NDArray[Any], claimed: float) -> Plan:
        plan = self.plan(problem, decisions)
        plan.check(claimed)
        return plan

    def changes_since(self, earlier: Plan, plan: Plan, title: str = "") -> Changes:
        return replace(self.changes(earlier.spelled_as_in(plan.problem), plan), since=title)

    def file(self, plan: Plan, suffix: str) -> bytes:
        """The content of a file whose name ends in `suffix`."""
        if wanted := self.files.get(suffix.lower()):
            return wanted.write(plan)
        raise CigarError(f"This plan can be saved as {' or '.join(self.files)}.")
