"""The paper's asset allocation: its settings and its stream of problems."""

from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from numpy.random import Generator

from cigar_core.domains.allocation.problem import KINDS, Assignment
from cigar_core.domains.base import Domain, Drawing
from cigar_core.domains.editing import Editor
from cigar_core.domains.parts import AnswerParts
from cigar_core.numerics.problem import Genome, Genomes
from cigar_core.output.sketch import Sketch
from cigar_core.settings.controls import setting
from cigar_core.settings.search import (
    Crossover,
    Generations,
    InjectEvery,
    PopulationSize,
    Settings,
    StartAtBase,
)


def _weight(title: str, term: str) -> Any:
    return setting(title, f"How much {term} counts in the score.", "problem", (0, 100))


class AllocationSettings(Settings):
    population: PopulationSize = 80
    generations: Generations = 80
    crossover: Crossover = 1.0
    inject_every: InjectEvery = 9
    start_at_base: StartAtBase = True
    change: Annotated[
        int,
        setting(
            "How much the problems differ (swaps)",
            "From one problem to the next, this many swaps reshuffle which objective is safe for "
            "which platform. At 1 neighbours are close; the paper's 10 leaves little in common.",
            "basic",
            (0, 30),
        ),
    ] = 10
    platforms: Annotated[
        int,
        setting("Platforms", "There are as many objectives as platforms.", "problem", (2, 32)),
    ] = 10
    alpha: Annotated[float, _weight("Weight of effectiveness (α)", "achieving objectives")] = 1.0
    beta: Annotated[float, _weight("Weight of synergy (β)", "assets working together")] = 1.0
    gamma: Annotated[float, _weight("Weight of risk (γ)", "risk to the platforms")] = 1.0


class Allocation(Domain[AllocationSettings, Assignment]):
    title = "Asset allocation"
    summary = "Send each platform to the objectives where it does most good at least risk."
    objective = "Allocation score J"
    maximise = True
    settings = AllocationSettings
    problem = Assignment

    def stranger(self, settings: AllocationSettings, rng: Generator) -> Assignment:
        size = settings.platforms
        # Assets of different kinds help each other and those of one kind get in each other's way,
        # both too little to pay for a risky trip: the safe allocation is the best one.
        synergy = rng.uniform(0.002, 0.006, (size, KINDS, KINDS))
        synergy = (synergy + synergy.transpose(0, 2, 1)) * np.where(np.eye(KINDS), -1.5, 0.5)
        return Assignment(
            priority=rng.uniform(0.8, 1.0, size),
            value=rng.uniform(1.0, 1.2, size),
            proficiency=rng.uniform(0.7, 1.0, (size, KINDS)),
            effectiveness=rng.uniform(0.3, 0.6, (size, KINDS, size)),
            synergy=synergy,
            risk=1 - np.eye(size)[rng.permutation(size)],
            weights=np.array([settings.alpha, settings.beta, settings.gamma]),
        )

    def founder(self, settings: AllocationSettings, rng: Generator, family: int) -> Assignment:
        problem = self.stranger(settings, rng)
        return problem if family else replace(problem, risk=1 - np.eye(settings.platforms))

    def relative(
        self,
        founder: Assignment,
        previous: Assignment,
        settings: AllocationSettings,
        rng: Generator,
    ) -> Assignment:
        size = settings.platforms
        orders = [list(range(size)), list(range(size))]
        swaps = rng.integers((2, size, size - 1), size=(settings.change, 3))
        for axis, one, step in swaps.tolist():
            order, other = orders[axis], (one + 1 + step) % size
            order[one], order[other] = order[other], order[one]
        return replace(previous, risk=previous.risk[np.ix_(*orders)])

    def editor(self) -> Editor[Assignment]:
        from cigar_core.domains.allocation.editor import RiskEditor

        return RiskEditor()

    def sketch(self, problem: Assignment, genomes: Genomes) -> Sketch:
        from cigar_core.domains.allocation.sketch import sketch

        return sketch(problem, genomes)

    def answer_parts(self, problem: Assignment, answer: Genome) -> AnswerParts:
        from cigar_core.domains.allocation.explanation import Trips

        return Trips(problem, answer)

    def draw(
        self, problem: Assignment, genome: Genome, population: Genomes | None = None
    ) -> Drawing:
        from cigar_core.domains.allocation.figure import draw

        return draw(problem, genome)
