"""The list of earlier solves."""

import streamlit as st

from cigar_core.jobs.solves import KIND
from cigar_core.store import Record
from pages.common.lists import ago, pick_page
from pages.common.session import workspace
from pages.common.text import heading
from pages.views.solve.widgets import open_solve


def show() -> None:
    records = [record for record in workspace().records(KIND) if record.kind == KIND]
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
            ago(record.created),
        )
        st.caption(" · ".join(filter(None, facts)))
    if st.button("Open", key=f"open.{record.id}", type="primary"):
        open_solve(record)
    with st.popover("Delete", type="tertiary", key=f"ask.{record.id}"):
        st.markdown("Its link will stop working. A memory that holds the plan keeps it.")
        if st.button("Delete for good", key=f"delete.{record.id}"):
            workspace().delete(record.id)
            st.rerun()
