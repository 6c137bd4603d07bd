from functools import partial
from textwrap import shorten

import streamlit as st

from cigar_core.library.experiments import stored_settings
from cigar_core.library.studies import current_state
from cigar_core.settings.controls import controls
from cigar_core.store import Record
from pages.common.dialogs import close_dialog, dialog_button
from pages.common.lists import PAGE_SIZE, ago, pick_page
from pages.common.progress import show_progress, watch
from pages.common.session import workspace
from pages.common.text import heading
from pages.views.results.rerun import can_rerun, tweak_button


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
            hint = "Words in a title, note, verdict or changed setting"
            words = st.text_input("Search", placeholder=hint).casefold().split()
            records = pick_page([record for record in records if _matches(record, words)])
    if not records:
        st.markdown("Nothing matches.")
    for record in records:
        with st.container(border=True):
            _show_entry(current_state(workspace(), record))


def _matches(record: Record, words: list[str]) -> bool:
    """Whether it has all the words, in any order."""
    if not words:
        return True
    text = f"{record.title} {record.notes} {_outcome(current_state(workspace(), record))}"
    return all(word in f"{text}{_changes(record)}".casefold() for word in words)


def _outcome(record: Record) -> str:
    return str(record.summary.get("headline") or record.status.capitalize())


def _show_entry(record: Record) -> None:
    about, actions = st.columns([5, 4], vertical_alignment="center")
    with about, st.container(gap=None):
        heading(record.title or "A record that cannot be read", small=True)
        st.text(f"{_outcome(record)} · {ago(record.created)}{_changes(record)}")
    with actions, st.container(horizontal=True, horizontal_alignment="right"):
        if record.status != "damaged":
            _show_actions(record)
        confirm, title = partial(_confirm_deletion, record), "Delete this for good?"
        dialog_button("Delete", confirm, title=title, key=f"delete.{record.id}", type="tertiary")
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
    if workspace().read_only or (single and not can_rerun(record)):
        return
    if record.resumable and st.button("Resume", key=f"resume.{record.id}"):
        workspace().resume(record.id)
        st.rerun()
    if single:
        tweak_button(record)


def _confirm_deletion(record: Record, key: str) -> None:
    st.text(record.title)
    st.caption(
        "Its results and its memory go with it, and links to it stop working. An experiment that "
        "continues it keeps its own copy of the memory."
    )
    if st.button("Delete for good", key=key, type="primary"):
        workspace().delete(record.id)
        close_dialog()
