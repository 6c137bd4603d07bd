"""Looking into memories of plans, pruning them, and moving them between computers."""

from pathlib import PurePath

import pandas as pd
import streamlit as st

from cigar_core.jobs.plan_memory import LONGEST_NAME, PlanMemory, memory_records
from cigar_core.solve.changes import amount
from cigar_core.wording import counted
from pages.common.lists import ago
from pages.common.session import workspace
from pages.common.text import friendly_errors, notice
from pages.views.solve.widgets import file_stem, pick_file


def show() -> None:
    stored = st.container()
    with st.expander("Import a memory"), friendly_errors():
        _offer_import()
    with stored:
        if names := [record.title for record in memory_records(workspace())]:
            _show_memory(PlanMemory(workspace(), st.selectbox("Memory", names, width=320)))
        else:
            st.markdown("There are no memories yet. Solving a file starts one.")


def _show_memory(memory: PlanMemory) -> None:
    entries = memory.entries()
    rows = [(e.title, e.size, amount(e.objective), ago(e.saved)) for e in entries]
    picked = st.dataframe(
        pd.DataFrame(rows, columns=["Problem", "Size", "Best plan", "Last solved"]),
        hide_index=True,
        on_select="rerun",
        # A selection is by position, so it must not outlive the list that it was made in.
        key=f"problems.{hash((memory.name, *entries))}",
    ).selection.rows
    st.caption("To make the memory forget a problem, tick the box to the left of its row.")
    with st.container(horizontal=True):
        if st.button("Remove the ticked problems", disabled=not picked):
            for row in picked:
                memory.remove(entries[row].id)
            st.rerun()
        st.download_button(
            "Export this memory",
            memory.export_data,
            f"{file_stem(memory.name)}.json",
            icon=":material/download:",
            on_click="ignore",
        )
        with st.popover("Delete this memory", type="tertiary", key=f"ask.{memory.name}"):
            if st.button("Delete it and all its problems for good"):
                memory.delete()
                st.rerun()


def _offer_import() -> None:
    file = pick_file("A file made by “Export this memory”", "solve.import")
    if not file:
        return
    name = st.text_input(
        "Add its problems to the memory called",
        PurePath(file.name).stem[:LONGEST_NAME],
        max_chars=LONGEST_NAME,
    )
    if st.button("Import", type="primary"):
        added = PlanMemory(workspace(), name).import_data(file.data)
        notice(f"Imported {counted(added, 'new problem')} into “{name}”.", "good")
