"""One solve: the best plan so far while it runs, and then everything about its plan."""

from contextlib import suppress
from functools import partial

import streamlit as st

from cigar_core.errors import NotFoundError
from cigar_core.library.solve_history import other_plans, stored_plan, with_titles
from cigar_core.library.solves import (
    KIND,
    ON_TRIAL,
    is_working,
    load_outcome,
    load_problem,
    search_on,
)
from cigar_core.planning.outcome import Outcome
from cigar_core.planning.previous import StoredPlan
from cigar_core.planning.problem import UserProblem
from cigar_core.store import Record
from pages.common.progress import show_unfinished
from pages.common.session import keep_worker_alive, workspace
from pages.common.text import duration, friendly_errors, heading, notice
from pages.views.solve import changes, plan, what_if
from pages.views.solve.widgets import PAGE, moment, open_solve, pick_seconds

POLL_SECONDS = 0.25
DRAWING_SECONDS = 1
"""Drawing takes time from the search, so the plan is redrawn less often than its end is sought."""


def show(record_id: str) -> None:
    st.page_link(PAGE, label="Solve another file", icon=":material/arrow_back:")
    try:
        record = workspace().own(record_id, KIND)
    except NotFoundError:
        cause = "It may have been deleted, or made in another browser or on another server."
        notice(cause, "plain", "There is no plan at this link")
        return
    before, following = _linked(record, "after"), _linked(record, "then")
    for running in filter(None, (before, record)):
        if is_working(workspace(), running):
            heading(running.title)
            _await_end(running.id)
            _show_live(running.id, other_plans(workspace(), running))
            return
    heading(record.title)
    st.caption(f"{record.request['size']} · {moment(record.created)}")
    if other := before or following:
        label = f"Go to the {'first' if before else 'second'} week"
        st.page_link(PAGE, label=label, icon=":material/swap_horiz:", query_params={"id": other.id})
    outcome, on_trial = _outcome(record), ON_TRIAL in record.request
    if on_trial:
        what_if.offer_decision(record, has_plan=bool(outcome))
    elif told := record.request.get("what_if"):
        st.text(told)
    if record.status == "failed" or (record.resumable and not outcome):
        show_unfinished(record)
    if not outcome:
        return
    today, others = stored_plan(workspace(), record), other_plans(workspace(), record)
    outcome = with_titles(outcome, today, others)
    if on_trial:
        plan.show_trial(record, outcome.plan, others[0].load())
    else:
        start = load_outcome(workspace(), record.id, _problem(record.id), "start")
        show_changes = partial(changes.show, record, outcome, today, others)
        plan.show_finished(record, outcome, start, show_changes)
        _offer_more_time(record, outcome)


def _linked(record: Record, link: str) -> Record | None:
    """The other week of an example."""
    with suppress(NotFoundError):
        return workspace().own(record.request.get(link, ""), KIND)
    return None


@st.fragment(run_every=POLL_SECONDS)
@friendly_errors()
def _await_end(record_id: str) -> None:
    keep_worker_alive()
    if not is_working(workspace(), workspace().own(record_id)):
        st.rerun()


@st.fragment(run_every=DRAWING_SECONDS)
@friendly_errors()
def _show_live(record_id: str, others: list[StoredPlan]) -> None:
    record = workspace().own(record_id)
    outcome = _outcome(record)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(record.progress, _stage(record))
        label = "Stop and keep this plan" if outcome else "Stop"
        if st.button(label, key="stop", icon=":material/stop:", disabled=not record.active):
            workspace().stop(record.id)
            st.query_params["id"] = record.id
            st.rerun()
    if outcome:
        plan.show_so_far(with_titles(outcome, stored_plan(workspace(), record), others))


def _stage(record: Record) -> str:
    if record.status == "queued":
        return "Waiting for its turn…"
    if not record.active:
        return "Stopping…"
    if "stage" in record.summary or not record.summary:
        return str(record.summary.get("stage", "Starting. The clock is not running yet."))
    return f"Searching, {duration((1 - record.progress) * record.request['seconds'])} left at most"


def _offer_more_time(record: Record, outcome: Outcome) -> None:
    if outcome.account.ending == "optimal":
        return
    st.subheader("Try for a better plan", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        seconds = pick_seconds()
        clicked = st.button("Search on from this plan", icon=":material/resume:")
    if clicked:
        open_solve(search_on(workspace(), record, seconds))


def _outcome(record: Record) -> Outcome | None:
    """The best plan so far. `record` must be this visitor's, since problems are cached for all."""
    return load_outcome(workspace(), record.id, _problem(record.id))


@st.cache_resource(max_entries=8, show_spinner=False)
def _problem(record_id: str) -> UserProblem:
    return load_problem(workspace(), record_id)
