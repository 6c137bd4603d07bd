"""The same plain GA in DEAP, pymoo and PyGAD, each scoring with our compiled fitness.

Each function returns the best objective found and the evaluations spent.
"""

import random
from array import array
from collections.abc import Callable
from typing import Any

import numpy as np
from deap import algorithms, base, tools

from cigar_core.domains import DomainProblem
from cigar_core.encodings import Bits, Reals, Sequence, Tour
from cigar_core.settings.search import Settings

Outcome = tuple[float, int]


class Fitness(base.Fitness):
    weights = (1.0,)


class Individual(array):
    """Copied as one block of memory, in place of DEAP's usual deepcopy."""

    __slots__ = ("fitness",)


def cheap_clone(genes: array) -> Individual:
    copy = Individual(genes.typecode, genes)
    copy.fitness = Fitness()
    return copy


def run_deap(problem: DomainProblem, settings: Settings, seed: int) -> Outcome:
    """DEAP as its manual has it: a toolbox, `varAnd`, `selBest` and one call for each genome."""
    first, toolbox = _deap_start(problem, settings, seed)
    sign, kind = 1 if problem.maximise else -1, np.dtype((first[0].typecode, len(first[0])))

    def evaluate(one: Individual) -> tuple[float]:
        return (sign * problem.evaluate(np.frombuffer(one, kind)).item(),)

    def score(group: list[Individual]) -> list[Individual]:
        for one, values in zip(group, toolbox.map(evaluate, group), strict=True):
            one.fitness.values = values
        return group

    population = score(first)
    for _ in range(settings.generations):
        children = algorithms.varAnd(_roulette(population), toolbox, settings.crossover, 1.0)
        population = tools.selBest(score(children) + population, len(population))
    return sign * population[0].fitness.values[0], settings.budget


def run_deap_stripped(problem: DomainProblem, settings: Settings, seed: int) -> Outcome:
    """Only DEAP's operators: its loop and bookkeeping are bypassed, and scoring is in batches."""
    first, toolbox = _deap_start(problem, settings, seed)
    sign, kind = 1 if problem.maximise else -1, np.dtype((first[0].typecode, len(first[0])))

    def score(group: list[Individual]) -> list[Individual]:
        values = sign * problem.evaluate(np.frombuffer(bytearray().join(group), kind))
        for one, value in zip(group, values.tolist(), strict=True):
            one.fitness.wvalues = (value,)
        return group

    population = score(first)
    for _ in range(settings.generations):
        children = list(map(cheap_clone, _roulette(population)))
        for one, other in zip(children[::2], children[1::2], strict=True):
            if random.random() < settings.crossover:
                toolbox.mate(one, other)
        for child in children:
            toolbox.mutate(child)
        population = tools.selBest(score(children) + population, len(population), "fitness.wvalues")
    return sign * population[0].fitness.wvalues[0], settings.budget


def _deap_start(
    problem: DomainProblem, settings: Settings, seed: int
) -> tuple[list[Individual], Any]:
    random.seed(seed)
    first = problem.encoding.random(settings.population, np.random.default_rng(seed))
    toolbox = base.Toolbox()
    toolbox.clone = cheap_clone
    toolbox.mate, toolbox.mutate = _deap_operators(problem.encoding, settings.mutation)
    return [cheap_clone(array(first.dtype.char, row.tobytes())) for row in first], toolbox


def _roulette(population: list[Individual]) -> list[Individual]:
    # DEAP's own roulette takes quadratic time, and fails on a minimised objective.
    values = [one.fitness.wvalues[0] for one in population]
    worst = min(values) - 1e-9
    return random.choices(population, [value - worst for value in values], k=len(values))


def _deap_operators(encoding: Any, rate: float) -> tuple[Callable[..., Any], Callable[..., Any]]:
    def swap(genome: Individual) -> tuple[Individual]:
        if random.random() < rate:
            one, other = random.randrange(len(genome)), random.randrange(len(genome))
            genome[one], genome[other] = genome[other], genome[one]
        return (genome,)

    if isinstance(encoding, Bits):
        return tools.cxTwoPoint, lambda genome: tools.mutFlipBit(genome, rate)
    if isinstance(encoding, Reals):
        step = 0.1 * (encoding.high - encoding.low)
        return (
            lambda one, other: tools.cxBlend(one, other, 0.5),
            lambda genome: tools.mutGaussian(genome, 0, step, rate),
        )
    # DEAP has no greedy crossover; order crossover is its usual one for tours.
    return tools.cxOrdered if isinstance(encoding, Tour) else tools.cxTwoPoint, swap


def run_pymoo(problem: DomainProblem, settings: Settings, seed: int) -> Outcome:
    from pymoo.algorithms.soo.nonconvex.ga import GA
    from pymoo.core.problem import Problem
    from pymoo.operators.crossover.ox import OrderCrossover
    from pymoo.operators.crossover.pntx import TwoPointCrossover
    from pymoo.operators.mutation.bitflip import BitflipMutation
    from pymoo.operators.mutation.inversion import InversionMutation
    from pymoo.optimize import minimize

    encoding, sign = problem.encoding, -1 if problem.maximise else 1
    first = encoding.random(settings.population, np.random.default_rng(seed))
    two_point, inversion = TwoPointCrossover(), InversionMutation(settings.mutation)
    operators = {
        Bits: {"crossover": two_point, "mutation": BitflipMutation(prob_var=settings.mutation)},
        Sequence: {"crossover": two_point, "mutation": inversion},
        Tour: {"crossover": OrderCrossover(), "mutation": inversion},
        Reals: {},
    }[type(encoding)]

    class Posed(Problem):
        def _evaluate(self, genomes: Any, out: dict[str, Any], *args: Any, **kwargs: Any) -> None:
            out["F"] = sign * problem.evaluate(np.ascontiguousarray(genomes, first.dtype))

    low, high = _range(encoding)
    sampling = first.astype(bool) if isinstance(encoding, Bits) else first
    algorithm = GA(settings.population, sampling, eliminate_duplicates=False, **operators)
    posed = Posed(n_var=encoding.length, xl=low, xu=high)
    found = minimize(posed, algorithm, ("n_eval", settings.budget), seed=seed)
    return sign * float(found.F[0]), found.algorithm.evaluator.n_eval


def run_pygad(problem: DomainProblem, settings: Settings, seed: int) -> Outcome:
    import pygad

    encoding, sign = problem.encoding, 1 if problem.maximise else -1
    first = encoding.random(settings.population, np.random.default_rng(seed))
    values: list[float] = []

    def fitness(ga: Any, genomes: Any, rows: Any) -> Any:
        scores = sign * problem.evaluate(np.ascontiguousarray(genomes, first.dtype))
        values.extend(scores)
        return scores

    low, high = _range(encoding)
    swaps = isinstance(encoding, Sequence | Tour)
    pygad.GA(
        num_generations=settings.generations,
        num_parents_mating=settings.population // 2,
        fitness_func=fitness,
        fitness_batch_size=settings.population,
        initial_population=first,
        gene_type=float if isinstance(encoding, Reals) else int,
        # It has no crossover for permutations, so tours are only mutated.
        crossover_type=None if isinstance(encoding, Tour) else "two_points",
        mutation_type="swap" if swaps else "random",
        mutation_probability=settings.mutation,
        mutation_by_replacement=not swaps,
        random_mutation_min_val=low,
        random_mutation_max_val=high + isinstance(encoding, Bits),
        random_seed=seed,
        suppress_warnings=True,
    ).run()
    return sign * max(values), len(values)


def _range(encoding: Any) -> tuple[float, float]:
    if isinstance(encoding, Reals):
        return encoding.low, encoding.high
    return 0, 1 if isinstance(encoding, Bits) else encoding.length - 1
