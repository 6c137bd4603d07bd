"""`Editor`: how visitors of the playground change a domain's problem by hand."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from cigar_core.numerics.problem import Genomes
from cigar_core.output.sketch import WIDTH, Sketch

P = TypeVar("P")


class Handle(NamedTuple):
    """A place on the board that can be clicked or dragged."""

    label: str
    x: float
    y: float


class Edit(NamedTuple):
    """What the visitor did. `x` and `y` are on the board: where the handle was let go."""

    action: Literal["drag", "click", "ground"]
    handle: int
    x: int
    y: int


@dataclass(frozen=True)
class Board:
    """A picture of the problem alone, with what can be done to it."""

    sketch: Sketch
    handles: Sequence[Handle]
    handle_size: float
    drag: Literal["", "x", "y", "xy"] = ""
    """The directions in which a handle can be dragged."""
    click_handle: bool = False
    click_ground: bool = False
    """Whether a click beside the handles means something."""

    def allows(self, edit: Edit) -> bool:
        offered = {"drag": self.drag, "click": self.click_handle, "ground": self.click_ground}
        on_board = 0 <= edit.x <= WIDTH and 0 <= edit.y <= self.sketch.height
        return bool(offered[edit.action]) and on_board and 0 <= edit.handle < len(self.handles)


class Editor(ABC, Generic[P]):
    settings: Mapping[str, Any]
    """Changes to the domain's preset, with which one run takes a few milliseconds."""
    hint: str
    """One or two plain sentences on what to do with the board."""

    @abstractmethod
    def board(self, problem: P) -> Board: ...

    @abstractmethod
    def apply(self, problem: P, edit: Edit) -> P:
        """The changed problem, or a `SettingsError`. The edit is one that the board allows."""

    def carry(self, genomes: Genomes, problem: P, edit: Edit) -> Genomes:
        """Remembered solutions of `problem`, made to fit it after the edit. It must score none."""
        return genomes

    def settings_for(self, problem: P) -> Mapping[str, Any]:
        """Settings that follow an edited problem's size, so that new ones fit its genomes."""
        return {}
