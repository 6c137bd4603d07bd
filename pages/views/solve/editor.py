"""The user's table, with edits that last while other sheets, tabs and pages are looked at."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import streamlit as st

from cigar_core.tables.table import NumberCell, Table
from cigar_core.tables.values import plain_number

MOST_EDITABLE_CELLS = 300_000
ROW = "row"
DRAFTS = "solve.drafts"


@dataclass
class _Draft:
    """An editor's table as opened and as edited. Off the screen, the editor forgets its edits."""

    opened: pd.DataFrame
    latest: pd.DataFrame


def edited_sheet(table: Table, source: str) -> Table | None:
    """The table as a sheet, if the user has changed it. Cells are text, so `007` stays as typed."""
    st.subheader("Your table", anchor=False)
    if len(table.rows) * len(table.header) > MOST_EDITABLE_CELLS:
        st.caption("It is too large to edit here. Change it in your spreadsheet.")
        return None
    # Columns go by position, since a user's heading may be one that the editor reserves.
    labels = {f"column {place}": heading for place, heading in enumerate(table.header)}
    shown = pd.DataFrame(table.rows.tolist(), columns=list(labels), dtype="str")
    shown.insert(0, ROW, pd.Series(table.row_numbers, dtype="Int64"))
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
    return None if draft.latest.equals(shown) else with_edits(table, draft.latest)


def with_edits(table: Table, edited: pd.DataFrame) -> Table:
    """A sheet in which rows keep their numbers, and cells that were not edited their meaning."""
    as_read = {cell: cell for cell in table.rows.flat}
    typed = edited.drop(columns=ROW).fillna("").to_numpy(object).tolist()
    cells = [[as_read.get(cell) or _as_typed(cell.strip()) for cell in row] for row in typed]
    added = table.row_numbers.max(initial=1) + edited[ROW].isna().cumsum()
    numbers = np.array([0, *edited[ROW].fillna(added)])
    rows = np.array([table.header, *cells], object)
    filled = (rows != "").any(axis=1)
    return replace(table, header=(), rows=rows[filled], row_numbers=numbers[filled], columns={})


def _as_typed(text: str) -> str:
    """A decimal mark that is typed here says nothing about the other cells' marks."""
    is_decimal = plain_number(text) is not None and re.search(r"[.,](?!\d{3}$)", text)
    return NumberCell(text.replace(",", ".")) if is_decimal else text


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
