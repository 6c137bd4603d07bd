"""Against a real Dask scheduler and two workers, all on loopback."""

import subprocess
import sys
from contextlib import ExitStack, closing

import pytest
from distributed import Client

from cigar_core import Reals, optimise
from cigar_core.domains import make_settings
from cigar_core.errors import CigarError
from cigar_core.jobs import cluster
from cigar_core.jobs.direct import run_directly
from cigar_core.jobs.processes import Processes
from cigar_core.jobs.scheduler import Scheduler
from cigar_core.library.experiments import load_experiment
from cigar_core.store import open_store
from harness.page_client import PageClient
from harness.processes import Server, cigar, eventually, free_port
from harness.soak import differences
from tests.jobs.work import ENDLESS, MANY_SLICES, ONE_LONG_RUN, SMALL, queue, step_until

pytestmark = pytest.mark.xdist_group("dask")
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Dask(ExitStack):
    def __init__(self, folder, workers):
        super().__init__()
        port = free_port()
        self.address, self._folder = f"tcp://127.0.0.1:{port}", folder
        self.scheduler = self._start("scheduler", "--port", str(port))
        self.workers = [self.add_worker() for _ in range(workers)]
        self.client = self.enter_context(Client(self.address, timeout=120, set_as_default=False))
        eventually(lambda: len(self.client.nthreads()) == workers)

    def add_worker(self):
        return self._start("worker", self.address, "--nthreads", "1", "--no-nanny")

    def busy_workers(self):
        return sum(map(bool, self.client.processing().values()))

    def tasks_done(self):
        counts = self.client.run(lambda dask_worker: dask_worker.state.executed_count)
        return sum(counts.values())

    def _start(self, role, *options):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *options, *LOOPBACK]
        process = subprocess.Popen(command, cwd=self._folder, stderr=subprocess.DEVNULL)
        self.enter_context(process)
        self.callback(process.kill)
        return process


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with Dask(tmp_path_factory.mktemp("dask"), workers=2) as running:
        yield running


def coordinating(dask, stack):
    store = open_store()
    processes = stack.enter_context(closing(Processes(1, store.scratch)))
    return stack.enter_context(closing(Scheduler(store, processes, dask.address)))


@pytest.fixture
def scheduler(dask, home):
    with ExitStack() as stack:
        yield coordinating(dask, stack)


def same_as_local(workspace, record_id, values):
    local = run_directly(make_settings(values))
    return not differences(load_experiment(workspace, record_id), local)


def test_run_gives_the_local_results(dask, workspace):
    before, sizes = dask.tasks_done(), ("--set", "problems=4", "--set", "repeats=3")
    done = cigar("run", "circuits", *sizes, "--scheduler", dask.address)
    assert done.returncode == 0, done.stderr
    assert same_as_local(workspace, workspace.records("experiment")[0].id, SMALL)
    assert dask.tasks_done() - before >= 6


def test_a_sweep_gives_the_local_table(dask, home, tmp_path):
    sweep = "sweep jobshop --vary change=5,40 --vary inject_percent=5,20 --set problems=4"
    sweep += " --set repeats=2 --set generations=10 --csv"
    before = dask.tasks_done()
    for name, where in {"dask": ("--scheduler", dask.address), "local": ("--workers", 1)}.items():
        done = cigar(*sweep.split(), tmp_path / f"{name}.csv", *where)
        assert done.returncode == 0, done.stderr
    assert dask.tasks_done() - before >= 4 * 2 * 2
    assert (tmp_path / "dask.csv").read_text() == (tmp_path / "local.csv").read_text()
    assert len((tmp_path / "dask.csv").read_text().splitlines()) > 4


def test_serve_sends_the_queue_to_the_cluster(dask, home, workspace):
    before, record_id = dask.tasks_done(), queue(workspace, SMALL)
    with Server(home, "--scheduler", dask.address) as server, PageClient(server.url) as visitor:
        visitor.open("results", id=record_id, until="Continue with this memory")
    assert same_as_local(workspace, record_id, SMALL)
    assert dask.tasks_done() - before >= 6


def test_stop_frees_the_cluster_within_one_long_run(dask, scheduler, workspace):
    record_id = queue(workspace, ONE_LONG_RUN | {"repeats": 2})
    scheduler.claim(record_id)
    step_until(scheduler, lambda: dask.busy_workers() == 2)
    workspace.stop(record_id)
    step_until(scheduler, lambda: not scheduler.busy)
    assert (dask.busy_workers(), workspace.own(record_id).progress) == (0, 0)


def test_a_killed_worker_costs_only_time(dask, scheduler, workspace):
    record_id = queue(workspace, MANY_SLICES)
    scheduler.claim(record_id)
    step_until(scheduler, lambda: workspace.own(record_id).progress and dask.busy_workers() == 2)
    dask.workers.pop().kill()
    step_until(scheduler, lambda: not scheduler.busy)
    assert same_as_local(workspace, record_id, MANY_SLICES)
    dask.workers.append(dask.add_worker())
    eventually(lambda: len(dask.client.nthreads()) == 2)


@pytest.mark.parametrize(
    ("lost", "message"), [("scheduler", "was lost"), ("worker", "has no workers")]
)
def test_losing_the_whole_cluster_fails_clearly(workspace, tmp_path, monkeypatch, lost, message):
    monkeypatch.setattr(cluster, "NO_WORKERS_SECONDS", 1)
    with Dask(tmp_path, workers=1) as doomed, ExitStack() as stack:
        scheduler, record_id = coordinating(doomed, stack), queue(workspace, ENDLESS)
        scheduler.claim(record_id)
        step_until(scheduler, doomed.busy_workers)
        (doomed.scheduler if lost == "scheduler" else doomed.workers[0]).kill()
        step_until(scheduler, lambda: not scheduler.busy)
    assert workspace.own(record_id).resumable
    assert message in workspace.own(record_id).message


def test_a_scheduler_that_does_not_answer_is_not_said_to_lack_workers(dask, monkeypatch):
    def cut_off(client):
        raise OSError

    with closing(cluster.Cluster(dask.address)) as remote:
        remote.connect()
        monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0)
        monkeypatch.setattr(Client, "nthreads", cut_off)
        with pytest.raises(CigarError, match="was lost"):
            remote.connect()


def test_an_unreachable_scheduler_is_one_line(home):
    address = f"tcp://127.0.0.1:{free_port()}"
    refused = cigar("serve", "--scheduler", address)
    assert refused.stderr == f"Error: No Dask scheduler answers at {address}.\n"
    with pytest.raises(CigarError, match="No Dask scheduler"):
        cluster.Cluster(address.replace("tcp", "typo")).connect()


def test_optimise_evaluates_on_the_cluster(dask, home):
    before, options = dask.tasks_done(), {"maximise": False, "evaluations": 20}
    found = optimise(
        lambda x: x @ x, Reals(3, -1, 1), workers=dask.client.get_executor(), **options
    )
    local = optimise(
        lambda x: x @ x, Reals(3, -1, 1), workers=len(dask.client.nthreads()), **options
    )
    assert found.history.equals(local.history)
    assert dask.tasks_done() == before + 20
