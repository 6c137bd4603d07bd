import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from cigar_core import CigarError, explain_run, run_experiment
from cigar_core.cli import app
from cigar_core.domains import BUILT_IN
from cigar_core.explain.explanation import Explanation
from cigar_core.explain.report import Report
from cigar_core.explain.settings import ExplainSettings
from cigar_core.jobs.explanations import compute_explanation, find_run
from cigar_core.store import pack, unpack
from harness.processes import cigar

SMALL = {"problems": 3, "repeats": 2, "population": 12, "generations": 8}


def invoke(*arguments):
    return CliRunner().invoke(app, ["explain", *arguments], catch_exceptions=False).stdout


@pytest.mark.parametrize("domain", BUILT_IN)
def test_a_stored_run_of_every_domain_is_explained(domain, workspace):
    results = run_experiment(domain, **SMALL)
    source = {"experiment": results.save(), "place": ["cigar", 1, 2]}
    explained = explain_run(source["experiment"], repeat=1)
    report, binary = explained.report(), domain in ("circuits", "allocation")
    assert report["faithful"]
    assert report["best"] == results.experiment.grid("cigar")[1, 2]
    assert report["individuals"] == 108
    assert report["injections"]
    assert (report["root"]["schema"] is not None) == binary
    assert ("not strings of bits" in " ".join(report["caveats"])) != binary
    assert ("picks the unfinished job" in " ".join(report["caveats"])) == (domain == "jobshop")
    assert {"tree", "timeline", "agreement"} <= explained.charts().keys()

    arrays = unpack(pack(compute_explanation(workspace, lambda: False, source, 1.0)))
    restored = Explanation.restore(find_run(workspace, source).subject, ExplainSettings(), arrays)
    assert json.dumps(Report(restored).report(), allow_nan=False) == json.dumps(report)


def test_a_replay_that_differs_says_so():
    results = run_experiment("circuits", **SMALL)
    changed = results.experiment.settings.model_copy(update={"mutation": 0.3})
    explained = explain_run(
        replace(results, experiment=replace(results.experiment, settings=changed))
    )
    assert "differs from the stored run" in explained.caveats[0]


def test_the_command_prints_the_promised_json(home):
    report = json.loads(cigar("explain", "linear", "--set", "seed=2", "--json").stdout)
    assert (report["individuals"], report["cases"]) == (400, 799)
    individuals = explain_run("linear", seed=2).individuals()
    assert report["root"]["fitness"] == pytest.approx(individuals["fitness"].mean())
    assert report["root"]["additive"] == individuals["genome"].map(lambda g: g * 1.0).sum().tolist()


def test_the_command_shows_combines_and_searches(home):
    assert "Gene 0 matters most" in invoke("linear")
    explained = explain_run("linear")
    shown = invoke("linear", "--case", "797", "--case", "798", "--inside", "11********")
    assert f"Combined schema: {explained.combine(797, 798)}" in shown
    assert "the best scores 511" in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["linaer"], "Did you mean linear"),
        (["linear", "--set", "fitnes_weight=2"], "Did you mean fitness_weight"),
        (["linear", "--set", "populaton=9"], "Did you mean population"),
        (["linear", "--set", "zero_up_to=0.8"], "must be below"),
        (["linear", "--set", "repeat=1"], "with --repeat"),
        (["linear", "--method", "cigar"], "one of ga, hypothesis"),
        (["linear", "--repeat", "1"], "single run"),
        (["linear", "--case", "799"], "from 0 to 798"),
        (["linear", "--by", "size"], "no ranking"),
        (["linear", "--inside", "01"], "10 places"),
        (["circuits", "--set", "problems=2", "--problem", "2"], "from 0 to 1"),
        (["functions", "--set", "problems=1", "--inside", "promising"], "Only strings of bits"),
    ],
)
def test_bad_input_is_named(arguments, message, home):
    with pytest.raises(CigarError, match=message):
        invoke(*arguments)
