import json
import signal
import subprocess

import psutil

from cigar_core.jobs.launcher import ensure_worker
from harness.processes import CIGAR, cigar, eventually, processes_of
from harness.soak import VICTIMS, descendants, is_alive, soak
from tests.jobs.work import SMALL, queue


def test_an_idle_worker_exits_and_leaves_no_process(home, workspace, monkeypatch):
    monkeypatch.setenv("CIGAR_WORKER_IDLE_SECONDS", "0.5")
    record_id = queue(workspace, SMALL)
    before = set(processes_of(home))
    for _ in range(3):
        ensure_worker(home)
    assert len(eventually(lambda: set(processes_of(home)) - before)) == 1
    eventually(lambda: set(processes_of(home)) <= before)
    assert workspace.own(record_id).status == "finished"
    assert (home / "run" / "worker.log").read_text() == ""


def test_a_read_only_server_starts_no_worker(home, workspace, monkeypatch):
    monkeypatch.setenv("CIGAR_READ_ONLY", "1")
    ensure_worker(home)
    assert not (home / "run" / "worker.log").exists()


def test_ctrl_c_interrupts_a_run_and_leaves_no_process(workspace):
    command = [*CIGAR, "run", "circuits", "--set", "repeats=1000", "--workers", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        eventually(lambda: any(record.progress for record in workspace.records("experiment")))
        children = descendants(psutil.Process(run.pid))
        run.send_signal(signal.SIGINT)
        assert "Traceback" not in run.stderr.read()
    assert children
    eventually(lambda: not any(map(is_alive, children)))
    assert [row["status"] for row in json.loads(cigar("list", "--json").stdout)] == ["interrupted"]


def test_a_short_soak(tmp_path):
    tally = soak(tmp_path, kills=len(VICTIMS), seed=1, wait_for_exit=False)
    assert all(tally[victim] == 1 for victim in VICTIMS)
