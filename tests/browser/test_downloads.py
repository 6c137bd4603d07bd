"""Every file that Details offers, downloaded and opened."""

import io
import json
import tomllib
import zipfile

import pandas as pd
import pytest

from cigar_core.api.experiments import Results
from cigar_core.domains import make_settings
from cigar_core.exports.archive import read_archive
from cigar_core.exports.catalogue import EXPORTS
from cigar_core.jobs.direct import run_directly
from cigar_core.library.experiments import save_experiment
from tests.browser.actions import download, press

SETTINGS = {"domain": "jobshop", "problems": 4, "repeats": 3, "generations": 12, "jobs": 5}


def holds_table(name):
    def check(path, results):
        expected = pd.read_csv(io.StringIO(getattr(results, name)().to_csv(index=False)))
        assert len(expected) > 1
        pd.testing.assert_frame_equal(pd.read_csv(path), expected)

    return check


def holds_report(path, results):
    text = path.read_text("utf-8")
    assert results.verdict.headline in text
    assert text.count('class="plotly-graph-div"') == len(results.charts())


def holds_settings(path, results):
    assert make_settings(tomllib.loads(path.read_text("utf-8"))) == results.experiment.settings


def holds_experiment(path, results):
    assert Results(read_archive(path.read_bytes())).cases().equals(results.cases())


def holds_ioh_runs(path, results):
    with zipfile.ZipFile(path) as archive:
        described = [json.loads(archive.read(n)) for n in archive.namelist() if n.endswith(".json")]
    runs = [run for one in described for scenario in one["scenarios"] for run in scenario["runs"]]
    assert sorted(run["best"]["y"] for run in runs) == sorted(results.table()["best"])


CHECKS = {
    "csv": holds_table("table"),
    "statistics": holds_table("statistics"),
    "cases": holds_table("cases"),
    "injections": holds_table("injections"),
    "html": holds_report,
    "toml": holds_settings,
    "archive": holds_experiment,
    "ioh": holds_ioh_runs,
}


@pytest.mark.parametrize("kind", EXPORTS)
def test_a_visitor_downloads_the_file_and_it_holds_the_experiment(kind, served, visitor_at):
    export, experiment = EXPORTS[kind], run_directly(make_settings(SETTINGS))
    record = save_experiment(served, experiment)
    page, _ = visitor_at(f"results?id={record.id}&tab=details")
    if export.slow:
        press(page, export.label, "radio")
    path = download(page, export.label)
    served.delete(record.id)
    assert path.name == f"cigar-{record.id[:6]}-{export.file_name}"
    CHECKS[kind](path, Results(experiment))
