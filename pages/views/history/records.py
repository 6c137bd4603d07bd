"""The first tab of History: stored experiments and studies, importing, and the recovery link."""

import time
from functools import partial
from textwrap import shorten
from urllib.parse import urljoin

import streamlit as st

from cigar_core.library.experiments import import_experiment, stored_settings
from cigar_core.library.states import current_state
from cigar_core.settings.controls import controls
from cigar_core.store import Record
from pages.common.dialogs import close_dialog, dialog_button
from pages.common.layout import PAGE_SIZE, pick_page
from pages.common.middleware import visitor_key
from pages.common.progress import resume_button, show_progress, watch
from pages.common.session import upload_limit, workspace
from pages.common.text import duration, friendly_errors, heading
from pages.views.results.actions import can_rerun, tweak_button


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
            records = pick_page([record for record in records if matches(record, words)])
    if not records:
        st.markdown("Nothing matches.")
    for record in records:
        with st.container(border=True):
            show_entry(current_state(workspace(), record))


def matches(record: Record, words: list[str]) -> bool:
    """Whether the record's entry has all the words, in any order."""
    if not words:
        return True
    text = f"{record.title} {record.notes} {outcome(current_state(workspace(), record))}"
    return all(word in f"{text}{changes(record)}".casefold() for word in words)


def outcome(record: Record) -> str:
    return str(record.summary.get("headline") or record.status.capitalize())


def show_entry(record: Record) -> None:
    about, actions = st.columns([5, 4], vertical_alignment="center")
    with about, st.container(gap=None):
        heading(record.title or "A record that cannot be read", small=True)
        age = duration(time.time() - record.created)
        st.text(f"{outcome(record)} · {age} ago{changes(record)}")
    with actions, st.container(horizontal=True, horizontal_alignment="right"):
        if record.status != "damaged":
            show_actions(record)
        confirm, title = partial(confirm_deletion, record), "Delete this for good?"
        dialog_button("Delete", confirm, title=title, key=f"delete.{record.id}", type="tertiary")
    if record.active:
        watch(record.id, show_progress, every=1)


def changes(record: Record) -> str:
    """The settings that differ from the defaults, to tell apart experiments of one title."""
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


def show_actions(record: Record) -> None:
    if st.button("Open", key=f"open.{record.id}", type="primary"):
        page = "pages/research.py" if record.kind == "study" else "pages/results.py"
        st.switch_page(page, query_params={"id": record.id})
    single = record.kind == "experiment"
    if workspace().read_only or (single and not can_rerun(record)):
        return
    if record.resumable:
        resume_button(record)
    if single:
        tweak_button(record)


def confirm_deletion(record: Record, key: str) -> None:
    st.text(record.title)
    st.caption(
        "Its results and its memory go with it, and links to it stop working. An experiment that "
        "continues it keeps its own copy of the memory."
    )
    if st.button("Delete for good", key=key, type="primary"):
        workspace().delete(record.id)
        close_dialog()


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


def show() -> None:
    records = [record for record in workspace().records("experiment", "study") if not record.parent]
    if records:
        show_history(records)
    else:
        st.markdown("Experiments that you run are kept here, until you delete them.")
        st.page_link(
            "pages/experiment.py", label="Run your first one", icon=":material/play_arrow:"
        )
    if not workspace().read_only:
        show_import()
    show_recovery()
