"""Round trips: the paper's benchmark here and in `problem`, and users' stops in `kind`."""

from typing import Annotated

import numpy as np
from numpy.random import Generator

from cigar_core.domains.base import Domain, Drawing
from cigar_core.domains.editing import Editor
from cigar_core.domains.local_search import LocalSearchSettings
from cigar_core.domains.parts import AnswerParts
from cigar_core.domains.tsp.problem import MAP_SIZE, Cities
from cigar_core.encodings.permutations import normalise_tours
from cigar_core.numerics.problem import Genome, Genomes, Improve
from cigar_core.output.sketch import Sketch
from cigar_core.settings.controls import setting
from cigar_core.settings.search import Crossover, Generations, PopulationSize


class TspSettings(LocalSearchSettings):
    SETUP_COST = 30
    MOVE_COST = 6
    MAX_MOVES_PER_GENERATION = 100_000

    population: PopulationSize = 100
    generations: Generations = 100
    crossover: Crossover = 0.85
    change: Annotated[
        float,
        setting(
            "How much the problems differ (% of cities)",
            "Each problem is the same map with this share of its cities moved somewhere else.",
            "basic",
            (0, 100),
        ),
    ] = 10.0
    cities: Annotated[int, setting("Cities", "The places to visit.", "problem", (5, 500))] = 50


class Tsp(Domain[TspSettings, Cities]):
    title = "Round trips"
    summary = "Find the shortest round trip that visits every city on a map once."
    objective = "Tour length"
    maximise = False
    settings = TspSettings
    problem = Cities

    def stranger(self, settings: TspSettings, rng: Generator) -> Cities:
        return Cities(rng.uniform(0, MAP_SIZE, (settings.cities, 2)))

    def relative(
        self, founder: Cities, previous: Cities, settings: TspSettings, rng: Generator
    ) -> Cities:
        points = founder.points.copy()
        moved = rng.permutation(len(points))[: round(len(points) * settings.change / 100)]
        points[moved] = rng.uniform(0, MAP_SIZE, (len(moved), 2))
        return Cities(points)

    def local_search(self, problem: Cities, settings: TspSettings) -> Improve | None:
        if not settings.local_search:
            return None
        from cigar_core.domains.tsp.search.network import Network

        network, never = Network.of(problem.distances), np.zeros(1, np.bool_)

        def improve(tours: Genomes, rng: Generator) -> None:
            for tour in tours:
                network.improve(tour, settings.local_search, rng, never)

        return improve

    def answer_parts(self, problem: Cities, answer: Genome) -> AnswerParts:
        from cigar_core.domains.tsp.explanation import Legs

        return Legs(problem, answer)

    def is_sound(self, problem: Cities) -> bool:
        return bool(((problem.points >= 0) & (problem.points <= MAP_SIZE)).all())

    def editor(self) -> Editor[Cities]:
        from cigar_core.domains.tsp.editor import MapEditor

        return MapEditor()

    def sketch(self, problem: Cities, genomes: Genomes) -> Sketch:
        from cigar_core.domains.tsp.sketch import sketch

        return sketch(problem, genomes)

    def draw(self, problem: Cities, genome: Genome, population: Genomes | None = None) -> Drawing:
        from cigar_core.domains.tsp.map import CAPTION, tour_map

        # Two drawings of one map then start at the same city.
        order, length = normalise_tours(genome[None])[0], problem.evaluate(genome[None])[0]
        facts = {"Tour length": f"{length:,.0f}", "Cities": str(len(order))}
        return Drawing(tour_map(problem.points, order), CAPTION, facts)
