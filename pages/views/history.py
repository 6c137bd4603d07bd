from textwrap import shorten

import streamlit as st

from cigar_core.controls import controls
from cigar_core.domains import domain_table
from cigar_core.jobs.experiments import can_rerun, stored_settings
from cigar_core.jobs.studies import current_state
from cigar_core.store import Record
from pages.common.lists import PAGE_SIZE, ago, pick_page
from pages.common.progress import show_progress, watch
from pages.common.session import workspace
from pages.common.text import friendly_errors, heading
from pages.views.rerun import tweak


def show_history(records: list[Record]) -> None:
    if len(experiments := [record.id for record in records if record.kind == "experiment"]) > 1:
        st.page_link(
            "pages/research.py",
            label="Compare experiments",
            icon=":material/compare_arrows:",
            query_params={"tab": "compare", "ids": ",".join(experiments[1::-1])},
        )
    if len(records) > PAGE_SIZE:
        with st.container(horizontal=True):
            wanted = st.text_input("Search", placeholder="Words in a title, note or verdict")
            records = [record for record in records if wanted.casefold() in _words(record)]
            records = pick_page(records)
    if not records:
        st.markdown("Nothing matches.")
    for record in records:
        with st.container(border=True):
            _show_entry(current_state(workspace(), record))


def _words(record: Record) -> str:
    return f"{record.title} {record.notes} {record.summary.get('headline')}".casefold()


def _show_entry(record: Record) -> None:
    about, actions = st.columns([5, 4], vertical_alignment="center")
    with about, st.container(gap=None):
        heading(record.title or "A record that cannot be read", small=True)
        outcome = record.summary.get("headline") or record.status.capitalize()
        st.text(f"{outcome} · {ago(record.created)}{_changes(record)}")
    with actions, st.container(horizontal=True, horizontal_alignment="right"):
        if record.status != "damaged":
            _show_actions(record)
        if st.button("Delete", key=f"delete.{record.id}", type="tertiary"):
            _confirm_deletion(record)
    if record.active:
        watch(record.id, show_progress, every=1)


def _changes(record: Record) -> str:
    """What tells this experiment from others of the same title."""
    if record.kind != "experiment":
        return ""
    settings = stored_settings(record)
    changed = [
        f"{control.title}: {control.shown(value)}"
        for name, control in controls(type(settings)).items()
        if control.level != "hidden" and name not in ("problems", "stream")
        if (value := getattr(settings, name)) != control.default
    ]
    return "".join(f" · {shorten(change, 80)}" for change in changed)


def _show_actions(record: Record) -> None:
    if st.button("Open", key=f"open.{record.id}", type="primary"):
        page = "pages/research.py" if record.kind == "study" else "pages/results.py"
        st.switch_page(page, query_params={"id": record.id})
    single = record.kind == "experiment"
    if workspace().read_only or (single and stored_settings(record).domain not in domain_table()):
        return
    if record.resumable and st.button("Resume", key=f"resume.{record.id}"):
        workspace().resume(record.id)
        st.rerun()
    if (
        single
        and can_rerun(workspace(), record)
        and st.button("Tweak and rerun", key=f"tweak.{record.id}")
    ):
        tweak(record)


@st.dialog("Delete this for good?")
@friendly_errors()
def _confirm_deletion(record: Record) -> None:
    st.text(record.title)
    st.caption("Its results and its memory go with it, and links to it stop working.")
    if st.button("Delete for good", type="primary"):
        workspace().delete(record.id)
        st.rerun()
