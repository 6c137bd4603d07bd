"""The answer in its problem's own terms."""

import re
from itertools import pairwise

import numpy as np
import pytest
from typer.testing import CliRunner

from cigar_core import explain_run, run_experiment
from cigar_core.cli import app
from cigar_core.domains import BUILT_IN, load_domain, make_settings
from cigar_core.domains.circuits.problem import Circuit, input_table
from cigar_core.domains.circuits.wiring import outputs
from cigar_core.domains.jobshop.problem import Workshop
from cigar_core.domains.parts import SEVERAL_PROBLEMS, THIS_SEARCH
from cigar_core.domains.tsp.problem import Cities
from cigar_core.engine import NO_CASE
from cigar_core.engine.ledger import FATHER, MOTHER, NATIVE, NOBODY, SOURCE
from cigar_core.explain.solution import FRESH_SEARCHES, RANDOM_SOLUTIONS, are_shared, trace_origins
from cigar_core.exports.report import html_report

SMALL = {"problems": 5, "repeats": 1, "population": 30, "generations": 30, "inject_every": 3}
SIZES = {"jobshop": {"jobs": 6, "machines": 5}, "tsp": {"cities": 15}}


def small(domain, **changes):
    return run_experiment(domain, **SMALL | SIZES.get(domain, {}) | changes)


def remark(domain, problem, genome):
    [said] = load_domain(domain).answer_parts(problem, np.array(genome)).remarks()
    return " ".join(said)


@pytest.mark.parametrize("domain", BUILT_IN)
def test_every_domain_speaks_of_its_solution_first_and_credits_only_ancestors(domain):
    results = small(domain)
    explained = explain_run(results)
    assert [finding.kind for finding in explained.findings[:3]] == ["solution", "shared", "origin"]
    assert next(iter(explained.charts())) == "solution"
    parts = explained.explanation.solution.parts
    assert parts.held_by(explained.explanation.history.answer).all()
    injections = explained.injections()
    ancestors = set(injections[injections["share"] > 0]["source_problem"])
    assert set(explained.parts()["source_problem"].dropna()) <= ancestors
    named = re.findall(r"problem (\d+)", explained.findings[2].evidence)
    assert {int(number) - 1 for number in named} <= ancestors

    plain = explain_run(results, method="ga")
    assert "origin" not in [finding.kind for finding in plain.findings]
    assert set(plain.parts()["origin"]) == {"Found in this search"}


def test_the_command_and_the_offline_report_say_the_same(home):
    results = small("jobshop")
    explained = explain_run(results)
    assert explained.parts()["source_problem"].notna().any()
    printed = CliRunner().invoke(app, ["explain", results.save()]).stdout
    assert printed.splitlines()[2] == explained.findings[0].headline
    page = html_report(results.experiment).decode()
    for finding in explained.findings[:3]:
        assert f"{finding.headline}. {finding.evidence}" in page


def test_a_converged_population_shares_nothing_where_every_order_is_as_good():
    """On one machine every schedule finishes at the same time."""
    domain = load_domain("jobshop")
    shop = Workshop(np.zeros((12, 1), np.int64), np.arange(1, 13)[:, None])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(domain, "stranger", lambda *_: shop)
        explained = explain_run(small("jobshop", change=0, population=6, generations=100))
    assert explained.findings[1].headline == "None of its machine orders sets good schedules apart"


def test_only_what_is_clearly_more_common_in_good_solutions_is_shared():
    good, random = np.array([40, 40, 20, 38]), np.array([1000, 900, 10, 400])
    assert are_shared(good, random).tolist() == [False, False, False, True]
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(40):
        chances = rng.random(1500)
        counts = (rng.binomial(size, chances) for size in (FRESH_SEARCHES, RANDOM_SOLUTIONS))
        alarms += are_shared(*counts).any()
    assert alarms <= 4


def test_a_part_is_credited_to_the_problem_whose_case_passed_it_on():
    class Ones:
        names = "abcdef"
        held_by = staticmethod(lambda genome: genome == 1)

    class Cases:
        genomes = np.array([[1, 1, 0, 1, 0, 0], [0, 1, 0, 0, 0, 0]])
        sources = staticmethod(lambda cases: cases + 7)

    family = [
        ([1, 1, 0, 1, 0, 0], NOBODY, NOBODY, 0),
        ([0, 1, 0, 0, 1, 0], NOBODY, NOBODY, 1),  # improved on arrival, and so gained e
        ([0, 0, 1, 0, 0, 0], NOBODY, NOBODY, NO_CASE),
        ([1, 1, 0, 0, 1, 0], 0, 1, NATIVE),  # loses d, which its child finds again
        ([1, 1, 1, 1, 1, 1], 3, 2, NATIVE),
    ]
    lineage = np.zeros((len(family), 5), np.int32)
    lineage[:, [MOTHER, FATHER, SOURCE]] = [member[1:] for member in family]
    genomes = np.array([member[0] for member in family])
    origins, _ = trace_origins(Ones, lineage, genomes, 4, Cases)
    assert origins.tolist() == [7, SEVERAL_PROBLEMS, *[THIS_SEARCH] * 4]


def test_a_schedule_is_told_by_its_critical_path_and_its_orders():
    shop = Workshop(np.array([[0, 1], [0, 1]]), np.array([[1, 5], [3, 2]]))
    first, second = np.zeros(4, np.int16), np.array([1, 1, 0, 0], np.int16)
    said = remark("jobshop", shop, first)
    assert "A chain of 3 tasks sets the finishing time, 8" in said
    assert "machine 2, 88% of the time. No schedule can finish before 7, since machine 2" in said
    parts = load_domain("jobshop").answer_parts(shop, first)
    assert parts.names == [f"job 1 before job 2 on machine {machine}" for machine in (1, 2)]
    assert not parts.held_by(second).any()


def test_a_leg_is_the_same_from_any_start_and_in_either_direction():
    rng = np.random.default_rng(0)
    cities, tour = Cities(rng.random((7, 2))), rng.permutation(7)
    parts = load_domain("tsp").answer_parts(cities, tour)
    assert parts.held_by(np.roll(tour[::-1], 3)).all()
    for other in (rng.permutation(7) for _ in range(20)):
        legs = {frozenset(leg) for leg in pairwise([*other, other[0]])}
        expected = [frozenset(leg) in legs for leg in pairwise([*tour, tour[0]])]
        assert parts.held_by(other).tolist() == expected


def test_a_crossed_tour_is_told_what_uncrossing_it_saves():
    cities = Cities(np.array([[0, 0], [40, 0], [40, 30], [0, 30]], np.float64))
    assert "from city 3 to city 2 would save 20.0" in remark("tsp", cities, [0, 2, 1, 3])
    assert "No stretch" in remark("tsp", cities, [0, 1, 2, 3])


def test_a_circuit_is_called_parity_exactly_when_it_is():
    circuit, rng, told = Circuit(np.zeros(8, np.uint8), 2, "all"), np.random.default_rng(0), 0
    rules = {
        f"{word} number of inputs {named} is on": (input_table(3)[:, used].sum(axis=1) + flip) % 2
        for flip, word in enumerate(("odd", "even"))
        for named, used in {
            "1, 2": [0, 1],
            "1, 3": [0, 2],
            "2, 3": [1, 2],
            "1–3": [0, 1, 2],
        }.items()
    }
    for genome in circuit.encoding.random(300, rng):
        said, given = remark("circuits", circuit, genome), outputs(*circuit.decode(genome))
        true = [rule for rule, table in rules.items() if (table == given).all()]
        assert [rule for rule in rules if rule in said] == true
        told += len(true)
    assert told


def test_an_allocation_and_a_point_are_told_what_they_lose():
    rng, settings = np.random.default_rng(0), {"platforms": 2}
    problem = load_domain("allocation").founder(
        make_settings({"domain": "allocation", **settings}), rng, 0
    )
    said = remark("allocation", problem, np.zeros(4, np.uint8))
    assert re.match(r"1 of the 2 trips is safe The risk to platform 2 .* to objective 2\.", said)
    settings = make_settings({"domain": "functions", "function": "sphere", "dimensions": 2})
    landscape = load_domain("functions").stranger(settings, rng)
    said = remark("functions", landscape, landscape.optimum + np.array([0.1, 2]))
    assert "on target in 1 of its 2 numbers" in said
    assert "number 2 right would lower it most, by 4." in said


@pytest.mark.parametrize(("local_search", "explained"), [(0, True), (5_000, False)])
def test_the_report_explains_a_run_unless_that_costs_too_much(local_search, explained):
    sizes = {"jobs": 3, "machines": 3, "population": 10, "generations": 10}
    result = run_experiment("jobshop", problems=2, repeats=1, local_search=local_search, **sizes)
    assert ("explanation" in result.charts()) == explained
