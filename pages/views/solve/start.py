"""Choosing a file or an example, and starting the search."""

from contextlib import suppress
from typing import Any

import streamlit as st

from cigar_core.domains.kinds import files_in_words, kind_of, kinds
from cigar_core.errors import CigarError
from cigar_core.library.plan_memory import DEFAULT_MEMORY, LONGEST_NAME, PlanMemory, memory_records
from cigar_core.library.solve_choices import choose_memory, chosen_memory
from cigar_core.library.solves import create_example, create_solve, what_was_read
from cigar_core.library.stored_plans import Entry
from cigar_core.output.wording import counted
from cigar_core.planning.examples import SampleFile
from cigar_core.planning.problem import UserProblem
from cigar_core.tables.table import Reading
from pages.common.session import workspace
from pages.common.tables import offer_download
from pages.common.text import friendly_errors
from pages.views.solve.editor import DRAFTS
from pages.views.solve.fields import OPTIONS
from pages.views.solve.preview import OFFERED, preview
from pages.views.solve.widgets import (
    MEMORY_BOX,
    Upload,
    moment,
    open_solve,
    pick_files,
    pick_seconds,
)

FILE_BOX = "solve.file"
KEPT = "solve.kept"
NAME_BOX = "solve.name"
STEADY_BOX = "solve.steady"
LATEST = "solve.latest"
NEW_MEMORY = ""


def show() -> None:
    if not (files := _open_files()):
        _offer_examples()
        return
    found, settings, details = st.container(), st.container(), st.container()
    with details:
        chosen = preview(files, found)
    if chosen:
        with settings, friendly_errors():
            _offer_to_solve(*chosen)


def _offer_to_solve(reading: Reading, title: str) -> None:
    steadiness = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        seconds, memory = pick_seconds(), _pick_memory()
        clicked = st.button("Solve", type="primary", icon=":material/play_arrow:", width=160)
    with steadiness:
        steady = _ask_steady(reading.problem, memory)
    if clicked:
        more: dict[str, Any] = {"read": what_was_read(reading), "steady": steady}
        open_solve(create_solve(workspace(), reading.problem, title, seconds, memory, **more))


def _ask_steady(problem: UserProblem, memory: str | None) -> bool:
    """Whether to keep close to the memory's latest related plan. It is asked if there is one."""
    latest = None
    if memory and kind_of(problem).steady_planner:
        with suppress(CigarError):  # not a valid name, which solving reports
            latest = _latest(problem, PlanMemory(workspace(), memory))
    if not latest:
        return False
    st.session_state.setdefault(STEADY_BOX, True)
    with st.container(horizontal=True, vertical_alignment="center"):
        steady = st.toggle(
            "Keep close to the last plan",
            key=STEADY_BOX,
            help="Work changes its machine or its place in a queue only where that pays. Turn "
            "this off to get the best plan, however much it changes.",
            persist_state="session",
        )
        st.text(f"“{latest.title}”, {moment(latest.saved)}")
    return steady


def _latest(problem: UserProblem, memory: PlanMemory) -> Entry | None:
    """Kept in the session, since recalling checks each plan, which takes a while if it is large."""
    entries = memory.entries()
    if st.session_state.get(LATEST, [None])[0] != (problem, entries):
        found = memory.latest(memory.recall(problem))
        entry = next((entry for entry in entries if found and entry.id == found.id), None)
        st.session_state[LATEST] = (problem, entries), entry
    latest: Entry | None = st.session_state[LATEST][1]
    return latest


def _open_files() -> list[Upload]:
    """The uploaded files, kept here since the uploader is emptied whenever it leaves the screen."""

    def close() -> None:
        for key in KEPT, DRAFTS, OPTIONS, OFFERED:
            st.session_state.pop(key, None)
        st.session_state[STEADY_BOX] = True

    def close_if_replaced() -> None:
        # A slow browser reports the files again after the uploader has gone, which is no change.
        now = {file.file_id for file in st.session_state[FILE_BOX]}
        if now.isdisjoint(file.id for file in st.session_state.get(KEPT, ())):
            close()

    formats, about = files_in_words()
    about += " If your tables are in several files, choose them all."
    files = pick_files(f"Your file or files: {formats}", FILE_BOX, about, close_if_replaced)
    kept: list[Upload] = files or st.session_state.get(KEPT, [])
    st.session_state[KEPT] = kept
    if kept and not files:
        with st.container(horizontal=True, vertical_alignment="center"):
            others = f", with {counted(len(kept) - 1, 'more file')}" * (len(kept) > 1)
            st.text(f"“{kept[0].name}” is still open{others}, as you left it.")
            st.button("Close it", icon=":material/close:", on_click=close)
    return kept


def _pick_memory() -> str | None:
    def save() -> None:
        name = st.session_state[MEMORY_BOX]
        choose_memory(
            workspace(), st.session_state.get(NAME_BOX, "") if name == NEW_MEMORY else name
        )

    if MEMORY_BOX not in st.session_state:
        st.session_state[MEMORY_BOX] = chosen_memory(workspace())
    stored = (record.title for record in memory_records(workspace()))
    # The chosen one may have no plan yet, and so not be stored.
    offered = filter(None, (DEFAULT_MEMORY, *stored, st.session_state[MEMORY_BOX]))
    names = {name.casefold(): name for name in offered}.values()
    chosen = st.selectbox(
        "Memory",
        [*names, NEW_MEMORY],
        None,
        lambda name: name or "A new memory…",
        key=MEMORY_BOX,
        on_change=save,
        persist_state="session",
        placeholder="None: use and store nothing",
        width=280,
        help="The search starts from related plans in this memory, and its own plan is added.",
    )
    if chosen != NEW_MEMORY:
        return chosen
    return st.text_input(
        "Its name",
        max_chars=LONGEST_NAME,
        key=NAME_BOX,
        on_change=save,
        persist_state="session",
        width=200,
    )


def _offer_examples() -> None:
    st.subheader("Or watch two weeks of an example", anchor=False)
    offers = {key: one for kind in kinds().values() for key, one in kind.examples().items()}
    for column, (key, example) in zip(st.columns(len(offers)), offers.items(), strict=True):
        with column, st.container(border=True, height="stretch", key=f"example-{key}"):
            st.markdown(f"**{example.title}**  \n{example.description}")
            st.space("stretch")
            label = f"Try the {example.title.lower()}"
            clicked = st.button(label, key=f"example.{key}", type="primary")
            with st.container(horizontal=True):
                for week in example.weeks:
                    _offer_file(week)
            if clicked:
                with friendly_errors():
                    open_solve(create_example(workspace(), example))
    st.subheader("Templates to fill in", anchor=False)
    with st.container(horizontal=True):
        for kind in kinds().values():
            for template in kind.templates().values():
                _offer_file(template)


def _offer_file(file: SampleFile) -> None:
    offer_download(file.title, file.content, file.file_name, key=file.file_name)
