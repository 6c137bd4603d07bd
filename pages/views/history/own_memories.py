"""The memories of `optimise`: choosing, exporting, importing and deleting one."""

from pathlib import PurePath

import streamlit as st

from cigar_core.library.own_memory import OwnMemory
from cigar_core.library.own_memory_file import SUFFIX
from cigar_core.output.wording import counted
from cigar_core.store import Record
from cigar_core.store.workspace import MAX_TITLE
from pages.common.links import linked_choice
from pages.common.session import workspace
from pages.common.tables import offer_download
from pages.common.text import friendly_errors, notice
from pages.views.history.own_searches import show_searches
from pages.views.solve.widgets import file_stem, pick_file

EXAMPLE = """from cigar_core import Real, optimise

for day in range(10):
    def error(settings):
        return (settings["heat"] - 60 - day) ** 2 + (settings["minutes"] - 20) ** 2

    space = {"heat": Real(0, 100), "minutes": Real(5, 60)}
    optimise(error, space, maximise=False, memory="oven", evaluations=60)
"""


def show() -> None:
    st.markdown(
        "CIGAR can search for the best settings of anything that a Python function can score, such "
        "as a daily calibration. Each search is one **problem**, and a **memory** keeps them all."
    )
    stored = st.container()
    with st.expander("Import a memory"), friendly_errors():
        _offer_import()
    with stored, friendly_errors():
        if records := {record.title: record for record in OwnMemory.records(workspace())}:
            _show_memory(records)
        else:
            _show_first_steps()


def _show_first_steps() -> None:
    if workspace().is_operator:
        advice = "Run this in Python on the computer that serves this page, and then reload."
    else:
        advice = (
            "Run this in Python on your own computer. Then write the memory to a file with "
            "`cigar memory export oven oven.npz`, and import that below. Other visitors "
            "will not see it."
        )
    st.subheader("There are no memories yet", anchor=False)
    st.markdown(advice)
    st.code(EXAMPLE)


def _show_memory(records: dict[str, Record]) -> None:
    if st.query_params.get("memory", newest := next(iter(records))) not in records:
        notice("The memory in this link is not among yours, so another is shown.", "plain")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=320):
            name = linked_choice("memory", "Memory", {name: name for name in records}, newest)
        memory, record = OwnMemory(workspace(), name), records[name]
        offer_download("Export this memory", memory.export_data, f"{file_stem(name)}{SUFFIX}")
        if not workspace().read_only:
            with st.popover("Delete this memory", type="tertiary", key=f"ask.{record.id}"):
                _confirm_deletion(memory, record)
    show_searches(memory, record)


def _confirm_deletion(memory: OwnMemory, record: Record) -> None:
    problems = counted(len(memory.numbers(record)), "problem")
    st.text(f"The memory “{memory.name}” will go, with its {problems} and all its evaluations.")
    st.caption("This cannot be undone, so export the memory first if in doubt.")
    if st.button("Delete for good", key=f"delete.{record.id}"):
        memory.delete()
        st.query_params.pop("memory", None)
        st.rerun()


def _offer_import() -> None:
    about = "From “Export this memory” on this tab, or from `cigar memory export`."
    if not (file := pick_file("An exported memory", "own.import", about)):
        return
    usual = PurePath(file.name).stem[:MAX_TITLE]
    name = st.text_input(
        "Add its problems to the memory called", usual, max_chars=MAX_TITLE
    ).strip()
    if st.button("Import", type="primary"):
        added = OwnMemory(workspace(), name).import_data(file.data)
        st.query_params["memory"] = name
        notice(f"Imported {counted(added, 'new problem')} into “{name}”.", "good")
