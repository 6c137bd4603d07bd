"""What was read from a file, with controls to correct it."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cigar_core.domains.kinds import all_formats, read_problem
from cigar_core.library.solve_choices import choose_columns, chosen_columns
from cigar_core.planning.problem import UserProblem
from cigar_core.tables.table import ChooseInstanceError, InputError, Reading, Table
from pages.common.session import workspace
from pages.common.text import notice
from pages.views.solve.editor import edited_table
from pages.views.solve.widgets import Upload

Result: TypeAlias = Reading[UserProblem] | InputError


def preview(upload: Upload, found: DeltaGenerator) -> tuple[UserProblem, str] | None:
    """The problem and its title, as mapped and edited. What was found is said in `found`."""
    key, title, instance = upload.id, upload.name, None
    result = _attempt("file", key, lambda: read_problem(upload.data))
    undecided = result.names if isinstance(result, ChooseInstanceError) else ()
    if len(names := result.sheets or undecided) > 1:
        label = "Which sheet?" if result.sheets else "The file holds several problems. Which one?"
        chosen = found.selectbox(label, names, key=f"instance.{key}", persist_state="session")
        instance = chosen if undecided or chosen != names[0] else None
    if instance is not None:
        key, title = f"{key}/{instance}", f"{title}, {instance}"
        result = _attempt("instance", key, lambda: read_problem(upload.data, instance=instance))
    if table := result.table:
        columns = _map_columns(result, table)
        if columns:
            result = _attempt(
                "mapped",
                (key, columns),
                lambda: read_problem(upload.data, instance=instance, columns=columns),
            )
        if (edited := edited_table(result.table or table, key)) is not None:
            version = key, columns, edited.to_json(orient="split")
            result = _attempt("edited", version, lambda: read_problem(edited, columns=columns))
    with found:
        if isinstance(result, InputError):
            advice = " You can put it right below." if table else ""
            notice(f"{result}{advice}", "bad")
            return None
        notice(" ".join([result.found, *result.notes]), "good")
    return result.problem, title


def _attempt(step: str, version: object, read: Callable[[], Reading[UserProblem]]) -> Result:
    """The result of `read`, kept in the session for each step so that a click reads nothing."""
    key = f"solve.read.{step}"
    if key not in st.session_state or st.session_state[key][0] != version:
        try:
            with st.spinner("Reading…"):
                st.session_state[key] = version, read()
        except InputError as error:
            st.session_state[key] = version, error
    result: Result = st.session_state[key][1]
    return result


def _map_columns(result: Result, table: Table) -> Mapping[str, str | None] | None:
    """The user's mapping, or None if as recognised. It carries over to files with its headings."""
    known = result.columns
    if isinstance(result, Reading) and not known:
        return None
    layouts = all_formats().layouts
    likeliest = max(layouts, key=lambda layout: len(known.keys() & set(layouts[layout].roles)))
    first_layout, first = chosen_columns(workspace(), table.header) or (likeliest, {})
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
    return None if {r: h for r, h in chosen.items() if h} == dict(known) else chosen
