"""What was understood of a file, with the means to put it right."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cigar_core.solve.plans import UserProblem
from cigar_core.solve.readers import (
    LAYOUTS,
    ChooseInstanceError,
    InputError,
    Reading,
    Table,
    read_problem,
)
from cigar_core.solve.readers.reading import ROW
from pages.common.text import notice
from pages.views.solve.widgets import Upload

MOST_EDITABLE_CELLS = 300_000
KINDS = {"shop": "Jobs on machines", "plane": "Stops with x and y", "globe": "Stops on the globe"}


def understood(upload: Upload, found: DeltaGenerator) -> tuple[UserProblem, str] | None:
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
        if (edited := _edit(result.table or table, key)) is not None:
            version = key, columns, edited.to_json(orient="split")
            result = _attempt("edited", version, lambda: read_problem(edited, columns=columns))
    with found:
        if isinstance(result, InputError):
            advice = " You can put it right below." if table else ""
            notice(f"{result}{advice}", "bad")
            return None
        notice(" ".join([result.found, *result.notes]), "good")
    return result.problem, title


def _attempt(step: str, version: object, read: Callable[[], Reading]) -> Reading | InputError:
    """Each step's last result is kept in the session, so that a click does not read again."""
    key = f"solve.read.{step}"
    if key not in st.session_state or st.session_state[key][0] != version:
        try:
            with st.spinner("Reading…"):
                st.session_state[key] = version, read()
        except InputError as error:
            st.session_state[key] = version, error
    result: Reading | InputError = st.session_state[key][1]
    return result


def _map_columns(result: Reading | InputError, table: Table) -> Mapping[str, str | None] | None:
    """None while the mapping is as recognised. It carries over to files with the same headings."""
    known = result.columns
    key = hash((table.header, *known.items()))
    if isinstance(result, Reading) and not known:
        return None
    kinds = list(KINDS)
    likeliest = max(kinds, key=lambda kind: len(known.keys() & set(LAYOUTS[kind].roles)))
    st.subheader("Which column is which", anchor=False)
    with st.container(horizontal=True):
        kind = st.selectbox(
            "The table lists",
            kinds,
            kinds.index(likeliest),
            KINDS.__getitem__,
            key=f"kind.{key}",
            persist_state="session",
        )
        chosen = {}
        for role in LAYOUTS[kind].roles:
            name = f"role.{key}.{kind}.{role}"
            st.session_state.setdefault(name, known.get(role))
            label = role.capitalize() + " (optional)" * (role == LAYOUTS[kind].optional)
            chosen[role] = st.selectbox(
                label, table.header, None, key=name, placeholder="None", persist_state="session"
            )
    return None if {r: h for r, h in chosen.items() if h} == dict(known) else chosen


def _edit(table: Table, key: str) -> pd.DataFrame | None:
    """The table if the user has changed it. Every cell is text, so `007` stays as typed."""
    st.subheader("Your table", anchor=False)
    if len(table.rows) * len(table.header) > MOST_EDITABLE_CELLS:
        st.caption("It is too large to edit here. Change it in your spreadsheet.")
        return None
    frame = table.frame()
    # Columns go by position, since a user's heading may be one that the editor reserves.
    labels = {f"column {place}": heading for place, heading in enumerate(table.header)}
    shown = frame.set_axis(list(labels), axis=1).reset_index()
    shown.attrs = {}  # they would be sent to the browser
    config = {name: st.column_config.TextColumn(label) for name, label in labels.items()}
    config[ROW] = st.column_config.NumberColumn("Row", disabled=True, width=40)
    edited = _lasting_editor(shown, f"table.{key}.{hash(table.header)}", config)
    st.caption(
        "Double-click a cell to change it, or add rows at the end. Your file is not changed."
    )
    if edited.equals(shown):
        return None
    numbers = edited.pop(ROW)
    added = max(table.row_numbers, default=1) + numbers.isna().cumsum()
    edited.index = pd.Index(numbers.fillna(added).astype("int64"), name=ROW)
    edited.columns, edited.attrs = frame.columns, frame.attrs
    return edited


def _lasting_editor(frame: pd.DataFrame, key: str, config: Mapping[str, Any]) -> pd.DataFrame:
    """An editor forgets its edits once it is off the screen, so it reopens on their result."""
    last_key, opened, latest = st.session_state.get("solve.edits", (None, frame, frame))
    if key != last_key:
        opened = frame
    elif key not in st.session_state:
        opened = latest
    edited: pd.DataFrame = st.data_editor(
        opened, key=key, column_config=config, num_rows="dynamic", hide_index=True
    )
    st.session_state["solve.edits"] = key, opened, edited.reset_index(drop=True)
    return edited.copy()
