"""A user's problem, as plain data with the user's own names."""

import unicodedata
from dataclasses import dataclass
from typing import Literal, TypeAlias

from cigar_core.problem import Floats, Ints

Metric: TypeAlias = Literal[
    "plane", "globe", "matrix", "EUC_2D", "CEIL_2D", "ATT", "GEO", "MAN_2D", "MAX_2D"
]
"""`plane` is unrounded Euclidean, `globe` great-circle km; capitals are TSPLIB's rules."""

MAX_OPERATIONS = 20_000
MAX_STOPS = 10_000
MAX_MATRIX_STOPS = 2_000
MAX_NUMBER = 1e11
"""Of a duration, distance or coordinate: sums of whole numbers this large stay exact."""


def name_key(name: str) -> str:
    """Equal for names that differ only in capitals, spacing or a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().rstrip(".").split())


@dataclass(frozen=True, eq=False)
class Shop:
    """Operations, sorted by job and then by their order within it."""

    job_names: tuple[str, ...]
    machine_names: tuple[str, ...]
    job: Ints
    machine: Ints
    duration: Floats
    step_names: tuple[str, ...]
    """What the file calls each operation within its job; its position from 0 if nothing."""


@dataclass(frozen=True, eq=False)
class Stops:
    names: tuple[str, ...]
    metric: Metric
    points: Floats | None
    """(x, y), or (latitude, longitude) for `globe` and `GEO`. With `matrix`, for drawing only."""
    matrix: Floats | None
