from dataclasses import dataclass, field

import numpy as np
import pytest
from scipy import stats

from cigar_core.domains import load_domain, make_settings
from cigar_core.encodings import Bits
from cigar_core.engine import (
    Newcomers,
    Population,
    Rules,
    Search,
    Source,
    elitist,
    evolve,
    generational,
)
from cigar_core.engine.ledger import NOBODY, ancestry
from cigar_core.engine.population import select
from cigar_core.experiment.runner import UnitRunner


@dataclass
class Counting:
    """Ones in a bit string, keeping every value that it gives out."""

    maximise: bool = True
    encoding: Bits = field(default_factory=lambda: Bits(40))
    given: list = field(default_factory=list)

    def evaluate(self, genomes):
        values = genomes.sum(axis=1).astype(float)
        self.given += values.tolist()
        return values


def search_of(problem, population=10, evaluations=205, seed=0, **options):
    rules = Rules(population, evaluations, 0.9, 0.03)
    return Search(problem, rules, np.random.default_rng(seed), **options)


def population_of(fitness, first_id=0):
    ids = first_id + np.arange(len(fitness))
    return Population(ids.astype(np.int16)[:, None].repeat(3, 1), np.array(fitness, float), ids)


@pytest.mark.parametrize("evaluations", [10, 11, 19, 20, 205])
@pytest.mark.parametrize("maximise", [True, False])
def test_a_run_spends_its_budget_exactly_and_reports_what_was_scored(evaluations, maximise):
    problem = Counting(maximise)
    run = evolve(search_of(problem, evaluations=evaluations), Source())
    best = (max if maximise else min)(problem.given)
    assert len(problem.given) == run.evaluations == evaluations
    assert run.best == best == run.best_genome.sum()
    assert run.evaluations_to_best == problem.given.index(best) + 1
    assert run.generation_of_best == problem.given.index(best) // 10


def test_the_trace_has_every_improvement_and_the_cases_every_new_best_of_a_generation():
    problem = Counting()
    run = evolve(search_of(problem), Source())
    so_far = np.maximum.accumulate(problem.given)
    values, first = np.unique(so_far, return_index=True)
    assert run.trace.tolist() == list(zip(first + 1, values, strict=True))
    assert run.cases["value"].tolist() == sorted({*so_far[9::10], so_far[-1]})
    assert run.genomes.sum(axis=1).tolist() == run.cases["value"].tolist()


def test_stop_ends_a_run_early():
    problem = Counting()
    run = evolve(search_of(problem, stop=lambda: len(problem.given) >= 50), Source())
    assert run.evaluations == 50


@pytest.mark.parametrize("seed", range(20))
def test_survivors_are_the_best_of_both_and_children_win_ties(seed):
    rng = np.random.default_rng(seed)
    size = int(rng.choice([4, 30, 400]))
    parents = population_of(np.sort(rng.integers(8, size=size))[::-1])
    children = population_of(rng.integers(9, size=rng.integers(1, size + 1)), size)
    fitness = dict(
        zip([*children.ids, *parents.ids], [*children.fitness, *parents.fitness], strict=True)
    )
    survivors = elitist(parents, children)
    assert survivors.ids.tolist() == sorted(fitness, key=lambda one: -fitness[one])[:size]
    assert (survivors.genomes == survivors.ids[:, None]).all()


def test_generational_survival_keeps_parents_only_to_fill_up():
    survivors = generational(population_of([9, 8, 7]), population_of([1, 2], 3))
    assert survivors.fitness.tolist() == [9, 2, 1]


@pytest.mark.parametrize(
    ("fitness", "chances"),
    [
        ([4, 2, 1], [0.75, 0.25, 0]),
        ([-1, -3, -4], [0.75, 0.25, 0]),
        ([5, 5, 5], [1 / 3] * 3),
        ([2, 2, -np.inf], [0.5, 0.5, 0]),
    ],
)
def test_roulette_weighs_fitness_above_the_worst(fitness, chances):
    parents = select(np.array(fitness, float), 0.7, np.random.default_rng(1).random((20_000, 3)))
    assert np.bincount(parents[:, 0], minlength=3) / 40_000 == pytest.approx(chances, abs=0.01)


def test_pairs_are_crossed_at_the_crossover_rate():
    parents = select(np.zeros(1000), 0.7, np.random.default_rng(1).random((5000, 3)))
    crossed = int((parents[::2, 0] != parents[::2, 1]).sum())
    assert stats.binomtest(crossed, 5000, 0.7).pvalue > 0.01


class Gift(Source):
    """Injects a perfect and a worthless genome, once."""

    def inject(self, search):
        if search.generation == 2:
            self.before = search.population
            genomes = np.array([[1] * 40, [0] * 40], np.uint8)
            search.inject(Newcomers(genomes, np.array([7, 8]), replace_worst=True))
            self.after = search.population


def test_injection_replaces_the_worst_is_charged_and_is_followed():
    problem, gift = Counting(), Gift()
    search = search_of(problem, evaluations=62, keep_history=True)
    run = evolve(search, gift)
    lived = sum(30 in alive for alive in search.generations)
    assert gift.after.ids.tolist() == [30, *gift.before.ids[:8], 31]
    assert len(problem.given) == 62
    assert run.injections.tolist() == [(7, 31, 2, 40.0, lived, 1.0), (8, 32, 2, 0.0, 1, 0.0)]


def test_a_parent_has_half_of_a_family_tree():
    parents = [(NOBODY, NOBODY)] * 4 + [(0, 1), (4, 2), (5, 5)]
    lineage = np.array([(*pair, 0, 0) for pair in parents], np.int32)
    assert ancestry(lineage, 6)[:4].tolist() == [0.25, 0.25, 0.5, 0]


@pytest.mark.parametrize("method", ["ga", "cigar", "adaptive"])
@pytest.mark.parametrize(
    "values",
    [
        {"domain": "circuits", "evaluations": 777},
        {"domain": "circuits", "strategy": "probably-farthest", "generations": 200},
        {"domain": "circuits", "evaluations": 32, "inject_every": 1},
        {"domain": "jobshop", "generations": 150},
        {"domain": "jobshop", "jobs": 2, "machines": 3, "population": 900, "generations": 5},
        {"domain": "tsp"},
        {"domain": "tsp", "cities": 5, "population": 9, "mutation": 0.9},
        {"domain": "functions"},
        {"domain": "functions", "function": "foxholes", "strategy": "probably-farthest"},
        {"domain": "circuits", "inputs": 8, "gates": "simple", "replace": "random"},
        {
            "domain": "allocation",
            "platforms": 32,
            "population": 7,
            "generations": 900,
            "mutation": 0.004,
        },
    ],
)
def test_the_compiled_loop_gives_exactly_what_the_python_loop_gives(values, method):
    settings = make_settings(values | {"problems": 3})
    runner = UnitRunner(load_domain(settings.domain), settings, method, 0).advance()
    problem = runner.unit.problems[0]
    compiled, fast = runner.solve(problem)
    interpreted, slow = runner.solve(problem, keep_history=True)
    assert (fast.compiled, slow.compiled) == (True, False)
    for table in ("trace", "cases", "genomes", "injections"):
        assert np.array_equal(getattr(compiled, table), getattr(interpreted, table))
