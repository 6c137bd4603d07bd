import json
import re
import signal
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from cigar_core import CigarError, plan_memory, solve_file
from cigar_core.cli import app
from harness.processes import CIGAR, cigar
from tests.planning.weeks import shop_table
from tests.store.damage import damage
from tests.tables.samples import SAMPLES

INPUTS = Path(__file__).parents[1] / "tables" / "inputs"


@pytest.fixture
def run(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("odd.csv").write_text("a,b,c,d\n007,Saw,2,20\n007,=1+1,3,10\nB\x1b[2J,Saw,4,10\n")

    def invoke(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout

    return invoke


MAPPED = ["solve", "odd.csv", *(f"--column={c}" for c in ("job=a", "machine=b", "duration=c"))]


def test_json_uses_the_files_names_and_counts_steps_from_zero(run):
    data = json.loads(run(*MAPPED, "--column", "step=d", "--evaluations", 100, "--json"))
    assert (data["kind"], data["objective"]) == ("jobshop", 6)
    assert data["operations"][:2] == [
        {"job": "007", "step": 0, "machine": "=1+1", "start": 0, "end": 3, "step_name": "10"},
        {"job": "007", "step": 1, "machine": "Saw", "start": 4, "end": 6, "step_name": "20"},
    ]


def test_a_plant_in_several_files_is_planned_on_the_clock_and_kept_steady(run):
    Path("ops.csv").write_text(
        "job,machine,hours,due\nA,Saw,6,2027-01-12\nB,Saw,3,2027-01-11 08:00"
    )
    Path("hours.csv").write_text("day,from,to\nMon-Fri,6:00,14:00")
    plant = "solve", "ops.csv", "hours.csv", "--start", "2027-01-11 06:00", "--evaluations", 500
    data = json.loads(run(*plant, "--json"))
    keys = "goal", "objective", "lateness", "makespan", "moved", "unit"
    assert [data[key] for key in keys] == ["lateness", 1, 1, 25, None, "hours"]
    times = [data["operations"][0][key] for key in ("start", "end", "start_at", "end_at")]
    assert times == [3, 25, "2027-01-11T09:00:00", "2027-01-12T07:00:00"]
    assert "2027-01-12 07:00:00" in run(*plant, "--no-memory")
    data = json.loads(run(*plant, "--steady", "--objective", "makespan", "--json"))
    assert [data[key] for key in keys] == ["makespan", 25, 1, 25, 0, "hours"]
    with pytest.raises(CigarError, match="--start"):
        run(*plant[:3])
    with pytest.raises(CigarError, match="overwrite"):
        run(*plant, "--csv", "hours.csv")


def test_text_formats_keep_their_numbers(run):
    tour = json.loads(run("solve", INPUTS / "halves.tsp", "--no-memory", "--json"))
    assert (tour["kind"], tour["tour"][0], sorted(tour["tour"])) == ("tsp", 1, [1, 2, 3, 4])
    shop = json.loads(
        run("solve", INPUTS / "one-based-uneven.txt", "--no-memory", "--evaluations", 99, "--json")
    )
    assert min(operation["job"] for operation in shop["operations"]) == 0
    assert {operation["machine"] for operation in shop["operations"]} == {1, 2, 3}
    assert json.loads(run("memory", "list", "--json")) == []


def test_plans_are_printed_or_written_with_names_as_text(run):
    printed = run(*MAPPED, "--evaluations", 100)
    assert "=1+1" in printed
    assert "\x1b" not in printed
    run(*MAPPED, "--evaluations", 100, "--csv", "plan.csv", "--xlsx", "plan.xlsx")
    assert "'=1+1" in Path("plan.csv").read_text()
    assert "=1+1" in pd.read_excel("plan.xlsx", engine="openpyxl")["machine"].tolist()


def test_a_memory_is_listed_copied_pruned_and_deleted(run):
    for name in ("halves.tsp", "zero-duration.txt"):
        run("solve", INPUTS / name, "--evaluations", 100)
    run("memory", "export", "default", "memory.json")
    run("memory", "import", "copy", "memory.json")
    run("memory", "remove", "copy", "halves.tsp")
    run("memory", "delete", "default")
    assert json.loads(run("memory", "list", "--json")) == [{"name": "copy", "problems": 1}]
    assert "zero-duration.txt" in run("memory", "show", "copy")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["solve", "odd.csv"], "not recognised"),
        (["solve", "missing.csv"], "Cannot read"),
        ([*MAPPED, "--column", "step"], "ROLE=HEADING"),
        ([*MAPPED, "--memory", "a", "--no-memory"], "not both"),
        ([*MAPPED, "--csv", "odd.csv"], "overwrite"),
        ([*MAPPED, "--xlsx", "nowhere/plan.xlsx"], "cannot be written"),
        ([*MAPPED, "--csv", "plan", "--xlsx", "plan"], "a file each"),
        (["memory", "export", "default", "odd.csv"], "would overwrite"),
        (["memory", "show", "other"], "no memory called"),
        (["memory", "import", "other", "odd.csv"], "not a memory"),
    ],
)
def test_refusals(run, arguments, cause):
    with pytest.raises(CigarError, match=cause):
        run(*arguments)


@pytest.mark.parametrize("sample", SAMPLES, ids=str)
def test_each_sample_gives_its_expected_result(run, sample):
    command = ["solve", sample.path, "--no-memory", "--evaluations", 2000, "--json"]
    if sample.path.name == "plant.xlsx":
        command[4] = 200_000
    if sample.refusal:
        with pytest.raises(CigarError, match=sample.refusal) as caught:
            run(*command)
        if not sample.answer:
            return
        command += ["--answer", re.findall(r'--answer "(.*?)"', str(caught.value))[0]]
    assert json.loads(run(*command))["objective"] == pytest.approx(sample.objective, abs=0.006)


def test_what_is_not_modelled_is_named_beside_the_result(run):
    command = "solve", INPUTS / "saved/xcoord.csv", "--no-memory", "--evaluations", 10
    assert 'Not in this plan: "DEMAND": loads are not considered' in run(*command)
    assert "DEMAND" in json.loads(run(*command, "--json"))["not_modelled"][0]


def test_python_is_told_the_argument_that_answers(home):
    file = INPUTS / "saved/thousands-point.csv"
    with pytest.raises(CigarError, match=re.escape('answers={"point": "thousands"}')):
        solve_file(file, evaluations=100)
    assert solve_file(file, evaluations=2000, answers={"point": "thousands"}).objective == 2240


def test_bad_input_is_one_message_and_a_failing_exit(home):
    done = cigar("solve", INPUTS / "negative-duration.csv", "--json")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("Error: Row 3")
    assert done.stderr.count("\n") == 1


def test_ctrl_c_keeps_the_plan(home, tmp_path):
    shop_table(0, 15, 15).to_csv(tmp_path / "week.csv", index=False)
    command = [*CIGAR, "solve", tmp_path / "week.csv", "--seconds", "200", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        next(line for line in process.stderr if b"Finishing time" in line)
        process.send_signal(signal.SIGINT)
        data = json.loads(process.communicate()[0])
    assert (process.returncode, data["ending"]) == (0, "stopped")
    assert plan_memory().entries()[0].objective == data["objective"]


def test_damage_in_a_memory_is_named_and_the_solve_goes_on(home, tmp_path):
    solve_file(shop_table(0), evaluations=10, title="Week 1")
    memory = plan_memory()
    damage(home, f"part/{memory.require().id}/plan/{memory.entries()[0].id}")
    shop_table(1).to_csv(path := tmp_path / "other.csv", index=False)
    for words in (["solve", str(path), "--evaluations", "10"], ["memory", "show", "default"]):
        result = CliRunner().invoke(app, words, catch_exceptions=False)
        assert "left out: 'Week 1'" in result.stderr
        assert result.exit_code == 0
    assert len(memory.entries()) == 2
