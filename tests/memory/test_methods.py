import numpy as np
import pytest
from scipy import stats

from cigar_core.domains import load_domain, make_settings
from cigar_core.encodings import Bits
from cigar_core.engine import NO_CASE, Population
from cigar_core.experiment.fates import case_table, help_matrix, injection_table
from cigar_core.experiment.runner import UnitRunner
from cigar_core.memory.retrieval import retrieval
from cigar_core.memory.seeding import of_stage

CASES = np.tril(np.ones((11, 10), np.uint8), -1)  # case k has k ones
BEST_ALL_ONES_WORST_FOUR = Population(CASES[[10, 4]], np.array([1.0, 0.0]), np.arange(2))


def retrieved(strategy, count, rng=None, cases=CASES):
    chosen = retrieval(strategy, cases, count)
    return chosen.choose(BEST_ALL_ONES_WORST_FOUR, Bits(10), rng).tolist()


def unit_of(method, **values):
    settings = make_settings({"domain": "circuits", "problems": 8} | values)
    return UnitRunner(load_domain(settings.domain), settings, method, 0).advance().unit


def test_strict_strategies_take_the_closest_and_the_farthest():
    assert retrieved("closest", 3) == [10, 9, 8]
    assert retrieved("farthest", 4) == [10, 9, 8, 0]


@pytest.mark.parametrize(
    ("strategy", "weights"),
    [("probably-closest", np.arange(11)), ("probably-farthest", np.abs(np.arange(11) - 4))],
)
def test_the_lottery_has_the_papers_distribution(strategy, weights):
    rng = np.random.default_rng(5)
    counts = np.bincount([retrieved(strategy, 1, rng)[0] for _ in range(5000)], minlength=11)
    assert not counts[weights == 0].any()
    expected = 5000 * weights[weights > 0] / weights.sum()
    assert stats.chisquare(counts[weights > 0], expected).pvalue > 0.01


def test_one_injection_has_no_case_twice_and_ends_even_if_nothing_appeals():
    rng = np.random.default_rng(0)
    assert sorted(retrieved("probably-closest", 10, rng)) == list(range(1, 11))
    assert retrieved("probably-closest", 2, rng, np.zeros((5, 10), np.uint8)) == []


@pytest.mark.parametrize(
    ("stage", "found", "wanted", "positions"),
    [
        ("early", 9, 3, [2, 1, 0]),
        ("middle", 9, 5, [5, 4, 3]),
        ("late", 9, 1, [8]),
        ("mix", 9, 3, [8, 4, 0]),
        ("late", 1, 3, [0]),
    ],
)
def test_stages_are_thirds_of_a_run(stage, found, wanted, positions):
    assert of_stage(found, stage, wanted).tolist() == positions


@pytest.mark.parametrize(
    ("values", "size", "generations"),
    [({}, 3, [0, 5, 10, 15, 20, 25]), ({"inject_percent": 20, "inject_every": 12}, 6, [0, 12, 24])],
)
def test_cigar_injects_its_share_at_its_interval(values, size, generations):
    injections = unit_of("cigar", **values).runs[-1].injections
    assert injections["generation"].tolist() == np.repeat(generations, size).tolist()


def test_injected_cases_are_earlier_ones_scored_again_on_the_new_problem():
    unit = unit_of("cigar")
    for problem, run, known in zip(unit.problems, unit.runs, unit.case_base.starts, strict=False):
        cases = run.injections["case"]
        assert (cases < known).all()
        assert (problem.evaluate(unit.case_base.genomes[cases]) == run.injections["value"]).all()


def test_each_control_injects_what_its_name_says():
    finals = unit_of("final-only")
    assert set(finals.runs[-1].injections["case"]) <= set(finals.case_base.finals)
    assert set(unit_of("immigrants").runs[0].injections["case"]) == {NO_CASE}
    previous = unit_of("previous-best")
    assert previous.runs[-1].injections["case"].tolist() == [previous.case_base.finals[-2]]


def test_problem_similarity_seeds_the_first_population_from_the_nearest_problem():
    unit = unit_of("cigar-problem", domain="tsp", stream="mixed", problems=12, generations=30)
    *earlier, last = (problem.points for problem in unit.problems)
    nearest = np.argmin([np.abs(points - last).sum() for points in earlier])
    seeds = unit.runs[-1].injections
    assert seeds["evaluations"].tolist() == list(range(1, 11))
    assert unit.case_base.sources(seeds["case"])[0] == nearest


def test_replacing_random_members_keeps_the_best_and_differs_from_replacing_the_worst():
    worst, random = (
        unit_of("cigar", replace=who, inject_percent=50) for who in ("worst", "random")
    )
    assert [run.best for run in worst.runs] != [run.best for run in random.runs]
    assert all(run.best == run.trace["value"][-1] for run in random.runs)


def test_help_is_the_share_of_each_answer_that_descends_from_each_problem():
    unit = unit_of("cigar", problems=20)
    injections, matrix = injection_table(unit, 0), help_matrix(unit, 100)
    shares = injections.groupby(["source_problem", "problem"])["share"].sum()
    assert matrix[tuple(zip(*shares.index, strict=True))] == pytest.approx(shares.to_numpy())
    assert 0 < matrix.sum(axis=0).max() <= 1 + 1e-9
    assert not np.tril(matrix).any()
    assert case_table(unit)["ancestor"].sum() == injections["ancestor"].sum()
