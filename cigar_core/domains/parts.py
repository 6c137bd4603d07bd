"""An answer as parts that its domain can name, such as the legs of a tour, for Explain."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cigar_core.numerics.problem import Floats, Genome, Ints

if TYPE_CHECKING:
    import plotly.graph_objects as go

THIS_SEARCH, SEVERAL_PROBLEMS = -1, -2
"""The origins of a part other than one earlier problem."""
COMMONPLACE = 0.5
"""A part that more than this share of random solutions have is not the answer's own doing."""
MOST_PROBLEMS_MARKED = 3
SYMBOLS = ("diamond", "square", "triangle-up", "x")


@dataclass(frozen=True, eq=False)
class PartEvidence:
    """For each part of an answer: how common it is, and where the answer got it."""

    among_good: Floats
    """The share of good solutions that have it. Each was found by a separate search."""
    among_random: Floats
    shared: NDArray[np.bool_]
    """Whether most good solutions have it, and clearly more of them than of random ones."""
    origin: Ints
    """An earlier problem, counted from 0; SEVERAL_PROBLEMS; or THIS_SEARCH."""
    largest_source: Ints
    """The earlier problem that most of it leads back to, where it is not from THIS_SEARCH."""
    good_values: Floats
    random_values: Floats
    recalled: Ints
    """The remembered cases that were injected into the run."""

    @property
    def notable(self) -> Ints:
        """The shared parts, the clearest first. If there are none, those that are uncommon."""
        chosen = self.shared if self.shared.any() else self.among_random <= COMMONPLACE
        ranked = np.argsort(self.among_random - self.among_good, kind="stable")
        return np.asarray(ranked[chosen[ranked]], np.int64)


class Remark(NamedTuple):
    headline: str
    evidence: str


class AnswerParts(ABC):
    """What `Domain.answer_parts` returns: one answer, taken apart in its problem's own terms."""

    noun: str
    """What one part is called, such as "leg"."""
    solution: str
    """What one solution is called, such as "tour"."""
    names: Sequence[str]
    """A phrase for each part."""
    caption: str
    """How to read `figure`."""

    @abstractmethod
    def held_by(self, genome: Genome) -> NDArray[np.bool_]:
        """Which of the parts another solution of the same problem has."""

    @abstractmethod
    def remarks(self) -> Iterator[Remark]:
        """What makes the answer as good as it is, and no better."""

    @abstractmethod
    def figure(self, evidence: PartEvidence) -> "go.Figure":
        """The answer, with its notable parts marked by `mark`."""

    def mark(
        self, figure: "go.Figure", evidence: PartEvidence, paths: Mapping[int, Floats]
    ) -> None:
        """Draw parts by their origin. A path is rows of x and y, with a symbol at its middle."""
        from cigar_core.output import theme
        from cigar_core.output.traces import OUTLINE, add_dots, add_line

        colours = (theme.ACCENT, theme.GOOD, theme.PALETTE[3], theme.PALETTE[5])
        styles = iter(zip(colours, SYMBOLS, strict=True))
        for label, parts in _by_origin(evidence.origin, list(paths)).items():
            own = evidence.origin[parts[0]] == THIS_SEARCH
            colour, symbol = (theme.PALETTE[1], "circle") if own else next(styles)
            lines = np.vstack([np.vstack([paths[part], [np.nan, np.nan]]) for part in parts])
            add_line(figure, lines[:, 0], lines[:, 1], colour, 3.5, legendgroup=label)
            x, y = np.transpose([_middle(paths[part]) for part in parts])
            notes = [
                f"{theme.plain(self.names[part])}<br>In {evidence.among_good[part]:.0%} of good "
                f"and {evidence.among_random[part]:.0%} of random {self.solution}s<br>"
                f"{origin_label(evidence.origin[part])}"
                for part in parts
            ]
            listed = {"name": label, "legendgroup": label, "showlegend": True}
            hover = {"hovertext": notes, "hoverinfo": "text", "marker_line": OUTLINE}
            add_dots(figure, x, y, colour, 11, symbol, **listed, **hover)
        figure.update_layout(hovermode="closest", legend_traceorder="normal")


def origin_label(origin: int) -> str:
    if origin >= 0:
        return f"From problem {origin + 1}"
    return "Found in this search" if origin == THIS_SEARCH else "From several earlier problems"


def _by_origin(origins: Ints, parts: list[int]) -> dict[str, list[int]]:
    """The parts under each entry of a legend. Only the chief problems have one of their own."""
    problems = Counter(int(origin) for origin in origins[parts] if origin >= 0)
    named = [problem for problem, _ in problems.most_common(MOST_PROBLEMS_MARKED)]
    groups = {origin_label(o): [part for part in parts if origins[part] == o] for o in named}
    rest = f"From {'other' if named else 'several'} earlier problems"
    groups[rest] = [part for part in parts if origins[part] not in (*named, THIS_SEARCH)]
    groups[origin_label(THIS_SEARCH)] = [part for part in parts if origins[part] == THIS_SEARCH]
    return {label: members for label, members in groups.items() if members}


def _middle(path: Floats) -> Floats:
    middle: Floats = (path[len(path) // 2] + path[(len(path) - 1) // 2]) / 2
    return middle
