"""The list of earlier solves."""

import math
import time

import streamlit as st

from cigar_core.jobs.solves import KIND
from cigar_core.store import Record
from pages.common.session import workspace
from pages.common.text import duration, heading
from pages.views.solve.widgets import open_solve

PAGE_SIZE = 10


def show() -> None:
    records = [record for record in workspace().records(KIND) if record.kind == KIND]
    if not records:
        st.markdown("Nothing has been solved yet.")
    pages = math.ceil(len(records) / PAGE_SIZE)
    page = st.selectbox(f"Page (of {pages})", range(1, pages + 1), width=140) if pages > 1 else 1
    for record in records[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            _show_entry(record)


def _show_entry(record: Record) -> None:
    with st.container(gap=None):
        heading(record.title, small=True)
        facts = (
            record.request["size"],
            record.summary.get("headline"),
            None if record.status == "finished" else record.status.capitalize(),
            f"{duration(time.time() - record.created)} ago",
        )
        st.caption(" · ".join(filter(None, facts)))
    if st.button("Open", key=f"open.{record.id}", type="primary"):
        open_solve(record)
    with st.popover("Delete", type="tertiary", key=f"ask.{record.id}"):
        st.markdown("Its link will stop working. A memory that holds the plan keeps it.")
        if st.button("Delete for good", key=f"delete.{record.id}"):
            workspace().delete(record.id)
            st.rerun()
