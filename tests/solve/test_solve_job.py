from contextlib import closing

import pytest

from cigar_core import CigarError, plan_memory
from cigar_core.jobs.executors import Processes
from cigar_core.jobs.scheduler import Scheduler
from cigar_core.jobs.solve_job import SolveJob
from cigar_core.jobs.solves import (
    create_example,
    create_solve,
    is_working,
    load_outcome,
    load_problem,
    search_on,
)
from cigar_core.solve.examples import examples
from cigar_core.store import Workspace, open_store
from cigar_core.store.record import VISITOR_PREFIX
from tests.solve.weeks import plan, problem, shop_table
from tests.support import eventually

SHOP = problem(shop_table(0, 15, 15))


def outcome_of(workspace, record):
    return load_outcome(workspace, record.id, load_problem(workspace, record.id))


def carry_out(workspace, record, stop=lambda: False):
    job = SolveJob(workspace, record)
    job.accept(job.next_task()(stop))
    return outcome_of(workspace, record)


def test_a_plan_is_seen_while_the_worker_searches_and_kept_when_stopped(workspace):
    store = open_store()
    record = create_solve(workspace, SHOP, "week", 3600, "default")
    with closing(Processes(1, store.scratch)) as processes:
        scheduler = Scheduler(store, processes)
        try:
            scheduler.claim(record.id)
            live = eventually(lambda: scheduler.step() or outcome_of(workspace, record))
            assert live.account.ending == "searching"
        finally:
            workspace.stop(record.id)
        assert is_working(workspace, workspace.own(record.id))
        eventually(lambda: scheduler.step() or not is_working(workspace, workspace.own(record.id)))
    kept = outcome_of(workspace, record)
    assert (kept.account.ending, kept.account.memory) == ("stopped", "default")
    assert plan_memory().entries()[0].objective == kept.objective <= live.objective


def test_running_again_or_searching_on_never_loses_the_plan(workspace):
    record = create_solve(workspace, SHOP, "week", 0.2, None)
    first = carry_out(workspace, record)
    assert first.objective < first.account.by_rule
    for later in (record, search_on(workspace, record, 5)):
        assert carry_out(workspace, later, stop=lambda: True).objective == first.objective
    assert plan_memory().entries() == []


def test_an_example_solves_its_weeks_afresh_and_spares_other_plans(workspace):
    memory = plan_memory("Example: Metal workshop")
    memory.remember(plan(shop_table(0)), "mine")
    for _ in range(2):
        second = create_example(workspace, examples()["workshop"])
        first = workspace.own(second.request["after"])
        assert (first.status, second.status) == ("queued", "interrupted")
        assert carry_out(workspace, first, stop=lambda: True).account.recalled == []
        assert workspace.own(second.id).status == "queued"
        recalled = carry_out(workspace, second, stop=lambda: True).account.recalled
        assert [one.title for one in recalled] == [first.title]
    assert memory.entries()[-1].title == "mine"


def test_a_visitor_without_room_for_the_memory_still_gets_the_plan(home):
    store = open_store()
    store.hosting = store.hosting.model_copy(update={"visitor_store_mb": 1})
    visitor = Workspace(store, f"{VISITOR_PREFIX}a")
    with pytest.raises(CigarError, match="seconds"):
        create_solve(visitor, SHOP, "week", 3600, "default")
    record = create_solve(visitor, SHOP, "week", 1, "default")
    visitor.update(record.id, {"ballast": bytes(975_000)})
    account = carry_out(visitor, record, stop=lambda: True).account
    assert account.memory is None
    assert account.warning.startswith("The plan was not remembered.")
