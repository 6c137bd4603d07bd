"""What was read from a file, with controls to correct it."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cigar_core.domains.kinds import all_formats, kind_of, read_problem
from cigar_core.library.solve_choices import choose_columns, chosen_columns
from cigar_core.planning.forms import Field, start_field
from cigar_core.tables.reading import NamedFile, Source
from cigar_core.tables.table import InputError, QuestionError, Reading, StartNeededError, Table
from pages.common.charts import show_figure
from pages.common.session import workspace
from pages.common.text import notice
from pages.views.solve.editor import edited_sheet
from pages.views.solve.fields import ask_options, chosen_options
from pages.views.solve.questions import answers_for, show_questions
from pages.views.solve.widgets import Upload, show_not_modelled

OFFERED = "solve.offered"
BOX_WIDTH = 264


class Result(NamedTuple):
    reading: Reading
    error: InputError | None


def preview(uploads: list[Upload], found: DeltaGenerator) -> tuple[Reading, str] | None:
    """The reading and its title, as answered, mapped and edited. It is described in `found`."""
    files = [NamedFile(upload.name, upload.data) for upload in uploads]
    key, instance = "+".join(upload.id for upload in uploads), None
    result = _attempt("file", key, lambda: read_problem(*files))
    sheets, undecided = result.reading.sheets, result.error.names if result.error else ()
    if len(names := sheets or undecided) > 1:
        label = "Which sheet?" if sheets else "The file holds several problems. Which one?"
        # Of two weeks' files, the first is as likely as not the wrong one.
        first = None if undecided and files[1:] else 0
        chosen = found.selectbox(
            label, names, first, key=f"instance.{key}", persist_state="session"
        )
        instance = chosen if undecided or chosen != names[0] else None
    if instance is not None:
        key = f"{key}/{instance}"
        result = _attempt("instance", key, lambda: read_problem(*files, instance=instance))
    table, options = result.reading.table, dict(chosen_options())
    answers: dict[str, str | int] = dict(answers_for(table)) if table else {}
    columns: Mapping[str, str | None] | None = None

    def read(*edited: Table) -> Reading:
        sources: Sequence[Source] = edited or files
        return read_problem(
            *sources, instance=instance, columns=columns, answers=answers, **options
        )

    if answers or options:
        result = _attempt("answered", (key, dict(answers), options), read)
    if table:
        if mapping := _map_columns(result.reading, table):
            answers["layout"], columns = mapping
            result = _attempt("mapped", (key, columns, answers, options), read)
        # Edits outlast the adding of another file, but not a change of the table itself.
        source = _main(uploads, table).id, instance, *table.rows.flat
        if edited := edited_sheet(result.reading.table or table, str(hash(source))):
            cells = edited.rows.tolist(), edited.row_numbers.tolist()
            result = _attempt(
                "edited", (key, columns, answers, options, cells), partial(read, edited)
            )
    with found:
        _show_result(result, table)
    if result.error:
        return None
    name = _main(uploads, table).name
    return result.reading, name if instance in (
        None,
        PurePath(name).stem,
    ) else f"{name}, {instance}"


def _main(uploads: list[Upload], table: Table | None) -> Upload:
    """The file after which the main table is named, or else the first."""
    named = (one for one in uploads if table and PurePath(one.name).stem == table.name)
    return next(named, uploads[0])


def _show_result(result: Result, table: Table | None) -> None:
    (reading, error), state = result, st.session_state
    if table:
        show_questions(reading, error, table)
    # After an error the boxes stay, since what was put in them may be its cause.
    offered: dict[str, Field] = state.get(OFFERED, {})
    if not error:
        offered = {one.name: one for one in kind_of(reading.problem).options(reading.problem)}
        _show_understood(reading, tuple(one.label for one in offered.values()))
    elif isinstance(error, StartNeededError):
        about = "Your file has dates or shifts. Choose the day and time below."
        notice(about, "info", "When does the plan start?")
        offered = offered | {"start": start_field()}
    elif not (table and isinstance(error, QuestionError)):
        notice(f"{error}{' You can put it right below.' if table else ''}", "bad")
    state[OFFERED] = offered
    with st.container(horizontal=True, gap="medium"):
        ask_options(list(offered.values()))


def _show_understood(reading: Reading, boxes: tuple[str, ...]) -> None:
    """Notes that begin with the label of one of the `boxes` are left out: it shows the same."""
    summary = kind_of(reading.problem).summary(reading.problem, reading.unit)
    text, picture = st.columns(2) if summary.draw else (st.container(), None)
    with text:
        notice(f"{reading.found} {summary.text}", "good")
        if notes := [note for note in reading.notes if not note.startswith(boxes)]:
            notice(" ".join(notes), "plain")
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
            width=BOX_WIDTH,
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
                width=BOX_WIDTH,
                persist_state="session",
            )
    filled = {role: heading for role, heading in chosen.items() if heading}
    if (layout, filled) == (reading.layout_name, dict(known)):
        return None
    # An empty box keeps a role empty only if it was cleared, so that a question can still fill it.
    return layout, {role: heading for role, heading in chosen.items() if heading or role in known}
