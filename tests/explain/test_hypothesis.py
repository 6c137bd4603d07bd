import tracemalloc

import numpy as np
import pytest

from cigar_core import run_experiment
from cigar_core.experiment.replay import replay
from cigar_core.explain import schemas
from cigar_core.explain.subtrees import default_limit, lost_clusters, most_promising
from cigar_core.explain.tree import build_tree, describe_individuals
from cigar_core.jobs.explanations import preset_run


def search(**changes):
    return preset_run("parity5", {"method": "hypothesis", **changes}).search()


def test_twice_means_after_each_third_and_within_the_budget():
    _, run = search()
    assert run.evaluations == 500
    assert run.injections["evaluations"].tolist() == [181, 182, 343, 344]


def test_continuous_injection_adds_one_to_every_generation():
    generations = search(hypothesis_timing="continuous")[1].injections["generation"]
    assert generations.tolist() == list(range(1, 23))


def test_without_injection_it_is_the_ga():
    assert np.array_equal(search(inject_percent=0)[1].trace, search(method="ga")[1].trace)


@pytest.mark.parametrize("source", ["promising", "lost"])
def test_hypotheses_come_from_the_elected_schema(source):
    before, _ = search(method="ga", evaluations=180)
    individuals = describe_individuals(before, np.arange(180))
    tree = build_tree(before.problem.encoding, individuals, np.concatenate(before.scored_genomes))
    limit = default_limit(tree)
    case = lost_clusters(tree, limit)[0] if source == "lost" else most_promising(tree, limit)
    elected = schemas.elect(tree.additive(case), tree.cases["weight"][case])
    injected = np.concatenate(search(hypothesis_source=source)[0].scored_genomes)[180:182]
    assert schemas.order(elected) > 20
    assert schemas.combine([elected, *("".join(map(str, row)) for row in injected)]) == elected
    assert (tree.cases["last_alive"][case] < before.generation) or source == "promising"


@pytest.mark.parametrize("timing", ["twice", "continuous"])
def test_tours_stay_legal_and_later_problems_replay(timing):
    small = {"problems": 2, "repeats": 1, "population": 30, "generations": 20}
    results = run_experiment("tsp", methods="hypothesis", hypothesis_timing=timing, **small)
    replayed = replay(results.experiment, "hypothesis", 0, 1)
    tours = np.concatenate(replayed.search.scored_genomes)
    assert replayed.faithful
    assert len(replayed.run.injections) >= 6
    assert (np.sort(tours) == np.arange(tours.shape[1])).all()


def test_a_long_run_does_not_keep_its_genomes():
    def run(evaluations):
        sizes = {"problems": 1, "repeats": 1, "dimensions": 200, "population": 200}
        run_experiment("functions", methods="hypothesis", evaluations=evaluations, **sizes)

    run(1000)  # compiles
    tracemalloc.start()
    try:
        run(50_000)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    all_genomes = 50_000 * 200 * 8
    assert peak < all_genomes / 5
