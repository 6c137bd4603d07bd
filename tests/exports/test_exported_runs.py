import json
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import ioh
import iohinspector
import numpy as np
import pandas as pd
import pytest

from cigar_core import CigarError, run_experiment
from cigar_core.experiment.verdict import verdict
from cigar_core.exports.catalogue import EXPORTS

SMALL = {"problems": 2, "repeats": 3, "population": 10, "generations": 9}
BUDGETS = [1, 2, 7, 30, 99, 100]


def unpacked(experiment, folder):
    ZipFile(BytesIO(EXPORTS["ioh"].write(experiment))).extractall(folder)
    manager = iohinspector.DataManager()
    manager.add_folder(str(folder))
    return manager


@pytest.fixture
def half_done():
    """Repeat 1 is whole. Repeat 0 lacks one method, and repeat 2 that method's last problem."""
    experiment = run_experiment("circuits", **SMALL).experiment
    scores = dict(experiment.scores)
    del scores["cigar", 0]
    scores["cigar", 2] = experiment.unit("cigar", 2).before(1).scores()
    finished = set(scores) - {("cigar", 2)}
    return replace(
        experiment,
        scores=scores,
        details=lambda key: experiment.details(key) if key in finished else None,
    )


@pytest.mark.parametrize("kind", ["csv", "cases", "injections"])
def test_the_tables_of_a_stopped_experiment_have_whole_repeats_only(half_done, kind):
    assert set(pd.read_csv(BytesIO(EXPORTS[kind].write(half_done)))["repeat"]) == {1}


def test_a_stopped_experiment_says_which_repeats_count(half_done, tmp_path):
    assert "the 1 of 3 repeats that finished" in str(verdict(half_done))
    assert unpacked(half_done, tmp_path).instances == (2,)
    with pytest.raises(CigarError, match="No repeat has finished"):
        EXPORTS["ioh"].write(replace(half_done, scores={}))


@pytest.mark.parametrize(("domain", "maximise"), [("circuits", True), ("functions", False)])
def test_iohinspector_reads_the_fixed_budget_results(domain, maximise, tmp_path):
    experiment = run_experiment(domain, **SMALL).experiment
    manager = unpacked(experiment, tmp_path)
    assert {function.maximization for function in manager.functions} == {maximise}
    read = iohinspector.turbo_align(manager.load(monotonic=False), BUDGETS).to_pandas()
    assert len(manager.overview) == 2 * 2 * 3
    for about in manager.overview.iter_rows(named=True):
        unit = experiment.unit(about["algorithm_name"], about["instance"] - 1)
        run, best = unit.runs[about["function_id"] - 1], max if maximise else min
        so_far = [best(run.trace["value"][run.trace["evaluations"] <= n]) for n in BUDGETS]
        assert read[read["data_id"] == about["data_id"]]["raw_y"].tolist() == so_far
        assert (about["evals"], about["best_y"]) == (100, run.best)


@pytest.mark.parametrize(("domain", "direction"), [("circuits", "MAX"), ("jobshop", "MIN")])
def test_the_files_agree_with_those_of_iohs_own_logger(domain, direction, tmp_path):
    experiment = run_experiment(domain, **SMALL).experiment
    runs = [experiment.unit("cigar", repeat).runs[1] for repeat in range(3)]
    problem = ioh.wrap_problem(
        lambda x: x[0],
        domain,
        dimension=1,
        optimization_type=getattr(ioh.OptimizationType, direction),
    )
    logger = ioh.logger.Analyzer(root=str(tmp_path), folder_name="theirs")
    problem.attach_logger(logger)
    for run in runs:
        lengths = np.diff(run.trace["evaluations"], append=run.evaluations + 1)
        for value in np.repeat(run.trace["value"], lengths):
            problem([value])
        problem.reset()
    logger.close()
    unpacked(experiment, tmp_path / "ours")

    def contents(path):
        described = json.loads(path.read_text())
        (scenario,) = described["scenarios"]
        words = (path.parent / scenario["path"]).read_text().split()
        return (
            [word if word in described["attributes"] else float(word) for word in words],
            [(r["evals"], r["best"]["evals"], r["best"]["y"]) for r in scenario["runs"]],
            (described["maximization"], set(described), set(scenario)),
        )

    (theirs,) = (tmp_path / "theirs").glob("*.json")
    assert contents(tmp_path / "ours/cigar/IOHprofiler_f2.json") == contents(theirs)
