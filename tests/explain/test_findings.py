import json
from itertools import product

import numpy as np
import pytest

from cigar_core import SettingsError, explain_run
from cigar_core.domains.circuits import truth_table
from cigar_core.domains.circuits.problem import Circuit
from cigar_core.domains.circuits.schema_figure import FIXED, IDLE, describe_schema
from cigar_core.domains.circuits.wiring import used_gates
from cigar_core.explain import schemas
from cigar_core.explain.bit_functions import BitFunction
from cigar_core.explain.history import NEVER, SNAPSHOT, History
from cigar_core.explain.presets import PRESETS
from cigar_core.jobs.explanations import preset_run

ONES = BitFunction(30, lambda genomes: 0.1 * genomes.sum(axis=1))


def found(explained, kind):
    return [finding for finding in explained.findings if finding.kind == kind]


@pytest.mark.parametrize("seed", range(5))
def test_the_sign_bit_matters_most(seed):
    explained = explain_run("linear", seed=seed)
    assert explained.findings[0].headline == "Gene 0 matters most"
    assert explained.genes()["loss"][0] == 2 * explained.explanation.best


@pytest.mark.parametrize("seed", range(3))
def test_planted_blocks_are_told_from_bits_that_drifted(seed):
    explained = explain_run("planted", seed=seed)
    planted = explained.explanation.subject.problem.function.blocks
    irrelevant = sorted(set(range(40)) - set(planted.ravel()))
    assert sorted(explained.blocks()["genes"]) == sorted(np.sort(planted).tolist())
    assert list(found(explained, "unimportant")[0].genes) == irrelevant
    assert explained.explanation.history.uniform_at_end[irrelevant].sum() >= 4


@pytest.mark.parametrize(("preset", "size"), [("trap4", 4), ("deceptive3", 3)])
def test_deception_is_found_in_the_blocks_that_fell_for_it(preset, size):
    explained = explain_run(preset)
    answer = explained.explanation.history.answer
    misled = np.flatnonzero(~answer.reshape(-1, size).any(axis=1).repeat(size))
    assert list(found(explained, "deception")[0].genes) == misled.tolist()
    assert explained.blocks()["genes"].tolist() == np.arange(len(answer)).reshape(-1, size).tolist()


def test_a_plain_sum_has_no_blocks_no_deception_and_no_idle_genes():
    kinds = {finding.kind for finding in explain_run(ONES).findings}
    assert not kinds & {"blocks", "deception", "unimportant"}


def test_convergence_is_premature_only_if_something_better_exists():
    assert found(explain_run(ONES, population=6, mutation=0, generations=60), "premature")
    solved = explain_run(ONES, population=60, generations=80, survival="elitist")
    assert found(solved, "converged")
    assert not found(solved, "premature")
    assert not found(explain_run(ONES, mutation=0.3), "premature")


def test_strong_clusters_are_lost_only_without_elitism():
    runs = [explain_run("parity5", seed=seed, mutation=0.04) for seed in range(8)]
    losses = [(run, finding.case) for run in runs for finding in found(run, "lost")]
    assert losses
    for run, case in losses:
        last = run.individuals().query("generation == 24")
        assert run.case(case).best > last["fitness"].max()
    for seed in range(8):
        kept = explain_run("parity5", seed=seed, mutation=0.04, survival="elitist")
        assert not found(kept, "lost")


def test_a_gene_is_fixed_once_it_stays():
    snapshots = np.zeros(4, SNAPSHOT)
    snapshots["generation"] = [0, 10, 20, 30]
    agreement = np.array([[0.5, 0.9, 0.8, 1], [1, 0.4, 0.8, 0.95], [0.5, 1, 1, 0.6]]).T
    assert History(None, snapshots, agreement, None, None, None).fixed_at.tolist() == [
        10,
        30,
        NEVER,
    ]


def test_the_ancestry_leads_from_the_first_population_to_the_answer():
    explained = explain_run("parity5", seed=1)
    line, everyone = explained.ancestry(), explained.individuals()
    assert line["origin"][0] == "first population"
    assert line.iloc[-1][["fitness", "agreement"]].tolist() == [everyone["fitness"].max(), 1]
    for elder, child in zip(line.itertuples(), line[1:].itertuples(), strict=False):
        parents = everyone["genome"][[child.mother, child.father]]
        assert any(np.array_equal(parent, everyone["genome"][elder.id]) for parent in parents)


def test_rankings_follow_the_direction_of_the_objective():
    explained = explain_run("sphere", generations=9)
    heights = explained.individuals()["fitness"]
    assert explained.ranked()["fitness"][0] == heights.min()
    assert explained.ranked(bottom=True)["fitness"][0] == heights.max()
    for by in ("order", "weight", "longevity"):
        assert explained.ranked(by, 30)[by].is_monotonic_decreasing
        assert explained.ranked(by, 30, bottom=True)[by].is_monotonic_increasing
    assert explained.ranked(min_weight=20)["weight"].min() >= 20


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_gives_a_report_and_charts(preset):
    explained = explain_run(preset, population=12, generations=5, method="hypothesis")
    report = json.loads(json.dumps(explained.report(), allow_nan=False))
    subject = explained.explanation.subject
    assert subject.problem.evaluate(np.array([report["answer"]], np.uint8)) == report["best"]
    assert subject.sign * report["best"] <= subject.sign * subject.optimum
    assert len(explained.charts()) == 5 + (preset == "parity5")
    assert explained.draw(explained.promising.number).figure.data


@pytest.mark.parametrize("score", [1.0, np.nan, -np.inf])
@pytest.mark.parametrize("share", [0.5, 1])
def test_flat_and_unusable_scores_are_explained(score, share):
    def function(genomes):
        return np.where(genomes.mean(axis=1) <= share, score, genomes[:, 0])

    explained = explain_run(BitFunction(8, function), generations=4, method="hypothesis")
    assert json.loads(json.dumps(explained.report(), allow_nan=False))["individuals"] == 100
    assert bool(explained.caveats) == (score != 1)


def test_a_small_schema_is_searched_completely():
    result = explain_run("linear").search_inside("0*1******1")
    assert (result.exhaustive, result.best) == (True, -129)
    assert "from 1,024 to 128" in str(result)


def test_a_search_stays_inside_its_schema():
    schema = "1" + "*" * 19 + "0" * 10
    explained = explain_run("sphere", generations=5)
    result = explained.search_inside(schema)
    assert not result.exhaustive
    assert schemas.combine([schema, "".join(map(str, result.genome))]) == schema
    assert explained.explanation.subject.problem.evaluate(result.genome[None]) == result.best
    assert result.best == result.inside.min() >= 5.12**2 > result.free.max()
    with pytest.raises(SettingsError, match="30 places"):
        explained.search_inside("1*")


@pytest.mark.parametrize("gate_set", ["simple", "all"])
@pytest.mark.parametrize("seed", range(4))
def test_a_drawn_schema_covers_each_of_its_circuits(gate_set, seed):
    circuit, rng = Circuit(truth_table("parity", 5), 4, gate_set), np.random.default_rng(seed)
    genome = circuit.encoding.random(1, rng)[0]
    places = genome.astype(str)
    places[rng.choice(len(genome), 8, replace=False)] = "*"
    schema = "".join(places)
    members = schemas.fill(schema, np.array(list(product((0, 1), repeat=8))))
    decoded = [circuit.decode(member) for member in members]
    used = np.any([used_gates(*parts) for parts in decoded], axis=0)
    one_type = np.ptp([types for types, _ in decoded], axis=0) == 0
    gates = describe_schema(circuit, schema, genome, [""] * len(genome))
    assert [[gate.style != IDLE for gate in row] for row in gates] == used.tolist()
    assert [[gate.style == FIXED for gate in row] for row in gates] == (used & one_type).tolist()


def test_a_run_beyond_the_limit_is_refused_before_it_starts():
    preset_run("linear", {"evaluations": 2_000_000})
    with pytest.raises(SettingsError, match="up to 2,000,000 tries"):
        preset_run("linear", {"evaluations": 2_000_001})
