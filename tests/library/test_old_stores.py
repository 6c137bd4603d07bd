"""Stores that earlier versions wrote, as tests/fixtures keeps them."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from cigar_core import open_experiment
from cigar_core.domains import BUILT_IN
from cigar_core.engine import Search
from cigar_core.errors import CigarError
from cigar_core.experiment import methods
from cigar_core.jobs.foreground import run_in_foreground
from cigar_core.library.case_bases import NamedCaseBase
from cigar_core.library.experiments import load_experiment
from cigar_core.library.plan_memory import PlanMemory
from cigar_core.library.studies import load_study
from cigar_core.store import open_store, operator_workspace
from cigar_core.store.database import FORMAT
from harness.page_client import PageClient
from harness.processes import Server

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(params=range(1, FORMAT + 1))
def expected(request, home):
    shutil.copytree(FIXTURES / f"format-{request.param}", home)
    return json.loads((home / "expected.json").read_text())


def test_everything_is_read_without_the_engine(expected, monkeypatch):
    monkeypatch.setattr(Search, "__init__", None)
    workspace = operator_workspace()
    for name, record_id in expected["experiments"].items():
        results = open_experiment(record_id)
        assert results.table()["best"].tolist() == expected["best"][name]
        assert results.verdict.headline
        assert len(results.cases())
    unit = load_experiment(workspace, expected["experiments"]["functions"]).unit("cigar", 0)
    memory = NamedCaseBase(workspace, "mine").load(unit.problems[0].encoding, False).case_base
    assert [run.best for run in memory.runs] == [run.best for run in unit.runs]
    assert PlanMemory(workspace, "default").plan("Week 1").objective == expected["makespan"]
    assert [cell.solved for cell in load_study(workspace, expected["study"]).experiments] == [
        [2, 2]
    ] * 2


def test_a_read_only_server_shows_all_of_it_and_starts_no_work(expected, home):
    ids, before = expected["experiments"], open_store().all_records()
    with Server(home, "--read-only") as server:
        with PageClient(server.operator_link) as operator:
            for name in BUILT_IN:
                operator.open("results", id=ids[name], tab="solutions", until="plotly_chart")
                assert not operator.errors
                operator.open("results", id=ids[name], tab="race", until="bidi_component")
            operator.open("playground", domain="tsp", seed=1, moves="similar", until="read-only")
            assert operator.component.component_name == "race"
            for page, record_id in (("solve", expected["solve"]), ("research", expected["study"])):
                operator.open(page, id=record_id, until="plotly_chart")
                assert not operator.errors
            for page in ("explain", "solve", "research", "history", "how-it-works", "case-base"):
                operator.open(page)
                assert not operator.shows("exception"), page
            for step in range(1, 11):
                operator.open("how-it-works", step=step, until=f"Step {step} of")
                assert not operator.errors, step
            operator.open("case-base", tab="your-own-functions", until="tries were not kept")
            assert not (operator.errors)
            assert not (operator.shows("Delete this memory"))
            operator.open("results", id=ids["unfinished"], until="This was interrupted")
            operator.open("")
            operator.press("Run experiment", until="read-only")
        with PageClient(server.url) as visitor:
            visitor.open("", until="Gallery")
            for tab in ("learning", "similarity", "injections", "details"):
                visitor.open("results", id=ids["circuits"], tab=tab)
                assert not visitor.errors
            visitor.open("solve", id=expected["solve"])
            assert not visitor.shows("Week 1")
    assert open_store().all_records() == before
    assert not (home / "run" / "worker.log").exists()


def test_a_replay_by_a_changed_engine_says_that_it_differs(expected, monkeypatch):
    monkeypatch.setattr(methods, "random_stream", lambda *_: np.random.default_rng(0))
    replayed = open_experiment(expected["experiments"]["functions"]).replay("cigar")
    assert not replayed["matches_record"].any()


def test_a_changed_engine_does_not_finish_what_another_began(expected, monkeypatch):
    monkeypatch.setattr("cigar_core.settings.methods.ENGINE_VERSION", 100)
    record_id = expected["experiments"]["unfinished"]
    with pytest.raises(CigarError, match="Another version"):
        run_in_foreground(operator_workspace(), [record_id])
    assert open_experiment(record_id).table()["best"].tolist() == expected["best"]["unfinished"]
