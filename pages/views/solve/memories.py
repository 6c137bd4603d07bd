"""Looking into memories of plans, pruning them, and moving them between computers."""

from pathlib import PurePath

import pandas as pd
import streamlit as st

from cigar_core.library.plan_memory import DEFAULT_MEMORY, LONGEST_NAME, PlanMemory, memory_records
from cigar_core.library.solve_choices import choose_memory, chosen_memory
from cigar_core.library.solves import drop_copied_names
from cigar_core.library.stored_plans import Entry
from cigar_core.output.wording import amount, counted
from pages.common.session import workspace
from pages.common.tables import offer_download
from pages.common.text import friendly_errors, notice
from pages.views.solve.widgets import MEMORY_BOX, file_stem, moment, pick_file

NOT_UNDONE = (
    "This cannot be undone, so export the memory first if in doubt. What is listed under Earlier "
    "plans stays until you delete it there."
)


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
    if warning := memory.warning():
        notice(warning, "bad")
    rows = [(e.title, e.size, amount(e.objective), moment(e.saved)) for e in entries]
    version = hash((memory.name, *entries))
    picked = st.dataframe(
        pd.DataFrame(rows, columns=["Problem", "Size", "Best plan", "Last solved"]),
        hide_index=True,
        on_select="rerun",
        # A selection is by position, so it must not outlive the list that it was made in.
        key=f"problems.{version}",
    ).selection.rows
    st.caption("To make the memory forget a problem, tick the box to the left of its row.")
    with st.container(horizontal=True):
        with st.popover("Remove the ticked problems", disabled=not picked, key=f"remove.{version}"):
            _confirm_removal(memory, [entries[row] for row in picked])
        offer_download("Export this memory", memory.export_data, f"{file_stem(memory.name)}.json")
        with st.popover("Delete this memory", type="tertiary", key=f"ask.{memory.name}"):
            _confirm_deletion(memory, len(entries))


def _confirm_removal(memory: PlanMemory, entries: list[Entry]) -> None:
    lines = [f"• {entry.title} ({entry.size}, {moment(entry.saved)})" for entry in entries]
    st.text("\n".join([f"“{memory.name}” will forget {counted(len(lines), 'problem')}:", *lines]))
    st.caption(NOT_UNDONE)
    if st.button("Remove for good"):
        with workspace().transaction():
            for entry in entries:
                memory.remove(entry.id)
        drop_copied_names(workspace())
        st.rerun()


def _confirm_deletion(memory: PlanMemory, problems: int) -> None:
    st.text(f"The memory “{memory.name}” will go, with its {counted(problems, 'problem')}.")
    st.caption(NOT_UNDONE)
    if st.button("Delete for good"):
        if (chosen_memory(workspace()) or "").casefold() == memory.name.casefold():
            choose_memory(workspace(), DEFAULT_MEMORY)
            st.session_state[MEMORY_BOX] = DEFAULT_MEMORY
        memory.delete()
        drop_copied_names(workspace())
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
