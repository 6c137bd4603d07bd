import subprocess
import sys
from concurrent.futures import wait
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from cigar_core.jobs import worker_warmup
from cigar_core.jobs.job import KINDS
from cigar_core.jobs.processes import Processes
from cigar_core.jobs.scheduler import Scheduler
from cigar_core.jobs.worker_warmup import RELEASE_SECONDS, WarmUp
from cigar_core.library.solves import create_solve
from cigar_core.store import open_store
from harness.processes import eventually
from harness.soak import named
from tests.planning.weeks import problem, shop_table


@pytest.fixture
def children():
    others = set(psutil.Process().children())
    return lambda: set(named(set(psutil.Process().children()) - others, "spawn_main"))


@pytest.fixture
def marker(tmp_path, monkeypatch):
    monkeypatch.setattr(worker_warmup, "_marker", lambda: tmp_path / "compiled")
    monkeypatch.setattr(worker_warmup, "_warm_engine", callable)
    return tmp_path / "compiled"


def test_compiling_gives_way_to_work_and_is_done_once(tmp_path, monkeypatch, marker, children):
    monkeypatch.setattr(worker_warmup, "STEPS", [callable, callable])
    with closing(Processes(1, tmp_path)) as pool, closing(WarmUp(pool, tmp_path)) as warming:
        warming.step(0)
        assert len(eventually(children)) == 1
        warming.give_way()
        assert not children()
        assert not marker.exists()
        eventually(lambda: warming.step(0) or marker.exists())
        assert not children()
        assert not WarmUp(pool, tmp_path)._steps


def test_a_step_that_fails_is_left_to_the_next_worker(tmp_path, monkeypatch, marker):
    monkeypatch.setattr(worker_warmup, "STEPS", [int, callable])
    with closing(Processes(1, tmp_path)) as pool, closing(WarmUp(pool, tmp_path)) as warming:
        eventually(lambda: warming.step(0) or not warming._steps)
    assert not marker.exists()


def test_children_that_have_worked_are_replaced_after_a_pause(tmp_path, marker, children):
    marker.touch()
    with closing(Processes(1, tmp_path)) as pool, closing(WarmUp(pool, tmp_path)) as warming:
        warming.give_way()
        assert pool.submit(callable).result()
        used = children()
        warming.step(RELEASE_SECONDS + 1)
        fresh = eventually(children)
        assert len(used) == len(fresh) == 1
        assert used != fresh
        warming.step(2 * RELEASE_SECONDS)
        assert children() == fresh


def test_a_solve_ends_the_children_that_it_does_not_need(workspace, children):
    store = open_store()
    record = create_solve(workspace, problem(shop_table(0)), "week", 0.1, None)
    with closing(Processes(3, store.scratch)) as pool, closing(Scheduler(store, pool)) as scheduler:
        wait([pool.submit(callable) for _ in range(3)])
        assert len(children()) == 3
        scheduler.claim(record.id)
        scheduler.step()
        assert len(children()) == 1
        eventually(lambda: scheduler.step() or not scheduler.busy, 200)
    assert workspace.own(record.id).status == "finished"


def test_the_worker_imports_nothing_for_tables_or_charts():
    script = f"""
import pkgutil, sys, cigar_core.jobs.worker
[*map(pkgutil.resolve_name, {list(KINDS.values())})]
assert not {{"pandas", "plotly", "scipy.stats", "xlsxwriter"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2], check=True)
