"""Choosing a file or an example, and starting the search."""

import streamlit as st

from cigar_core.domains.kinds import files_in_words, kinds
from cigar_core.library.plan_memory import DEFAULT_MEMORY, LONGEST_NAME, memory_records
from cigar_core.library.solve_choices import choose_memory, chosen_memory
from cigar_core.library.solves import create_example, create_solve
from cigar_core.planning.examples import CsvFile
from pages.common.session import workspace
from pages.common.tables import offer_download
from pages.common.text import friendly_errors
from pages.views.solve.editor import DRAFTS
from pages.views.solve.preview import preview
from pages.views.solve.widgets import MEMORY_BOX, Upload, open_solve, pick_file, pick_seconds

FILE_BOX = "solve.file"
KEPT = "solve.kept"
NAME_BOX = "solve.name"
NEW_MEMORY = ""


def show() -> None:
    if not (file := _open_file()):
        _offer_examples()
        return
    found, settings, details = st.container(), st.container(), st.container()
    with details:
        chosen = preview(file, found)
    if chosen:
        with settings, st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
            seconds, memory = pick_seconds(), _pick_memory()
            clicked = st.button("Solve", type="primary", icon=":material/play_arrow:", width=160)
        if clicked:
            with settings, friendly_errors():
                reading, title = chosen
                read = {"unit": reading.unit, "not_modelled": list(reading.not_modelled)}
                solve = create_solve(
                    workspace(), reading.problem, title, seconds, memory, read=read
                )
                open_solve(solve)


def _open_file() -> Upload | None:
    """The uploaded file, kept here since the uploader is emptied whenever it leaves the screen."""

    def close() -> None:
        for key in KEPT, DRAFTS:
            st.session_state.pop(key, None)

    def close_if_replaced() -> None:
        # A slow browser reports the file again after the uploader has gone, which is no change.
        now, before = st.session_state[FILE_BOX], st.session_state.get(KEPT)
        if not (now and before and now.file_id == before.id):
            close()

    formats, about = files_in_words()
    file = pick_file(f"Your file: {formats}", FILE_BOX, about, on_change=close_if_replaced)
    kept: Upload | None = file or st.session_state.get(KEPT)
    st.session_state[KEPT] = kept
    if kept and not file:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"“{kept.name}” is still open, as you left it.")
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
            with st.container(horizontal=True):
                label = f"Try the {example.title.lower()}"
                clicked = st.button(label, key=f"example.{key}", type="primary")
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


def _offer_file(file: CsvFile) -> None:
    offer_download(file.title, file.content, file.file_name, key=file.file_name)
