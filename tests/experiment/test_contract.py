"""What must hold for every domain with every method."""

import pickle
from functools import cache

import numpy as np
import pytest

import cigar_core
from cigar_core.domains import BUILT_IN, load_domain, make_settings
from cigar_core.experiment.replay import frames, replay
from cigar_core.experiment.runner import UnitRunner
from cigar_core.settings.methods import METHODS

SMALL = {"problems": 5, "repeats": 2, "population": 12, "evaluations": 203, "inject_every": 3}
domains = pytest.mark.parametrize("domain", BUILT_IN)
methods = pytest.mark.parametrize("method", METHODS)


@cache
def everything(domain):
    return cigar_core.run_experiment(domain, methods=list(METHODS), **SMALL)


@domains
@methods
def test_the_budget_is_spent_exactly_and_every_case_is_what_it_claims(domain, method):
    experiment = everything(domain).experiment
    unit = experiment.unit(method, 1)
    for problem, run in zip(unit.problems, unit.runs, strict=True):
        assert run.evaluations == 203
        assert problem.maximise == experiment.maximise
        assert problem.encoding.holds(run.genomes)
        assert np.array_equal(problem.evaluate(run.genomes), run.cases["value"])
        assert (experiment.sign * np.diff(run.cases["value"]) > 0).all()


@domains
@methods
def test_every_evaluation_is_counted_and_a_replay_is_faithful(domain, method):
    replayed = replay(everything(domain).experiment, method, 1, 4)
    assert replayed.faithful
    assert frames(replayed)["values"][-1, 0] == replayed.run.best
    assert sum(map(len, replayed.search.scored_genomes)) == 203


@domains
@methods
def test_methods_meet_the_same_problems_and_empty_memory_is_the_control(domain, method):
    names = METHODS[method].control or "ga", method
    plain, unit = (everything(domain).experiment.unit(name, 0) for name in names)
    assert np.array_equal(plain.case_base.signatures, unit.case_base.signatures)
    if METHODS[method].remembers:
        assert np.array_equal(plain.runs[0].genomes, unit.runs[0].genomes)
        assert np.array_equal(plain.runs[0].trace, unit.runs[0].trace)
        assert len(unit.runs[-1].injections)


@domains
@methods
def test_a_unit_can_be_paused_and_moved_after_every_problem(domain, method):
    runner = UnitRunner(load_domain(domain), make_settings({"domain": domain, **SMALL}), method, 1)
    while runner.remaining:
        runner = pickle.loads(pickle.dumps(runner.advance(seconds=0)))
    whole = everything(domain).experiment.unit(method, 1)
    assert np.array_equal(runner.unit.case_base.genomes, whole.case_base.genomes)


@domains
def test_continuing_is_the_same_as_never_having_stopped(domain, home):
    options = {**SMALL, "methods": list(METHODS)}
    start = cigar_core.run_experiment(domain, **options | {"problems": 3}).save()
    rest = cigar_core.run_experiment(domain, **options | {"problems": 2, "continues": start})
    whole = everything(domain).table()
    assert rest.table().equals(whole[whole["problem"] >= 3].reset_index(drop=True))


@domains
@pytest.mark.parametrize("stream", ["similar", "unrelated", "mixed"])
def test_every_chart_can_be_drawn(domain, stream):
    charts = cigar_core.run_experiment(domain, stream=stream, **SMALL).charts()
    assert {"quality", "convergence", "problems", "cases-cigar", "solution-ga"} <= set(charts)
    assert all(chart.figure.data and chart.caption for chart in charts.values())


@pytest.mark.parametrize(("domain", "repeats"), [("circuits", 20), ("jobshop", 6)])
def test_memory_helps_on_the_papers_presets(domain, repeats):
    results = cigar_core.run_experiment(domain, repeats=repeats, seed=77)
    assert results.verdict.headline == "Memory helped"


def test_the_verdict_says_when_memory_hurts():
    assert cigar_core.run_experiment("allocation", seed=77).verdict.headline == "Memory hurt"


def test_continuing_with_other_settings_goes_on_from_the_last_problem(home):
    start = cigar_core.run_experiment("functions", **SMALL, change=10).save()
    rest = cigar_core.run_experiment("functions", **SMALL, change=0, continues=start)
    optima = rest.experiment.unit("cigar", 0).case_base.signatures
    assert np.array_equal(optima[4], optima[9])
    with pytest.raises(cigar_core.SettingsError, match=r"Random seed \(seed\) must stay 0"):
        cigar_core.run_experiment("functions", **SMALL, seed=1, continues=start)
