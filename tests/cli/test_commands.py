import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import cigar_core
from cigar_core.exports.catalogue import EXPORTS
from harness.processes import cigar

pytestmark = pytest.mark.usefixtures("home")
EXAMPLES = Path(__file__).parents[2] / "examples"
SMALL = ["--set", "problems=4", "--set", "repeats=2"]


def newest():
    return json.loads(cigar("list", "--json").stdout)[0]


def test_run_stores_lists_and_writes_the_same_rows_as_the_api(tmp_path):
    done = cigar("run", "circuits", *SMALL, "--set", "seed=3", "--csv", tmp_path / "out.csv")
    assert done.stdout.startswith("Too few repeats to tell.")
    assert "100%" in done.stderr
    table = pd.read_csv(tmp_path / "out.csv")
    expected = cigar_core.run_experiment("circuits", problems=4, repeats=2, seed=3).table()
    pd.testing.assert_frame_equal(table, expected, check_dtype=False)
    assert table.iloc[[0, -1], :3].to_numpy().tolist() == [["ga", 0, 0], ["cigar", 1, 3]]
    listed = newest()
    assert listed["status"] == "finished"
    assert "Wins/ties/losses" in cigar("show", listed["id"]).stdout
    assert "descendants" in cigar("replay", listed["id"]).stdout


def test_exported_settings_reproduce_the_results(tmp_path):
    options = {"problems": 3, "repeats": 1, "inject_every": None, "mutation": 1 / 30}
    original = cigar_core.run_experiment("allocation", **options)
    original.export("toml", tmp_path / "again.toml")
    original.export("csv", tmp_path / "first.csv")
    cigar("run", tmp_path / "again.toml", "--csv", tmp_path / "second.csv", check=True)
    assert (tmp_path / "first.csv").read_bytes() == (tmp_path / "second.csv").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "circuits", "--set", "population=3"], "from 4 to 2,000"),
        (["run", "circuits", "--set", "seed"], "KEY=VALUE"),
        (["run", "missing.toml"], "could not be read"),
        (["run", "circuits", "--csv", "no/such/folder.csv"], "cannot be written"),
        (["resume", "123"], "Nothing is stored"),
    ],
)
def test_bad_input_gets_one_line_and_starts_nothing(arguments, message, workspace):
    done = cigar(*arguments)
    assert done.returncode == 1
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == 1
    assert not workspace.records("experiment")


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "cigar_core.cli", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "typer" in imported
    assert not any(name in imported for name in ("numba", "streamlit", "pandas", "numpy"))


def test_a_domain_of_your_own_runs_and_stays_readable_without_its_code(tmp_path):
    code = shutil.copytree(EXAMPLES, tmp_path / "code")
    done = cigar("run", code / "knapsack.toml", "--workers", 2, "--set", "items=120")
    assert done.stdout.startswith("Memory helped. Value packed")
    assert "descendants" in cigar("replay", newest()["id"]).stdout
    shutil.rmtree(code)
    stored = cigar_core.open_experiment(newest()["id"])
    assert stored.experiment.domain is None
    assert len(stored.table()) == 400
    assert "convergence" in stored.charts()
    assert b"items = 120" in EXPORTS["toml"].write(stored.experiment)


def test_a_method_of_your_own_runs_on_workers_and_again_from_its_exported_settings(tmp_path):
    code = shutil.copytree(EXAMPLES, tmp_path / "code")
    done = cigar("run", code / "nelder_mead.toml", "--workers", 2, "--csv", tmp_path / "one.csv")
    assert "better): CIGAR averaged" in done.stdout, done.stderr
    assert "Nelder-Mead's search alone does" in done.stdout
    stored = newest()["id"]
    replayed = cigar("replay", stored, "--method", "nelder_mead:NelderMead", check=True)
    assert "differs" not in replayed.stderr
    cigar("export", stored, "ioh", tmp_path / "ioh.zip", check=True)
    assert not any(":" in name for name in zipfile.ZipFile(tmp_path / "ioh.zip").namelist())
    cigar("export", stored, "toml", code / "again.toml", check=True)
    cigar("run", code / "again.toml", "--workers", 1, "--csv", tmp_path / "two.csv", check=True)
    assert (tmp_path / "one.csv").read_bytes() == (tmp_path / "two.csv").read_bytes()
    assert cigar("run", code / "again.toml", "--csv", code / "nelder_mead.py").returncode == 1


def test_recorded_problems_give_one_verdict_from_a_script_and_from_a_settings_file():
    script = [sys.executable, EXAMPLES / "calibrations.py"]
    printed = subprocess.run(script, capture_output=True, text=True, check=True).stdout
    assert printed.startswith("Memory helped. Error of the fit")
    done = cigar("run", EXAMPLES / "calibrations.toml", "--workers", 2, check=True)
    assert printed.startswith(done.stdout)
    assert "descendants" in cigar("replay", newest()["id"]).stdout


def test_an_installed_package_can_add_a_domain(tmp_path, monkeypatch):
    shutil.copy(EXAMPLES / "knapsack.py", tmp_path)
    (info := tmp_path / "knapsack-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: knapsack\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[cigar.domains]\nknapsack = knapsack:Knapsack\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    cigar("run", "knapsack", *SMALL, check=True)
    cigar("export", newest()["id"], "html", tmp_path / "report.html", check=True)
    assert "Items packed" in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("environment", "encoding", "name"),
    [
        ({"PYTHONIOENCODING": "cp1252"}, "cp1252", r"\u0141ód\u017a"),
        ({"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}, "utf-8", "Łódź"),
    ],
)
def test_redirected_output_survives_a_narrow_encoding(tmp_path, environment, encoding, name):
    options = {"env": os.environ | environment, "encoding": encoding, "check": True}
    results = cigar_core.run_experiment("tsp", problems=2, repeats=2, generations=2)
    assert "rank-biserial" in cigar("show", results.save(), **options).stdout
    shop = pd.DataFrame({"job": ["A"], "machine": ["Saw"], "duration": [3]})
    cigar_core.solve_file(shop, evaluations=10, title="Łódź")
    assert name in cigar("memory", "show", "default", **options).stdout


def imported_by(*arguments):
    done = cigar(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.returncode == 0, done.stderr
    return [line.rpartition("|")[2].strip() for line in done.stderr.splitlines()]


def test_commands_import_only_what_they_need():
    heavy = {"numba", "pandas", "plotly", "scipy.stats", "xlsxwriter"}
    # A child process would report its own import of numba.
    assert [name for name in imported_by("run", "circuits", *SMALL) if name in heavy] == ["numba"]
    assert cigar("sweep", "circuits", *SMALL, "--vary", "change=5,40").returncode == 0
    assert newest()["verdict"]  # a sweep's is worked out once, and then stored
    assert not heavy.intersection(imported_by("list") + imported_by("--help"))
