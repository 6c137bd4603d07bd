"""The buttons above a result, and their dialogs."""

from functools import partial

import streamlit as st

from cigar_core.domains import can_run
from cigar_core.library.experiments import fixed_by_memory, stored_settings
from cigar_core.store import Record
from cigar_core.store.workspace import MAX_NOTES, MAX_TITLE
from pages.common.dialogs import close_dialog, dialog_button
from pages.common.form import SECTIONS, Form, run_button
from pages.common.links import show_share_button
from pages.common.progress import is_mine
from pages.common.session import workspace


def show_actions(record: Record) -> None:
    with st.container(horizontal=True):
        if can_rerun(record) and not record.active:
            tweak_button(record, icon=":material/tune:")
        if can_rerun(record) and record.status == "finished":
            dialog_button(
                "Continue with this memory",
                partial(_continue, record),
                "medium",
                icon=":material/fast_forward:",
            )
        show_share_button()
        if is_mine(record) and not workspace().read_only:
            _show_owner_actions(record)


def can_rerun(record: Record) -> bool:
    return can_run(stored_settings(record)) and not workspace().read_only


def tweak_button(record: Record, icon: str | None = None) -> None:
    dialog_button(
        "Tweak and rerun", partial(_tweak, record), "medium", key=f"tweak.{record.id}", icon=icon
    )


def _tweak(record: Record, key: str) -> None:
    st.caption("The new curves are drawn over these ones. This result stays as it is.")
    settings = stored_settings(record)
    fixed = (*fixed_by_memory(settings), "repeats", "methods") if settings.continues else ()
    if fixed:
        st.caption(
            "It starts from the same memory as this one, so the methods, the repeats, the random "
            "seed and the size of the problems stay as they are."
        )
    form = Form(key, type(settings), dict(settings))
    form.level("basic", without=fixed)
    form.advanced(SECTIONS | {"research": "For researchers"}, fixed)
    run_button("Run with these settings", form.values, tweaks=record.id)


def _continue(record: Record, key: str) -> None:
    st.caption(
        "A new experiment on further problems. Each method starts with a copy of all that it has "
        "remembered so far; this result stays as it is."
    )
    settings = stored_settings(record)
    form = Form(key, type(settings), dict(settings) | {"continues": record.id})
    form.level("basic", without=("repeats",))
    form.fields("stream")
    run_button("Run further problems", form.values)


def _show_owner_actions(record: Record) -> None:
    dialog_button("Title and notes", partial(_edit_title, record), icon=":material/edit:")
    if workspace().is_operator and record.status == "finished":
        published = record.id in {shown.id for shown in workspace().gallery()}
        label = "Remove from gallery" if published else "Publish to gallery"
        about = "The gallery is on the home page of everyone who visits this server."
        if st.button(label, icon=":material/public:", help=about):
            workspace().publish(record.id, not published)
            st.rerun()


def _edit_title(record: Record, key: str) -> None:
    with st.form(key, border=False):
        title = st.text_input("Title", record.title, max_chars=MAX_TITLE)
        notes = st.text_area("Notes", record.notes, max_chars=MAX_NOTES)
        if st.form_submit_button("Save", type="primary"):
            workspace().update(record.id, title=title.strip() or record.title, notes=notes.strip())
            close_dialog()
