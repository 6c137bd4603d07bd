"""Watching a job that the worker is doing."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from cigar_core.jobs.computations import computed, request_computation
from cigar_core.library.states import current_state
from cigar_core.memory.arrays import Arrays
from cigar_core.store import Record
from pages.common.session import keep_worker_alive, workspace
from pages.common.text import duration, friendly_errors, notice

POLL_SECONDS = 0.5
UNFINISHED = {
    "stopped": "This was stopped.",
    "interrupted": "This was interrupted.",
    "failed": "This could not be finished.",
}
KEPT = "Finished repeats are kept; on resuming, the others start again."


def is_mine(record: Record) -> bool:
    return record.owner == workspace().owner


def watch(record_id: str, show: Callable[[Record], None], every: float = POLL_SECONDS) -> None:
    """Call `show` with the fresh record while it is active, then rerun the whole page."""

    @st.fragment(run_every=every)
    @friendly_errors()
    def poll() -> None:
        keep_worker_alive()
        record = current_state(workspace(), workspace().view(record_id))
        if not record.active:
            st.rerun()
        show(record)

    poll()


def progress_text(record: Record) -> str:
    if record.status == "queued":
        return "Waiting for its turn…"
    if not record.progress:
        return "Starting… (just after installing, this waits for the engine to be compiled)"
    left = f", about {duration(record.seconds_left)} left" if record.seconds_left else ""
    return f"{record.progress:.0%} done{left}"


def show_progress(record: Record) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(record.progress, progress_text(record))
        if is_mine(record) and st.button("Stop", icon=":material/stop:", key=f"stop.{record.id}"):
            workspace().stop(record.id)
            st.rerun()


def show_unfinished(record: Record) -> None:
    """Say why the work is not complete, and offer its owner to carry on."""
    more = record.message or (KEPT if record.kind in ("experiment", "study") else "")
    notice(f"{UNFINISHED[record.status]} {more}", "bad" if record.message else "plain")
    if record.request.get("code_folder") or record.request.get("method_folders"):
        st.markdown(f"It uses code of your own, so carry on with `cigar resume {record.id}`.")
    elif is_mine(record):
        resume_button(record, ":material/resume:")


def resume_button(record: Record, icon: str | None = None) -> None:
    if st.button("Resume", icon=icon, key=f"resume.{record.id}"):
        workspace().resume(record.id)
        st.rerun()


def await_computation(name: str, waiting: str, **arguments: Any) -> Arrays | None:
    """A computation's result, or None while the worker makes it; the page then reruns."""
    record = request_computation(workspace(), name, **arguments)
    if record.active:
        watch(record.id, lambda _: notice(waiting), 0.25)
    elif record.resumable:
        show_unfinished(record)
    return _computed(record.id) if record.status == "finished" else None


@st.cache_resource(max_entries=8, show_spinner=False)
def _computed(record_id: str) -> Arrays:
    return computed(workspace(), record_id)
