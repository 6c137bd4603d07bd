"""What was read from a file, with controls to correct it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cigar_core.domains.kinds import all_formats, kind_of, read_problem
from cigar_core.library.solve_choices import choose_columns, chosen_columns
from cigar_core.tables.table import InputError, QuestionError, Reading, Table
from pages.common.charts import show_figure
from pages.common.session import workspace
from pages.common.text import notice
from pages.views.solve.editor import edited_sheet
from pages.views.solve.questions import answers_for, show_questions
from pages.views.solve.widgets import Upload, show_not_modelled


class Result(NamedTuple):
    reading: Reading
    error: InputError | None


def preview(upload: Upload, found: DeltaGenerator) -> tuple[Reading, str] | None:
    """The reading and its title, as answered, mapped and edited. It is described in `found`."""
    key, title, instance = upload.id, upload.name, None
    result = _attempt("file", key, lambda: read_problem(upload.data))
    sheets, undecided = result.reading.sheets, result.error.names if result.error else ()
    if len(names := sheets or undecided) > 1:
        label = "Which sheet?" if sheets else "The file holds several problems. Which one?"
        chosen = found.selectbox(label, names, key=f"instance.{key}", persist_state="session")
        instance = chosen if undecided or chosen != names[0] else None
    if instance is not None:
        key, title = f"{key}/{instance}", f"{title}, {instance}"
        result = _attempt("instance", key, lambda: read_problem(upload.data, instance=instance))
    if table := result.reading.table:
        answers: dict[str, str | int] = dict(answers_for(table))
        columns: Mapping[str, str | None] | None = None

        def read(source: bytes | Table = upload.data) -> Reading:
            return read_problem(source, instance=instance, columns=columns, answers=answers)

        if answers:
            result = _attempt("answered", (key, dict(answers)), read)
        if mapping := _map_columns(result.reading, table):
            answers["layout"], columns = mapping
            result = _attempt("mapped", (key, columns, answers), read)
        if edited := edited_sheet(result.reading.table or table, key):
            version = key, columns, answers, edited.rows.tolist(), edited.row_numbers.tolist()
            result = _attempt("edited", version, lambda: read(edited))
    reading, error = result
    with found:
        if table:
            show_questions(reading, error, table)
        if not error:
            _show_understood(reading)
            return reading, title
        if not isinstance(error, QuestionError):
            notice(f"{error}{' You can put it right below.' if table else ''}", "bad")
    return None


def _show_understood(reading: Reading) -> None:
    summary = kind_of(reading.problem).summary(reading.problem, reading.unit)
    text, picture = st.columns(2) if summary.draw else (st.container(), None)
    with text:
        notice(f"{reading.found} {summary.text}", "good")
        if reading.notes:
            notice(" ".join(reading.notes), "plain")
        show_not_modelled(reading.not_modelled)
    if picture and summary.draw:
        chart = summary.draw()
        with picture:
            show_figure(chart.figure, "understood")
            st.caption(chart.caption)


def _attempt(step: str, version: object, read: Callable[[], Reading]) -> Result:
    """The result of `read`, kept in the session for each step so that a click reads nothing."""
    key = f"solve.read.{step}"
    if key not in st.session_state or st.session_state[key][0] != version:
        try:
            with st.spinner("Reading…"):
                st.session_state[key] = version, Result(read(), None)
        except InputError as error:
            st.session_state[key] = version, Result(error.reading, error)
    result: Result = st.session_state[key][1]
    return result


def _map_columns(reading: Reading, table: Table) -> tuple[str, Mapping[str, str | None]] | None:
    """The user's layout and columns, or None if as recognised. They hold for these headings."""
    known, layouts = (reading.table or table).columns, all_formats().layouts
    first_layout, first = chosen_columns(workspace(), table.header) or (reading.layout_name, {})
    key, state = f"columns.{hash((table.header, *known.items()))}", st.session_state

    def columns_of(layout: str) -> dict[str, str | None]:
        return {
            role: state.setdefault(f"{key}.{layout}.{role}", first.get(role, known.get(role)))
            for role in layouts[layout].roles
        }

    def save() -> None:
        choose_columns(workspace(), table.header, state[key], columns_of(state[key]))

    st.subheader("Which column is which", anchor=False)
    with st.container(horizontal=True):
        state.setdefault(key, first_layout)
        layout = st.selectbox(
            "The table lists",
            layouts,
            format_func=lambda name: layouts[name].title,
            key=key,
            width=300,
            on_change=save,
            persist_state="session",
        )
        chosen = columns_of(layout)
        for role in chosen:
            st.selectbox(
                role.capitalize() + " (optional)" * (role in layouts[layout].optional),
                table.header,
                None,
                key=f"{key}.{layout}.{role}",
                on_change=save,
                placeholder="None",
                persist_state="session",
            )
    filled = {role: heading for role, heading in chosen.items() if heading}
    if (layout, filled) == (reading.layout_name, dict(known)):
        return None
    # An empty box keeps a role empty only if it was cleared, so that a question can still fill it.
    return layout, {role: heading for role, heading in chosen.items() if heading or role in known}
