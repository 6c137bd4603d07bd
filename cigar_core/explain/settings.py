"""The settings of an explanation, and of a preset's run."""

from typing import Annotated, Self

from pydantic import model_validator

from cigar_core.explain.schemas import ONE_FROM, ZERO_UP_TO
from cigar_core.settings.controls import Validated, setting
from cigar_core.settings.methods import METHODS
from cigar_core.settings.search import Generations, Mutation, PopulationSize, SearchSettings


class ExplainSettings(Validated):
    fitness_weight: Annotated[
        float,
        setting(
            "Weight of the score",
            "How much a difference in score counts when solutions are grouped. At 0 only their "
            "genes count; at 1 the gap from worst to best counts as much as all genes differing.",
            "search",
            (0, 100),
        ),
    ] = 1.0
    zero_up_to: Annotated[
        float,
        setting(
            "Elect 0 up to",
            "A group's elected schema has a 0 where at most this share of its members have a 1.",
            "research",
            (0, 1),
        ),
    ] = ZERO_UP_TO
    one_from: Annotated[
        float,
        setting(
            "Elect 1 from",
            "A group's elected schema has a 1 where at least this share of its members have a 1.",
            "research",
            (0, 1),
        ),
    ] = ONE_FROM
    weight_limit: Annotated[
        int | None,
        setting(
            "Largest group",
            "The tree is cut into separate groups of at most this many solutions. Empty means 15% "
            "of all.",
            "research",
            (1, 1_000_000),
        ),
    ] = None

    @model_validator(mode="after")
    def _thresholds_are_in_order(self) -> Self:
        if self.zero_up_to >= self.one_from:
            raise ValueError(
                f"Elect 0 up to (zero_up_to) must be below Elect 1 from (one_from); got "
                f"{self.zero_up_to:g} and {self.one_from:g}."
            )
        return self


class PresetSettings(SearchSettings):
    """The thesis's GA. It counts the first population as a generation: its 20 are 19 here."""

    population: PopulationSize = 20
    generations: Generations = 19
    mutation: Mutation = 0.01
    method: Annotated[
        str,
        setting(
            "Method",
            f"With Hypotheses: {METHODS['hypothesis'].help}",
            "search",
            choices={name: METHODS[name].label for name in ("ga", "hypothesis")},
        ),
    ] = "ga"
    survival: Annotated[
        str,
        setting(
            "Who survives",
            "In the thesis children replace their parents, so a good solution can be lost.",
            "search",
            choices={"generational": "Only the children", "elitist": "The best of all"},
        ),
    ] = "generational"


class PresetAndExplainSettings(PresetSettings, ExplainSettings):
    """Both sets of settings, so that a mistyped key is compared with all their names."""
