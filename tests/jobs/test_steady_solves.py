"""Stored solves that keep close to a plan, and what-ifs."""

from dataclasses import replace

import numpy as np
import pytest

from cigar_core import CigarError, plan_memory
from cigar_core.domains.jobshop.forms import with_downtime
from cigar_core.library.plan_memory import memory_records
from cigar_core.library.solve_history import kept_close_to, other_plans
from cigar_core.library.solves import create_solve, delete_solve, search_on, solve_records
from cigar_core.library.what_ifs import create_what_if, keep_what_if
from cigar_core.store import Workspace, open_store
from cigar_core.store.record import VISITOR_PREFIX
from harness.plants import random_plant
from tests.jobs.test_solve_job import carry_out, outcome_of, stored_bytes
from tests.planning.weeks import changes_since

PLANT = random_plant(15, np.random.default_rng(0))
STOPPED = with_downtime(PLANT, "Lathe 1", 0, 900)


def finished(workspace, record):
    carry_out(workspace, record)
    return workspace.update(record.id, status="finished")


def solved(workspace, shop, title, **more):
    return finished(workspace, create_solve(workspace, shop, title, 0.05, "default", **more))


def test_searching_on_keeps_close_to_the_same_plan_even_once_the_memory_has_another(workspace):
    monday = solved(workspace, PLANT, "Monday", steady=True)
    assert "moved" not in monday.summary
    tuesday = solved(workspace, STOPPED[0], "Tuesday", steady=True)
    old = outcome_of(workspace, monday).plan
    plan_memory().remove("Monday")
    for record in tuesday, finished(workspace, search_on(workspace, tuesday, 0.05)):
        assert kept_close_to(workspace, record).id == monday.id
        moved = changes_since(old, outcome_of(workspace, record).plan).moved
        assert record.summary["moved"] == moved > 0


def test_a_steady_solve_holds_no_name_of_the_plan_that_it_kept_close_to(workspace):
    named = replace(PLANT, job_names=("Zanzibar", *PLANT.job_names[1:]))
    monday = solved(workspace, named, "Zanzibar.csv")
    tuesday = solved(workspace, PLANT, "Tuesday", steady=True)
    assert kept_close_to(workspace, tuesday).id == monday.id
    delete_solve(workspace, monday, from_memory=True)
    assert kept_close_to(workspace, tuesday) is None
    later = finished(workspace, search_on(workspace, tuesday, 0.05))
    assert kept_close_to(workspace, later).id == tuesday.id
    assert b"Zanzibar" not in stored_bytes(workspace)


def test_a_what_if_counts_for_nothing_until_it_is_kept(workspace):
    monday = solved(workspace, PLANT, "Monday")
    before = plan_memory().entries()
    trial = create_what_if(workspace, monday, *STOPPED)
    with pytest.raises(CigarError, match="no finished plan"):
        keep_what_if(workspace, trial.id)
    trial = finished(workspace, trial)
    assert trial.summary["moved"] > 0
    assert plan_memory().entries() == before
    assert other_plans(workspace, monday) == []

    for _ in range(2):  # as from two windows
        keep_what_if(workspace, trial.id)
    assert [entry.id for entry in plan_memory().entries()] == [STOPPED[0].digest(), before[0].id]
    assert kept_close_to(workspace, workspace.own(trial.id)).id == monday.id
    assert kept_close_to(workspace, solved(workspace, PLANT, "Tuesday", steady=True)).id == trial.id


def test_an_undecided_what_if_goes_with_its_plan_and_a_kept_one_revives_no_memory(workspace):
    monday = solved(workspace, PLANT, "Monday")
    kept, _ = (finished(workspace, create_what_if(workspace, monday, *STOPPED)) for _ in range(2))
    plan_memory().delete()
    keep_what_if(workspace, kept.id)
    assert "has been deleted" in outcome_of(workspace, kept).account.warning
    delete_solve(workspace, monday)
    assert [record.id for record in solve_records(workspace)] == [kept.id]
    assert memory_records(workspace) == []


def test_what_ifs_keep_to_a_visitors_limits_and_to_a_read_only_server(home):
    store = open_store()
    store.hosting = store.hosting.model_copy(update={"visitor_queue": 1})
    visitor = Workspace(store, f"{VISITOR_PREFIX}a")
    monday = solved(visitor, PLANT, "Monday")
    trial = create_what_if(visitor, monday, *STOPPED)
    with pytest.raises(CigarError, match="jobs waiting"):
        create_what_if(visitor, monday, *STOPPED)
    finished(visitor, trial)
    closed = Workspace(store, visitor.owner, read_only=True)
    with pytest.raises(CigarError, match="read-only"):
        create_what_if(closed, monday, *STOPPED)
    with pytest.raises(CigarError, match="read-only"):
        keep_what_if(closed, trial.id)
    with pytest.raises(CigarError, match="Nothing of this kind"):
        keep_what_if(Workspace(store, f"{VISITOR_PREFIX}b"), trial.id)
