import json
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from cigar_core import explain_run, run_experiment
from cigar_core.cli import app
from cigar_core.domains import BUILT_IN
from cigar_core.experiment.fates import injection_table
from cigar_core.explain.explanation import Explanation
from cigar_core.explain.report import Report
from cigar_core.explain.settings import ExplainSettings
from cigar_core.jobs.explanations import compute_explanation, find_run
from cigar_core.store import pack, unpack

SMALL = {"problems": 3, "repeats": 2, "population": 12, "generations": 8}
SHOP = {"jobs": 6, "machines": 5, "population": 20, "generations": 30, "seed": 7}


def injected(explained):
    return next(finding for finding in explained.findings if finding.kind == "injected")


def test_the_finding_counts_the_ancestors_and_names_their_problems():
    results = run_experiment("jobshop", problems=4, repeats=1, inject_every=3, **SHOP)
    fates = injection_table(results.experiment.unit("cigar", 0), 3)
    ancestors, explained = fates[fates["ancestor"]], explain_run(results)
    assert 1 < len(ancestors) < len(fates)
    finding = injected(explained)
    assert finding.headline == f"The answer descends from {len(ancestors)} injected solutions"
    assert f"tried {len(fates)} injected solutions. Of those, {len(ancestors)} " in finding.evidence
    named = finding.evidence.partition("came from problem")[2].strip("s. ")
    problems = sorted(set(ancestors["source_problem"] + 1))
    assert named == ("1–3" if len(problems) == 3 else ", ".join(map(str, problems)))
    assert explained.injections()["source_problem"].tolist() == fates["source_problem"].tolist()


def test_ancestors_count_even_beyond_the_injections_that_are_listed(monkeypatch):
    monkeypatch.setattr("cigar_core.explain.history.MAX_INJECTIONS", 1)
    results = run_experiment("jobshop", problems=4, repeats=1, inject_every=3, **SHOP)
    shares = results.experiment.unit("cigar", 0).runs[3].injections["share"]
    assert shares[1:].any()
    finding = injected(explain_run(results))
    assert f"from {np.count_nonzero(shares)} injected" in finding.headline


def test_a_report_names_its_run_and_no_other_experiment(home):
    small = {"problems": 2, "repeats": 2, **SHOP}
    earlier = run_experiment("jobshop", **small).save()
    later = run_experiment("jobshop", continues=earlier, **small).save()
    command = ["explain", later, "--method", "ga", "--repeat", "1", "--problem", "2"]
    text, data = (CliRunner().invoke(app, command + more).stdout for more in ([], ["--json"]))
    assert "(Plain GA, repeat 2 of 2, problem 3 of 4, seed 7)" in text.splitlines()[0]
    run = {"experiment": later, "method": "ga", "repeat": 1, "problem": 2, "seed": 7}
    assert json.loads(data)["run"] == run
    assert earlier[:6] not in text + data


@pytest.mark.parametrize("changes", [{}, {"seed": 3, "mutation": 0.1, "method": "hypothesis"}])
def test_the_report_of_a_preset_holds_what_it_takes_to_run_it_again(changes):
    report = explain_run("linear", **changes).report()
    run = dict(report["run"])
    assert f"seed {changes.get('seed', 0)})" in report["title"]
    assert explain_run(run.pop("preset"), **run).report() == report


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
