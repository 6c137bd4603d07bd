from typing import Annotated

from numpy.random import Generator

from cigar_core.domains.base import Domain, Drawing
from cigar_core.domains.local_search import LocalSearchSettings
from cigar_core.domains.tsp.problem import MAP_SIZE, Cities
from cigar_core.numerics.problem import Genome, Genomes, Improve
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
        from cigar_core.domains.tsp.local_search import kick_step

        return kick_step(problem, settings.local_search)

    def is_sound(self, problem: Cities) -> bool:
        return bool(((problem.points >= 0) & (problem.points <= MAP_SIZE)).all())

    def draw(self, problem: Cities, genome: Genome, population: Genomes | None = None) -> Drawing:
        from cigar_core.domains.tsp.figure import draw

        return draw(problem, genome)
