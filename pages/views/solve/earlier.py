"""The list of earlier solves."""

import streamlit as st

from cigar_core.library.solves import ON_TRIAL, delete_solve, solve_records
from cigar_core.store import Record
from pages.common.layout import pick_page
from pages.common.session import workspace
from pages.common.text import heading
from pages.views.solve.widgets import moment, open_solve


def show() -> None:
    records = solve_records(workspace())
    if not records:
        st.markdown("Nothing has been solved yet.")
    for record in pick_page(records):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            _show_entry(record)


def _show_entry(record: Record) -> None:
    with st.container(gap=None):
        heading(record.title, small=True)
        facts = (
            record.request["size"],
            record.summary.get("headline"),
            "searched on from an earlier plan" if record.request["seed"] else None,
            None if record.status == "finished" else record.status.capitalize(),
            moment(record.created),
        )
        st.caption(" · ".join(filter(None, facts)))
        if told := record.request.get("what_if"):
            st.text(f"{'What-if, not kept yet: ' * (ON_TRIAL in record.request)}{told}")
        if memory := record.request["memory"]:
            st.text(f"Memory: {memory}")
    if st.button("Open", key=f"open.{record.id}", type="primary"):
        open_solve(record)
    with st.popover("Delete", type="tertiary", key=f"ask.{record.id}"):
        st.text(f"The plan “{record.title}” of {moment(record.created)} will go, with its link.")
        from_memory = bool(record.request["memory"]) and st.checkbox(
            "Also remove it from its memory",
            key=f"forget.{record.id}",
            help="Otherwise the memory keeps the problem, with its names and its best plan.",
        )
        if st.button("Delete for good", key=f"delete.{record.id}"):
            delete_solve(workspace(), record, from_memory=from_memory)
            st.rerun()
