"""`adaptive` is always set against `no-memory`, its own search with nothing remembered."""

from dataclasses import replace

import numpy as np
import pytest

from cigar_core import explain_run, run_experiment, run_sweep
from cigar_core.experiment.statistics import late_means
from cigar_core.experiment.verdict import verdict
from cigar_core.exports.archive import read_archive, write_archive
from cigar_core.output.wording import number

SMALL = {"methods": "ga,adaptive", "problems": 8, "evaluations": 300, "population": 20}


@pytest.fixture(scope="module")
def results():
    return run_experiment("tsp", **SMALL)


def test_the_control_is_added_and_the_verdict_divides_the_gain(results):
    experiment = results.experiment
    assert experiment.methods == ("ga", "adaptive", "no-memory")
    plain, ours, control = (late_means(experiment, m).mean() for m in experiment.methods)
    assert results.verdict.headline == "Memory helped"
    assert f"search alone does {number(abs(plain - control))} " in str(results.verdict)
    assert f"memory makes that {number(control - ours)} better" in str(results.verdict)


def test_a_gain_of_the_search_alone_is_not_credited_to_memory():
    found = run_experiment("functions", **SMALL, function="sphere", inject_percent=0).verdict
    assert (found.outcome, found.headline) == ("unclear", "No clear difference from memory")


def test_an_experiment_stored_without_the_control_opens_and_claims_nothing_for_memory(results):
    settings = results.experiment.settings.model_copy(update={"methods": ("ga", "adaptive")})
    old = read_archive(write_archive(replace(results.experiment, settings=settings)))
    assert verdict(old).headline.startswith("Adaptive CIGAR did ")
    assert "memory's part in that is not known" in str(verdict(old))


def test_alone_it_is_set_against_its_control():
    experiment = run_experiment("tsp", **SMALL | {"methods": "adaptive"}).experiment
    assert (experiment.baseline, verdict(experiment).headline) == ("no-memory", "Memory helped")


def test_a_sweep_divides_its_largest_gain_too():
    study = run_sweep("functions", {"change": [1, 2]}, **SMALL)
    assert "search alone does" in str(study.verdict)


def test_shapes_survive_an_export(results):
    runs = results.experiment.unit("adaptive", 0).runs
    again = read_archive(write_archive(results.experiment)).unit("adaptive", 0).runs
    assert all(len(run.shape) for run in runs)
    assert np.array_equal([run.shape for run in runs], [run.shape for run in again])


def test_explain_sets_the_remembered_blocks_beside_the_schemas():
    results = run_experiment("allocation", methods="ga,adaptive", problems=4, repeats=1)
    found = {
        method: [f for f in explain_run(results, method=method).findings if f.kind == "remembered"]
        for method in results.experiment.methods
    }
    [finding] = found["adaptive"]
    assert found["ga"] == found["no-memory"] == []
    *earlier, answer = (run.best_genome for run in results.experiment.unit("adaptive", 0).runs)
    assert list(finding.genes) == np.flatnonzero((earlier == answer).all(axis=0)).tolist()
    assert "Each remembered block is a short schema" in finding.evidence
