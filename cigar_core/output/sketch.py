"""Plain pictures of many solutions to one problem, light enough for a browser to animate."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

WIDTH = 1000
"""Of every sketch. x runs to the right and y downwards."""
METHOD_COLOUR = "currentColor"
TEXT_COLOUR = "var(--text)"
DOT = "M%d %dh0"
"""The path of a point, which a line's round ends make a dot."""
SEGMENT = "M%d %dL%d %d"
BAR = "M%d %dh%d"
"""Takes the x and y of the middle of its left side, and its length."""


@dataclass(frozen=True)
class Layer:
    """Marks of one style."""

    kind: Literal["line", "dashes", "bars", "area", "text", "shades"]
    frames: Sequence[Any]
    """One for each solution, or a single one for all. Each is an SVG path; for `text`, a list of
    x, y and text; for `shades`, rows of digits from 0 (dark) to 9 that fill the picture."""
    colour: str = TEXT_COLOUR
    size: float = 6
    """The thickness of a line or of an area's dark outline, or the height of text."""
    opacity: float = 1.0


@dataclass(frozen=True)
class Sketch:
    height: int
    layers: Sequence[Layer]
    """From the back to the front."""
    caption: str = ""
    """How to read it."""

    def plain(self) -> dict[str, Any]:
        """As JSON holds it."""
        return vars(self) | {"layers": [vars(layer) for layer in self.layers]}

    def thumbnail(self) -> "Sketch":
        """Without what is too fine for a small picture."""
        layers = [
            replace(layer, frames=[[row[::3] for row in rows[::3]] for rows in layer.frames])
            if layer.kind == "shades"
            else layer
            for layer in self.layers
            if layer.kind != "text"
        ]
        return Sketch(self.height, layers)


def path(template: str, *columns: ArrayLike) -> str:
    """An SVG path: `template` once for each row of the columns, which are rounded."""
    numbers = np.rint(np.column_stack(np.broadcast_arrays(*columns))).astype(np.int64)
    return template * len(numbers) % tuple(numbers.ravel().tolist())


def labels(x: ArrayLike, y: ArrayLike, texts: Iterable[object]) -> list[tuple[int, int, str]]:
    """A frame of a `text` layer. Each text is centred on its place."""
    places = np.rint(np.column_stack(np.broadcast_arrays(x, y))).astype(np.int64).tolist()
    return [(left, top, str(text)) for (left, top), text in zip(places, texts, strict=True)]
