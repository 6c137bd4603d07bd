"""Job shops: the paper's benchmark here and in `problem`, and users' shops in `kind`."""

from typing import Annotated

import numpy as np
from numpy.random import Generator

from cigar_core.domains.base import Domain, Drawing
from cigar_core.domains.editing import Editor
from cigar_core.domains.jobshop.problem import LONGEST_TASK, Workshop
from cigar_core.domains.local_search import LocalSearchSettings
from cigar_core.domains.parts import AnswerParts
from cigar_core.numerics.problem import Genome, Genomes, Improve
from cigar_core.output.sketch import Sketch
from cigar_core.settings.controls import setting
from cigar_core.settings.search import (
    Crossover,
    Generations,
    InjectEvery,
    Mutation,
    PopulationSize,
)


class JobShopSettings(LocalSearchSettings):
    SETUP_COST = 75
    MOVE_COST = 1
    MAX_MOVES_PER_GENERATION = 300_000

    population: PopulationSize = 100
    generations: Generations = 100
    crossover: Crossover = 1.0
    mutation: Mutation = 0.5
    inject_every: InjectEvery = 10
    change: Annotated[
        float,
        setting(
            "How much the problems differ (% of tasks)",
            "Each problem is the same workshop with this share of its task times changed.",
            "basic",
            (0, 100),
        ),
    ] = 40.0
    shift: Annotated[
        float,
        setting(
            "Largest change of a task (%)",
            "The most that a changed task gains or loses, as a share of the longest task.",
            "problem",
            (0, 100),
        ),
    ] = 20.0
    jobs: Annotated[int, setting("Jobs", "The orders to be made.", "problem", (2, 100))] = 15
    machines: Annotated[
        int, setting("Machines", "Every job visits each machine once.", "problem", (2, 30))
    ] = 15


class JobShop(Domain[JobShopSettings, Workshop]):
    title = "Job shop"
    summary = "Order the work on a factory's machines so that the last job finishes early."
    about_genes = (
        "A schedule is built one task at a time, and each gene picks the unfinished job whose "
        "next task is placed."
    )
    objective = "Finishing time (makespan)"
    maximise = False
    settings = JobShopSettings
    problem = Workshop

    def stranger(self, settings: JobShopSettings, rng: Generator) -> Workshop:
        routes = np.tile(np.arange(settings.machines), (settings.jobs, 1))
        durations = rng.integers(1, LONGEST_TASK + 1, routes.shape)
        return Workshop(rng.permuted(routes, axis=1), durations)

    def relative(
        self, founder: Workshop, previous: Workshop, settings: JobShopSettings, rng: Generator
    ) -> Workshop:
        durations = founder.durations.copy()
        changed = rng.permutation(durations.size)[: round(durations.size * settings.change / 100)]
        most = round(durations.max() * settings.shift / 100)
        durations.flat[changed] += rng.integers(-most, most + 1, len(changed))
        return Workshop(founder.machines, np.maximum(durations, 1))

    def local_search(self, problem: Workshop, settings: JobShopSettings) -> Improve | None:
        if not settings.local_search:
            return None
        from cigar_core.domains.jobshop.local_search import tabu_step

        return tabu_step(problem, settings.local_search)

    def answer_parts(self, problem: Workshop, answer: Genome) -> AnswerParts:
        from cigar_core.domains.jobshop.explanation import MachineOrders

        return MachineOrders(problem, answer)

    def is_sound(self, problem: Workshop) -> bool:
        visits_each_once = np.sort(problem.machines) == np.arange(problem.machines.shape[1])
        # A shift can at most double the longest task.
        lasts = (problem.durations >= 1) & (problem.durations <= 2 * LONGEST_TASK)
        return bool((visits_each_once & lasts).all())

    def editor(self) -> Editor[Workshop]:
        from cigar_core.domains.jobshop.editor import ShopEditor

        return ShopEditor()

    def sketch(self, problem: Workshop, genomes: Genomes) -> Sketch:
        from cigar_core.domains.jobshop.sketch import sketch

        return sketch(problem, genomes)

    def draw(self, problem: Workshop, genome: Genome, population: Genomes | None = None) -> Drawing:
        from cigar_core.domains.jobshop.gantt import CAPTION, gantt

        jobs, machines = problem.machines.shape
        starts = problem.starts(genome)
        makespan = (starts + problem.durations).max()
        figure = gantt(
            np.arange(jobs).repeat(machines),
            problem.machines.ravel(),
            starts.ravel().astype(np.float64),
            problem.durations.ravel().astype(np.float64),
            [str(job + 1) for job in range(jobs)],
            [f"Machine {machine + 1}" for machine in range(machines)],
        )
        facts = {
            "Finishing time": f"{makespan:,}",
            "Machines busy": f"{problem.durations.sum() / (machines * makespan):.0%}",
        }
        return Drawing(figure, CAPTION, facts, x_is_objective=True)
