"""Test functions of real numbers, whose minimum drifts from one problem to the next."""

from typing import Annotated

import numpy as np
from numpy.random import Generator

from cigar_core.domains.base import Domain, Drawing
from cigar_core.domains.editing import Editor
from cigar_core.domains.functions.problem import FUNCTIONS, Landscape
from cigar_core.domains.parts import AnswerParts
from cigar_core.numerics.problem import Genome, Genomes
from cigar_core.output.sketch import Sketch
from cigar_core.settings.controls import setting
from cigar_core.settings.search import Settings

INNER_BOX = 0.8
"""The optimum stays within this share of the reach, away from the walls."""


class FunctionSettings(Settings):
    change: Annotated[
        float,
        setting(
            "How much the problems differ (% drift)",
            "How far the lowest point wanders from one problem to the next, along each axis, as a "
            "share of the landscape's width.",
            "basic",
            (0, 50),
        ),
    ] = 1.0
    function: Annotated[
        str,
        setting(
            "Landscape",
            "The shape of the ground: Rastrigin's function, or one of De Jong's five.",
            "problem",
            choices={name: function.label for name, function in FUNCTIONS.items()},
        ),
    ] = "rastrigin"
    dimensions: Annotated[
        int, setting("Dimensions", "How many numbers make up a solution.", "problem", (2, 200))
    ] = 10


class Functions(Domain[FunctionSettings, Landscape]):
    title = "Landscapes"
    summary = "Find the lowest point of a bumpy landscape that keeps drifting."
    objective = "Height found"
    maximise = False
    settings = FunctionSettings
    problem = Landscape

    def stranger(self, settings: FunctionSettings, rng: Generator) -> Landscape:
        limit = INNER_BOX * FUNCTIONS[settings.function].reach
        return Landscape(settings.function, rng.uniform(-limit, limit, settings.dimensions))

    def relative(
        self, founder: Landscape, previous: Landscape, settings: FunctionSettings, rng: Generator
    ) -> Landscape:
        reach = FUNCTIONS[settings.function].reach
        drift = rng.normal(0, 2 * reach * settings.change / 100, settings.dimensions)
        optimum = np.clip(previous.optimum + drift, -INNER_BOX * reach, INNER_BOX * reach)
        return Landscape(settings.function, optimum)

    def editor(self) -> Editor[Landscape]:
        from cigar_core.domains.functions.editor import LandscapeEditor

        return LandscapeEditor()

    def sketch(self, problem: Landscape, genomes: Genomes) -> Sketch:
        from cigar_core.domains.functions.sketch import sketch

        return sketch(problem, genomes)

    def answer_parts(self, problem: Landscape, answer: Genome) -> AnswerParts:
        from cigar_core.domains.functions.explanation import Coordinates

        return Coordinates(problem, answer)

    def draw(
        self, problem: Landscape, genome: Genome, population: Genomes | None = None
    ) -> Drawing:
        from cigar_core.domains.functions.figure import draw

        return draw(problem, genome, population)
