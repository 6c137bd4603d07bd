"""Our wheel on Windows Python, under Wine. scripts/wine.sh installs it and runs these tests."""

import json
import os
import re
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from cigar_core import run_experiment
from harness.processes import Server, cigar, eventually, processes_of, stop_processes
from harness.soak import named
from tests.browser.actions import download, heading, press, settle

WINE = Path(os.environ["CIGAR_WINE"])
PYTHON = ["wine", str(WINE / "python" / "python.exe")]
MODULE = ["-m", "cigar_core.cli"]
# The checkout stays off the path, so that only the wheel is found.
ENVIRONMENT = {"PYTHONPATH": "", "NUMBA_CACHE_DIR": str(WINE / "kernels")}
SMALL = ["--set", "problems=4", "--set", "repeats=2", "--workers", "2"]
ORDERS = "job,machine,duration\n東京,Säge,3\n東京,Drill,2\nŁódź,Drill,4\nŁódź,Säge,1\n"
COMPILING_SECONDS = 900


@pytest.fixture
def home(tmp_path, monkeypatch):
    """As a Windows user's, with a space and a letter beyond ASCII."""
    folder = tmp_path / "Zoë Smith"
    monkeypatch.setenv("CIGAR_HOME", str(folder))
    monkeypatch.chdir(tmp_path)
    Path("Woche ü.csv").write_text(ORDERS, "utf-8")
    yield folder
    stop_processes(folder)


@pytest.fixture
def server(home):
    # Under Wine, Python cannot start with its output in a Unix file, so that goes through a pipe.
    command = ["bash", "-c", 'exec "$@" </dev/null > >(cat) 2>&1', "-", *PYTHON, *MODULE]
    running = Server(home, command=command, environment=ENVIRONMENT)
    running.start(wait_for_example=False)
    yield running
    running.kill()


@pytest.fixture
def page(browser, server):
    with browser.new_context(viewport={"width": 1366, "height": 1000}) as context:
        context.set_default_timeout(1000 * COMPILING_SECONDS)
        page = context.new_page()
        page.goto(server.operator_link)
        yield page
        expect(page.get_by_test_id("stException")).to_have_count(0)


def python(*arguments, **environment):
    """The redirected output of Windows Python."""
    done = subprocess.run(
        [*PYTHON, *arguments],
        env=os.environ | ENVIRONMENT | environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=COMPILING_SECONDS,
    )
    assert done.returncode == 0, done.stderr.decode(errors="replace")
    return done.stdout.decode()


def windows(*arguments, **environment):
    return python(*MODULE, *arguments, **environment)


def listed():
    return json.loads(windows("list", "--json"))


@pytest.mark.parametrize("domain", ["circuits", "jobshop"])
def test_a_seed_gives_the_same_csv_as_on_linux(home, domain):
    windows("run", domain, *SMALL, "--csv", "windows.csv")
    cigar("run", domain, *SMALL, "--csv", "linux.csv", check=True)
    assert Path("windows.csv").read_bytes() == Path("linux.csv").read_bytes()


def test_redirected_output_keeps_text_beyond_the_code_page(home):
    printed = windows("solve", "Woche ü.csv", "--evaluations", "500", "--memory", "Łódź")
    assert "東京" in printed or "Łódź" in printed
    assert "Woche ü.csv" in windows("memory", "show", "Łódź")
    record_id = run_experiment("circuits", problems=4, repeats=2).save()
    assert windows("show", record_id).split() == cigar("show", record_id).stdout.split()


def test_a_workbook_is_read(home):
    pd.read_csv("Woche ü.csv").to_excel("Woche ü.xlsx", index=False)
    plan = windows("solve", "Woche ü.xlsx", "--evaluations", "50", "--json")
    assert json.loads(plan)["objective"] == 6


def test_a_search_that_ended_abruptly_is_resumed_and_leaves_no_journal(home):
    program = """
import os, sys
from cigar_core import Integer, Real, optimise
calls = []
def loss(p):
    if len(calls) == int(sys.argv[1]):
        os._exit(0)
    calls.append(p)
    return p["x"] + p["n"]
space, options = {"x": Real(0, 1), "n": Integer(0, 9)}, {"evaluations": 30, "resume": True}
best = optimise(loss, space, maximise=True, memory="Łódź", workers=int(sys.argv[2]), **options)
print(len(calls), best.evaluations, best.value)
"""
    assert python("-c", program, "12", "1") == ""
    assert python("-c", program, "99", "2").split() == ["18", "30", "10.0"]
    assert not list(home.rglob("unfinished/*/*"))


def test_the_estimate_is_above_zero_and_leaves_nothing_behind(home):
    ask = "import cigar_core; print(cigar_core.estimate_seconds('circuits', repeats=100))"
    assert float(python("-c", ask)) > 0.1
    assert re.match(r"About [\d,.]+ seconds", windows("estimate", "circuits"))
    assert list((home / "run").iterdir()) == []


def test_a_backup_replaces_an_earlier_one_and_is_restored(home):
    windows("run", "circuits", *SMALL, "--csv", "before.csv")
    [record] = listed()
    for _ in range(2):
        windows("backup", "Sicherung ü.zip")
    windows("delete", record["id"])
    assert listed() == []
    windows("restore", "Sicherung ü.zip")
    windows("export", record["id"], "csv", "after.csv")
    assert Path("after.csv").read_bytes() == Path("before.csv").read_bytes()


def test_a_pool_closes_while_its_child_is_still_starting(home):
    script = (
        "import pathlib; from cigar_core.jobs.processes import Processes;"
        "pool = Processes(1, pathlib.Path()); task = pool.submit(callable); pool.close();"
        "print(task.done())"
    )
    assert python("-c", script).strip() == "True"


def test_the_worker_and_its_children_have_one_hidden_console_of_their_own(home):
    assert json.loads(python(Path(__file__).with_name("consoles.py"))) == {
        "shares ours": False,
        "has a console": True,
        "children share it": True,
        "has a window": False,
    }


def test_the_dashboard_runs_an_experiment_and_solves_a_file(server, page):
    press(page, "Run experiment")
    heading(page, "How much is gained?").wait_for()
    press(page, "Details", "tab")
    table = pd.read_csv(download(page, "Results (CSV)"))
    pd.testing.assert_frame_equal(table, run_experiment("circuits").table(), check_dtype=False)

    page.goto(f"{server.url}/solve")
    settle(page)
    page.locator("input[type=file]").set_input_files("Woche ü.csv")
    expect(page.get_by_text("A job shop of 2 jobs")).to_be_visible()
    press(page, "Solve")
    page.get_by_text("Finishing time: 6", exact=True).wait_for()
    plan = pd.read_csv(download(page, "CSV"))
    assert (set(plan["job"]), plan["end"].max()) == ({"東京", "Łódź"}, 6)


def test_the_worker_outlives_its_server_finishes_the_queue_and_exits(home, server):
    def workers():
        return named(processes_of(home), "cigar_core.jobs.worker")

    eventually(workers)
    server.kill()
    queue = (
        "from cigar_core.domains import make_settings;"
        "from cigar_core.library.experiments import create_experiment;"
        "from cigar_core.store import operator_workspace;"
        "create_experiment(operator_workspace(), make_settings({'domain': 'circuits'}))"
    )
    python("-c", queue)
    eventually(lambda: not workers(), COMPILING_SECONDS)
    assert [record["status"] for record in listed()] == ["finished"]
    assert (home / "run" / "worker.log").read_bytes() == b""
