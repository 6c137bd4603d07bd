"""Links, titles, the gallery, and moving experiments between browsers and servers."""

from functools import partial
from urllib.parse import urlencode, urljoin

import streamlit as st

from cigar_core.library.experiments import import_experiment
from cigar_core.library.studies import current_state
from cigar_core.store import Record
from cigar_core.store.workspace import MAX_NOTES, MAX_TITLE
from pages.common.dialogs import close_dialog, dialog_button
from pages.common.middleware import visitor_key
from pages.common.progress import is_mine
from pages.common.session import upload_limit, workspace
from pages.common.text import friendly_errors, heading

GALLERY_COLUMNS = 3


def show_share_button() -> None:
    with st.popover("Share", icon=":material/link:"):
        st.markdown("Anyone with this link sees this very view, and cannot change it.")
        view = {name: value for name, value in st.query_params.items() if name != "key"}
        st.code(f"{st.context.url}?{urlencode(view)}", language=None, wrap_lines=True)
        st.caption("Point at the link to copy it.")


def show_owner_actions(record: Record) -> None:
    if not is_mine(record) or workspace().read_only:
        return
    dialog_button("Title and notes", partial(_describe, record), icon=":material/edit:")
    if workspace().is_operator and record.status == "finished":
        published = record.id in {shown.id for shown in workspace().gallery()}
        label = "Remove from gallery" if published else "Publish to gallery"
        about = "The gallery is on the home page of everyone who visits this server."
        if st.button(label, icon=":material/public:", help=about):
            workspace().publish(record.id, not published)
            st.rerun()


def _describe(record: Record, key: str) -> None:
    with st.form(key, border=False):
        title = st.text_input("Title", record.title, max_chars=MAX_TITLE)
        notes = st.text_area("Notes", record.notes, max_chars=MAX_NOTES)
        if st.form_submit_button("Save", type="primary"):
            workspace().update(record.id, title=title.strip() or record.title, notes=notes.strip())
            close_dialog()


def show_gallery() -> None:
    if records := workspace().gallery():
        st.header("Gallery", anchor=False)
    for place, record in enumerate(records):
        if place % GALLERY_COLUMNS == 0:
            row = st.columns(GALLERY_COLUMNS)
        with row[place % GALLERY_COLUMNS], st.container(border=True):
            heading(record.title, small=True)
            headline = current_state(workspace(), record).summary.get("headline", "")
            st.text(f"{headline}. {record.notes[:200]}")
            st.page_link(
                "pages/results.py",
                label="Open",
                icon=":material/arrow_forward:",
                query_params={"id": record.id},
            )


def show_import() -> None:
    with st.expander("Import an experiment from another server"), friendly_errors():
        file = st.file_uploader(
            "A file from “Whole experiment” under Details", max_upload_size=upload_limit()
        )
        if file and st.button("Import", type="primary"):
            record = import_experiment(workspace(), file.getvalue())
            st.switch_page("pages/results.py", query_params={"id": record.id})


def show_recovery() -> None:
    key = visitor_key(st.context.cookies)
    if workspace().is_operator:
        st.caption("You are the operator: this is also the history of the command line.")
    elif key:
        with st.expander("Use this history in another browser"):
            st.markdown(
                "Your history is private to this browser. This link carries it to another, and "
                "brings it back if you clear your cookies. **Keep it secret.**"
            )
            link = urljoin(st.context.url or "", f"history?key={key}")
            st.code(link, language=None, wrap_lines=True)
    else:
        st.caption("Without cookies, this history lasts until you reload. Links keep working.")
