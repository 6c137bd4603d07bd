import time

import pytest

from cigar_core.domains import make_settings
from cigar_core.domains.kinds import read_problem
from cigar_core.errors import LimitError, SettingsError
from cigar_core.jobs.computations import request_computation
from cigar_core.library.experiments import create_experiment
from cigar_core.library.pruning import DAY_SECONDS
from cigar_core.library.solves import create_solve
from cigar_core.library.studies import create_study
from cigar_core.settings.hosting import MEGABYTE, Hosting, hosting_from_environment
from cigar_core.store import open_store
from cigar_core.store.store import RECORD_BYTES
from cigar_core.studies.design import sweep_design
from harness.processes import cigar

SHOP = b"2 2\n0 3 1 2\n1 4 0 1\n"


def host(**limits):
    open_store().hosting = Hosting(**limits)


def costing(evaluations, methods="ga"):
    values = {"problems": 1, "repeats": 1, "methods": methods, "evaluations": evaluations}
    return make_settings({"domain": "functions", **values})


def test_work_in_one_experiment(new_visitor):
    host(visitor_work=1)
    visitor = new_visitor()
    with pytest.raises(LimitError, match="limit here is 1 million tries, and it takes 2 million"):
        create_experiment(visitor, costing(1_000_001))
    assert visitor.records("experiment") == []
    assert create_experiment(visitor, costing(1_000_000)).status == "queued"


def test_long_genomes_count_for_more(new_visitor):
    host(visitor_work=1)
    values = {"domain": "jobshop", "problems": 1, "repeats": 1, "evaluations": 300_000}
    with pytest.raises(LimitError, match="too large"):
        create_experiment(new_visitor(), make_settings(values | {"jobs": 30}))
    create_experiment(new_visitor(), make_settings(values))


def test_a_study_is_one_job_with_the_cost_of_all_its_cells(new_visitor):
    host(visitor_work=1, visitor_queue=1)
    visitor = new_visitor()
    with pytest.raises(LimitError, match="too large"):
        create_study(visitor, sweep_design(costing(250_001, "ga,cigar"), {"change": [1, 2]}))
    assert visitor.records("study", "experiment") == []
    create_study(visitor, sweep_design(costing(250_000, "ga,cigar"), {"change": [1, 2]}))


def test_seconds_of_a_solve(workspace, new_visitor):
    host(visitor_seconds=5)
    problem = read_problem(SHOP).problem
    with pytest.raises(LimitError, match="up to 5 seconds"):
        create_solve(new_visitor(), problem, "Week 1", 5.5, None)
    create_solve(new_visitor(), problem, "Week 1", 5, None)
    create_solve(workspace, problem, "Week 1", 60, None)


def test_every_kind_of_work_takes_a_place_in_the_queue(new_visitor):
    host(visitor_queue=4)
    visitor = new_visitor()
    first = create_experiment(visitor, costing(1000))
    create_solve(visitor, read_problem(SHOP).problem, "Week 1", 1, None)
    request_computation(visitor, "replay", problem=0)
    request_computation(visitor, "explain", problem=0)
    with pytest.raises(LimitError, match="4 jobs waiting"):
        request_computation(visitor, "export", kind="html")
    visitor.stop(first.id)
    request_computation(visitor, "export", kind="html")
    with pytest.raises(LimitError, match="4 jobs waiting"):
        visitor.resume(first.id)
    assert visitor.own(first.id).status == "stopped"


@pytest.mark.parametrize("limit", [{"server_queue": 2}, {"server_work": 1}])
def test_new_cookies_do_not_get_round_the_queue(workspace, new_visitor, limit):
    host(**limit)
    create_experiment(workspace, costing(5_000_000))
    for _ in range(2):
        create_experiment(new_visitor(), costing(500_000))
    with pytest.raises(LimitError, match="queue is full"):
        create_experiment(new_visitor(), costing(1000))
    create_experiment(workspace, costing(5_000_000))


def test_one_visitors_bytes(new_visitor):
    host(visitor_store_mb=1)
    visitor = new_visitor()
    full = visitor.create("plan-memory", {"a": bytes(MEGABYTE - RECORD_BYTES)})
    with pytest.raises(LimitError, match="may store 1 MB"):
        visitor.update(full.id, {"b": b"x"})
    with pytest.raises(LimitError, match="may store 1 MB"):
        visitor.create("experiment")
    assert visitor.records("plan-memory", "experiment") == [full]
    visitor.delete(full.id)
    visitor.create("plan-memory", {"a": bytes(MEGABYTE - RECORD_BYTES)})


def test_new_cookies_do_not_get_round_the_servers_bytes(workspace, new_visitor):
    host(server_store_mb=1)
    visitors = [new_visitor(), new_visitor()]
    for visitor in visitors:
        visitor.create("solve", {"a": bytes(MEGABYTE // 2 - RECORD_BYTES)})
    with pytest.raises(LimitError, match="no more room"):
        new_visitor().create("solve")
    workspace.create("solve", {"a": bytes(2 * MEGABYTE)})
    assert all(visitor.records("solve") for visitor in visitors)


def test_pruning_removes_only_visitors_who_have_been_away(workspace, new_visitor):
    away, back, old = new_visitor(), new_visitor(), time.time() - 31 * DAY_SECONDS
    for one in (workspace, away, back):
        one.create("experiment", created=old)
    back.create("experiment", created=old + 2 * DAY_SECONDS)
    assert cigar("prune", 30).stdout == "Records deleted: 1.\n"
    assert [len(one.records("experiment")) for one in (workspace, away, back)] == [1, 0, 2]


def test_limits_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("CIGAR_VISITOR_QUEUE", "7")
    assert hosting_from_environment() == Hosting(visitor_queue=7)
    monkeypatch.setenv("CIGAR_VISITOR_QUEUE", "many")
    with pytest.raises(SettingsError, match="visitor_queue"):
        hosting_from_environment()
