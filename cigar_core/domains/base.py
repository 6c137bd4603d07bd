"""`Domain`, the base class of each kind of problem that experiments can run."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeAlias, TypeVar

from numpy.random import Generator

from cigar_core.domains.editing import Editor
from cigar_core.domains.parts import AnswerParts
from cigar_core.numerics.problem import Floats, Genome, Genomes, Improve, Problem
from cigar_core.output.sketch import Sketch
from cigar_core.settings.search import Settings

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go


class DomainProblem(Problem, Protocol):
    """A dataclass whose fields are arrays, numbers or strings, so that it can be stored."""

    @property
    def signature(self) -> Floats:
        """A vector. The distance between two problems is their summed absolute difference."""


@dataclass(frozen=True)
class Drawing:
    """A picture of one solution, with key figures and tables."""

    figure: "go.Figure"
    caption: str
    """How to read the figure."""
    facts: dict[str, str] = field(default_factory=dict)
    tables: dict[str, "pd.DataFrame"] = field(default_factory=dict)
    x_is_objective: bool = False
    """Whether the figure is as wide as the objective is large, as a Gantt chart is."""


S = TypeVar("S", bound=Settings)
P = TypeVar("P", bound=DomainProblem)


class Domain(ABC, Generic[S, P]):
    """A kind of problem for experiments: its settings, and how its problems are generated."""

    title: str
    summary: str = ""
    """One plain sentence on what is being solved."""
    about_genes: str = ""
    """One plain sentence on what a gene decides, for explanations of runs."""
    objective: str
    """What is measured, with its unit, as an axis would say it."""
    maximise: bool
    settings: type[S]
    """Its defaults are the domain's preset."""
    problem: type[P]
    preset: Mapping[str, Any] = {}
    """Defaults that are known only once the domain exists."""

    def check_settings(self, settings: S, solved: int = 0) -> None:
        """Refuse settings that this domain cannot run after `solved` earlier problems."""

    @abstractmethod
    def stranger(self, settings: S, rng: Generator) -> P:
        """A random problem of the size that the settings give."""

    def founder(self, settings: S, rng: Generator, family: int) -> P:
        """The base problem of a family of similar problems."""
        return self.stranger(settings, rng)

    @abstractmethod
    def relative(self, founder: P, previous: P, settings: S, rng: Generator) -> P:
        """The next problem of the family: a variation of `founder` or of `previous`."""

    def is_sound(self, problem: P) -> bool:
        """Whether an imported problem, whose arrays have the right shapes, is safe to evaluate."""
        return True

    def local_search(self, problem: P, settings: S) -> Improve | None:
        return None

    def answer_parts(self, problem: P, answer: Genome) -> AnswerParts | None:
        """A run's answer in the problem's own terms, which Explain then begins with."""
        return None

    def draw(self, problem: P, genome: Genome, population: Genomes | None = None) -> Drawing | None:
        """A picture of one solution, among the rest of its population where that helps."""
        return None

    def sketch(self, problem: P, genomes: Genomes) -> Sketch | None:
        """Plain pictures of these solutions on one scale, for the race. Else it draws the genes."""
        return None

    def editor(self) -> Editor[P] | None:
        """How a problem is changed by hand. A domain that has one is in the playground."""
        return None


AnyDomain: TypeAlias = Domain[Any, Any]
