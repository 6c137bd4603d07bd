"""Settings for domains in which every solution can be improved by local search."""

from typing import Annotated, ClassVar, Self

from pydantic import model_validator

from cigar_core.settings.controls import setting
from cigar_core.settings.search import Settings


class LocalSearchSettings(Settings):
    SETUP_COST: ClassVar[int]
    MOVE_COST: ClassVar[int]
    """Starting a local search, and each of its moves, take about this many evaluations' time."""
    MAX_MOVES_PER_GENERATION: ClassVar[int]
    """A run can be stopped only between generations."""

    local_search: Annotated[
        int,
        setting(
            "Moves of local search",
            "Polish every solution with this many small moves before it is scored, as the Solve "
            "page does. Every method gets the same number. 0 switches it off.",
            "research",
            (0, 10_000),
        ),
    ] = 0

    @property
    def cost(self) -> int:
        extra = self.SETUP_COST + self.MOVE_COST * self.local_search if self.local_search else 0
        return super().cost * (1 + extra)

    @model_validator(mode="after")
    def _generations_stay_short(self) -> Self:
        tries_cases = "adaptive" in self.methods and self.working_set > self.population
        batch = "working_set" if tries_cases else "population"
        if (moves := getattr(self, batch) * self.local_search) > self.MAX_MOVES_PER_GENERATION:
            raise ValueError(
                f"{batch} × moves of local search (local_search) must be at most "
                f"{self.MAX_MOVES_PER_GENERATION:,}; got {moves:,}."
            )
        return self
