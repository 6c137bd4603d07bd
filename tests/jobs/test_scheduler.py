import sqlite3
from concurrent.futures import BrokenExecutor
from contextlib import closing
from functools import partial
from types import SimpleNamespace

import psutil
import pytest

from cigar_core.domains import make_settings
from cigar_core.errors import CigarError
from cigar_core.jobs.computations import computed, request_computation
from cigar_core.jobs.direct import run_directly
from cigar_core.jobs.foreground import run_in_foreground
from cigar_core.jobs.processes import Processes
from cigar_core.jobs.scheduler import Scheduler
from cigar_core.library.experiments import load_experiment
from cigar_core.library.studies import cell_ids, create_study
from cigar_core.settings.hosting import Hosting
from cigar_core.store import Workspace, open_store
from cigar_core.store.store import QUEUE
from cigar_core.studies.design import sweep_design
from harness.processes import eventually
from harness.soak import differences, named
from tests.jobs.work import ENDLESS, MANY_SLICES, ONE_LONG_RUN, SMALL, queue, step_until
from tests.store.damage import damage


@pytest.fixture(scope="module")
def processes(tmp_path_factory):
    with closing(Processes(1, tmp_path_factory.mktemp("flags"))) as shared:
        yield shared


@pytest.fixture
def scheduler(tmp_path, processes):
    """Not on `home`, whose fixture would end the shared processes."""
    scheduler = Scheduler(open_store(tmp_path), processes)
    yield scheduler
    scheduler.close()


@pytest.fixture
def workspace(tmp_path):
    return Workspace(open_store(tmp_path), "operator")


@pytest.fixture
def visitor(tmp_path):
    return Workspace(open_store(tmp_path), "visitor-1")


def finish(scheduler, workspace, record_id):
    assert scheduler.claim(record_id)
    store = open_store(workspace.home)
    step_until(scheduler, lambda: not store.is_locked(record_id))
    return workspace.view(record_id)


def test_one_worker_and_two_give_the_results_of_a_direct_run(workspace):
    for workers in (1, 2):
        record_id = queue(workspace, SMALL, status="interrupted")
        run_in_foreground(workspace, [record_id], workers)
        stored = load_experiment(workspace, record_id)
        assert not differences(stored, run_directly(make_settings(SMALL)))
    assert differences(stored, run_directly(make_settings(SMALL | {"seed": 99})))


@pytest.mark.parametrize(("seconds", "children"), [(1000, False), (-1, True)])
def test_a_small_run_starts_children_only_if_it_lasts(workspace, monkeypatch, seconds, children):
    monkeypatch.setattr("cigar_core.jobs.processes.START_SECONDS", seconds)
    others, seen = set(psutil.Process().children()), set()
    record_id = queue(workspace, SMALL, status="interrupted")
    run_in_foreground(
        workspace, [record_id], on_progress=lambda _: seen.update(psutil.Process().children())
    )
    assert bool(seen - others) == children
    assert not differences(
        load_experiment(workspace, record_id), run_directly(make_settings(SMALL))
    )


def test_stopping_keeps_finished_units_and_resuming_changes_nothing(scheduler, workspace):
    record_id = queue(workspace, MANY_SLICES)
    scheduler.claim(record_id)
    step_until(scheduler, lambda: workspace.parts(record_id, "details/"))
    workspace.stop(record_id)
    step_until(scheduler, lambda: not scheduler.busy)
    assert workspace.own(record_id).status == "stopped"
    assert 0 < len(workspace.parts(record_id, "details/")) < 6
    workspace.resume(record_id)
    assert finish(scheduler, workspace, record_id).status == "finished"
    unbroken = run_directly(make_settings(MANY_SLICES))
    assert not differences(load_experiment(workspace, record_id), unbroken)


@pytest.mark.parametrize("end", [Workspace.stop, Workspace.delete])
def test_a_very_long_run_holds_no_one_up_and_ends_when_told(scheduler, workspace, visitor, end):
    long_run = queue(workspace, ONE_LONG_RUN)
    scheduler.claim(long_run)
    scheduler.step()
    assert finish(scheduler, visitor, queue(visitor, SMALL)).status == "finished"
    assert (workspace.own(long_run).status, workspace.own(long_run).progress) == ("running", 0)
    end(workspace, long_run)
    # The scheduler lets go of a job only when its tasks have returned.
    step_until(scheduler, lambda: not scheduler.busy)
    assert not workspace.records("experiment") or not workspace.part_names(long_run)


@pytest.mark.parametrize("own_sweep", [False, True])
def test_a_small_demo_does_not_wait_behind_a_sweep(scheduler, workspace, visitor, own_sweep):
    study = create_study(
        workspace, sweep_design(make_settings(ENDLESS | {"repeats": 5}), {"change": range(20)})
    )
    for cell in cell_ids(study):
        scheduler.claim(cell)
    scheduler.step()
    owner = workspace if own_sweep else visitor
    assert finish(scheduler, owner, queue(owner, SMALL | {"repeats": 1})).status == "finished"
    # The demo's two units alternate with the sweep's cells, most of which have had no turn.
    assert sum(workspace.own(cell).progress > 0 for cell in cell_ids(study)) <= 4


def test_turns_alternate_while_the_clock_stands_still(scheduler, workspace, visitor, monkeypatch):
    """Windows' clock does, for 16 ms at a time."""
    monkeypatch.setattr("cigar_core.jobs.scheduler.time", SimpleNamespace(monotonic=lambda: 1.0))
    first, second = queue(workspace, SMALL), queue(visitor, SMALL)
    scheduler.claim(first)
    scheduler.claim(second)
    step_until(scheduler, lambda: workspace.own(first).progress == 1)
    assert visitor.own(second).progress > 0.5


def test_a_replay_is_work_for_the_one_who_asks(scheduler, workspace, visitor):
    shared = finish(scheduler, workspace, queue(workspace, SMALL))
    run = {"experiment": shared.id, "method": "cigar", "repeat": 0, "problem": 3}
    record = finish(scheduler, visitor, request_computation(visitor, "replay", **run).id)
    assert computed(visitor, record.id)["faithful"]
    assert request_computation(visitor, "replay", **run) == record
    damage(visitor.home, f"part/{record.id}/result")
    with pytest.raises(CigarError, match="damaged"):
        computed(visitor, record.id)
    assert request_computation(visitor, "replay", **run).status == "queued"
    impossible = request_computation(visitor, "replay", **run | {"problem": 4})
    assert "problem must be from 0 to 3" in finish(scheduler, visitor, impossible.id).message


def test_a_job_is_claimed_once_and_is_interrupted_when_let_go(scheduler, workspace, processes):
    record_id = queue(workspace, ENDLESS, status="interrupted")
    assert not scheduler.claim(record_id)
    assert scheduler.claim(record_id, resume=True)
    assert not Scheduler(open_store(workspace.home), processes).claim(record_id)
    assert workspace.own(record_id).status == "running"
    scheduler.close()
    assert workspace.own(record_id).status == "interrupted"


def test_a_damaged_job_leaves_the_queue(scheduler, workspace):
    broken, sound = queue(workspace, SMALL), queue(workspace, SMALL)
    damage(workspace.home, f"record/{broken}")
    assert not scheduler.claim(broken)
    assert open_store(workspace.home).listed(QUEUE) == [sound]


def test_work_that_outgrows_its_room_fails_clearly_and_can_be_resumed(scheduler, visitor):
    store, values = open_store(visitor.home), SMALL | {"problems": 20}
    record_id = queue(visitor, values)
    store.hosting = Hosting(visitor_store_mb=0)
    assert "may store 0 MB" in finish(scheduler, visitor, record_id).message
    store.hosting = Hosting()
    visitor.resume(record_id)
    with closing(sqlite3.connect(store.database.folder / "cache.db")) as connection:
        [(pages,)] = connection.execute("PRAGMA page_count")
    store.database._cache.reset("sqlite_max_page_count", pages + 8, update=False)
    assert "The disk is full" in finish(scheduler, visitor, record_id).message
    store.database._cache.reset("sqlite_max_page_count", 10**6, update=False)
    visitor.resume(record_id)
    finish(scheduler, visitor, record_id)
    assert not differences(load_experiment(visitor, record_id), run_directly(make_settings(values)))


def test_a_killed_child_costs_only_its_own_task(tmp_path):
    others = set(psutil.Process().children())
    with closing(Processes(2, tmp_path)) as pool:
        futures = [pool.submit(partial(eventually, seconds=90), "flag") for _ in range(2)]
        named(set(psutil.Process().children()) - others, "spawn_main")[0].kill()
        eventually(lambda: any(future.done() for future in futures))
        pool.set_flag("flag", True)
        outcomes = {type(future.exception() or future.result()) for future in futures}
    assert outcomes == {BrokenExecutor, bool}
    assert not named(set(psutil.Process().children()) - others, "spawn_main")
