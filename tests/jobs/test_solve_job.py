import json
from contextlib import closing

import numpy as np
import pytest

from cigar_core import CigarError, plan_memory, solve_file
from cigar_core.jobs.processes import Processes
from cigar_core.jobs.scheduler import Scheduler
from cigar_core.jobs.solve_job import SolveJob
from cigar_core.library import solving as solve_steps
from cigar_core.library.plan_memory import memory_records
from cigar_core.library.solve_choices import (
    choose_answers,
    choose_columns,
    choose_memory,
    chosen_answers,
    chosen_columns,
    chosen_memory,
)
from cigar_core.library.solve_history import other_plans, stored_plan
from cigar_core.library.solves import (
    create_example,
    create_solve,
    delete_solve,
    is_working,
    load_outcome,
    load_problem,
    search_on,
)
from cigar_core.planning.previous import previous_plan
from cigar_core.store import Workspace, open_store, pack, unpack
from cigar_core.store.record import VISITOR_PREFIX
from harness.processes import eventually
from tests.planning.weeks import (
    examples,
    plan,
    problem,
    shop_table,
    stops_table,
)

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
        assert [one.id for one in recalled] == [first.request["problem"][1]]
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


def when_the_search_ends(monkeypatch, act):
    search = solve_steps.solve

    def search_and_act(*arguments, **options):
        outcome = search(*arguments, **options)
        act()
        return outcome

    monkeypatch.setattr(solve_steps, "solve", search_and_act)


def test_a_plan_deleted_while_it_is_solved_stays_out_of_the_memory(workspace, monkeypatch):
    record = create_solve(workspace, SHOP, "week", 0.01, "default")
    when_the_search_ends(monkeypatch, lambda: workspace.delete(record.id))
    with pytest.raises(CigarError, match="deleted"):
        carry_out(workspace, record)
    assert plan_memory().entries() == []


@pytest.mark.parametrize("moment", ["queued", "searching", "searching in Python"])
def test_a_memory_deleted_meanwhile_does_not_come_back(workspace, monkeypatch, moment):
    memory = plan_memory("Plant")
    memory.remember(plan(shop_table(1)), "old")
    record = create_solve(workspace, SHOP, "week", 0.01, "Plant")
    if moment == "queued":
        memory.delete()
    else:
        when_the_search_ends(monkeypatch, memory.delete)
    if moment == "searching in Python":
        account = solve_file(shop_table(0), evaluations=1, memory="Plant").account
    else:
        account = carry_out(workspace, record).account
    assert (account.memory, memory_records(workspace)) == (None, [])
    assert "“Plant” was deleted" in account.warning


def test_searching_on_does_not_bring_back_a_deleted_memory(workspace):
    record = create_solve(workspace, SHOP, "week", 0.01, "Plant")
    carry_out(workspace, record)
    plan_memory("Plant").delete()
    carry_out(workspace, search_on(workspace, record, 0.01))
    assert memory_records(workspace) == []


def stored_bytes(workspace):
    return b"".join(
        record.model_dump_json().encode() + b"".join(workspace.parts(record.id).values())
        for record in open_store().all_records()
    )


def weeks_of_which_the_first_names_a_customer(workspace):
    table = stops_table(0, 20).astype({"name": str})
    weeks = {"Zanzibar Ltd.csv": table.replace({"name": {"7": "Zanzibar"}}), "next.csv": table}
    records = [
        create_solve(workspace, problem(week), title, 0.01, "default")
        for title, week in weeks.items()
    ]
    assert [bool(carry_out(workspace, one).account.recalled) for one in records] == [False, True]
    return records


def test_no_name_of_a_deleted_and_forgotten_plan_is_left_in_other_plans(workspace):
    first, second = weeks_of_which_the_first_names_a_customer(workspace)
    search_on(workspace, second, 1)
    workspace.delete(first.id)
    assert b"Zanzibar" in stored_bytes(workspace)
    plan_memory().remove(first.title)
    assert b"Zanzibar" not in stored_bytes(workspace)


def test_names_that_earlier_versions_copied_go_with_the_plan(workspace):
    first, second = weeks_of_which_the_first_names_a_customer(workspace)
    arrays = unpack(workspace.part(second.id, "outcome"))
    account = json.loads(arrays["account"].tobytes())
    account["recalled"][0]["title"] = first.title
    account["changes"] = {"summary": "1 stop gone.", "rows": [["Zanzibar", "stop gone", "", ""]]}
    arrays["account"] = np.frombuffer(json.dumps(account).encode(), np.uint8)
    request = {key: second.request[key] for key in ("seconds", "memory", "size", "seed")}
    workspace.update(second.id, {"outcome": pack(arrays)}, request=request)
    delete_solve(workspace, first, from_memory=True)
    assert b"Zanzibar" not in stored_bytes(workspace)
    assert outcome_of(workspace, second).objective == account["objective"]


def test_an_unchanged_week_is_still_the_week_before(workspace):
    records = [create_solve(workspace, SHOP, f"week {at}", 0.01, "default") for at in (1, 2, 3)]
    for record in records:
        carry_out(workspace, record)
    others = other_plans(workspace, records[1])
    assert [other.title for other in others] == ["week 3", "week 1"]
    assert previous_plan(stored_plan(workspace, records[1]), others).title == "week 1"


def test_choices_belong_to_one_workspace_and_hold_no_heading(workspace):
    header = ("Zanzibar", "b", "c")
    columns = {"x": "c", "y": "Zanzibar", "name": None}
    choose_columns(workspace, header, "plane", columns)
    choose_answers(workspace, header, {"time": 1})
    choose_memory(workspace, None)
    assert (chosen_answers(workspace, header), chosen_answers(workspace, "ab")) == ({"time": 1}, {})
    assert chosen_columns(workspace, header) == ("plane", columns)
    assert chosen_memory(workspace) is None
    assert b"Zanzibar" not in stored_bytes(workspace)
    visitor = Workspace(open_store(), f"{VISITOR_PREFIX}a")
    assert (chosen_columns(visitor, header), chosen_memory(visitor)) == (None, "default")
