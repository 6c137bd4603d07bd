"""The user's table, with edits that last while other sheets, tabs and pages are looked at."""

from dataclasses import dataclass

import pandas as pd
import streamlit as st

from cigar_core.tables.table import ROW, Table

MOST_EDITABLE_CELLS = 300_000
DRAFTS = "solve.drafts"


@dataclass
class _Draft:
    """An editor's table as opened and as edited. Off the screen, the editor forgets its edits."""

    opened: pd.DataFrame
    latest: pd.DataFrame


def edited_table(table: Table, source: str) -> pd.DataFrame | None:
    """The table if the user has changed it. Every cell is text, so `007` stays as typed."""
    st.subheader("Your table", anchor=False)
    if len(table.rows) * len(table.header) > MOST_EDITABLE_CELLS:
        st.caption("It is too large to edit here. Change it in your spreadsheet.")
        return None
    frame = table.frame()
    # Columns go by position, since a user's heading may be one that the editor reserves.
    labels = {f"column {place}": heading for place, heading in enumerate(table.header)}
    shown = frame.set_axis(list(labels), axis=1).reset_index().astype({ROW: "Int64"})
    shown.attrs = {}  # they would be sent to the browser
    config = {name: st.column_config.TextColumn(label) for name, label in labels.items()}
    config[ROW] = st.column_config.NumberColumn("Row", disabled=True, width=40)

    key = f"table.{source}.{hash(table.header)}"
    draft = st.session_state.setdefault(DRAFTS, {}).setdefault(key, _Draft(shown, shown))
    if key not in st.session_state:
        draft.opened = draft.latest
    st.data_editor(
        draft.opened,
        key=key,
        column_config=config,
        num_rows="dynamic",
        hide_index=True,
        on_change=_apply_edits,
        args=(draft, key),
    )
    st.caption(
        "Double-click a cell to change it, or add rows at the end. Your file is not changed, and "
        "edits last until you close it or reload the page."
    )
    if draft.latest.equals(shown):
        return None
    edited: pd.DataFrame = draft.latest.copy()
    numbers = edited.pop(ROW)
    added = max(table.row_numbers, default=1) + numbers.isna().cumsum()
    edited.index = pd.Index(numbers.fillna(added).astype("int64"), name=ROW)
    edited.columns, edited.attrs = frame.columns, frame.attrs
    return edited


def _apply_edits(draft: _Draft, key: str) -> None:
    """Save the edits. A callback does this, since the click that ends one may hide the editor."""
    edits, opened = st.session_state[key], draft.opened
    rows = [
        row | edits["edited_rows"].get(place, {})
        for place, row in enumerate(opened.to_dict("records"))
        if place not in edits["deleted_rows"]
    ]
    latest = pd.DataFrame(rows + edits["added_rows"], columns=opened.columns)
    draft.latest = latest.astype(opened.dtypes.to_dict())
