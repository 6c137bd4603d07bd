"""Tables and download buttons."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from cigar_core.exports.readable import readable_settings
from cigar_core.settings.search import Settings


def show_table(table: pd.DataFrame, columns: Mapping[str, Any], **layout: Any) -> None:
    """Show those of `columns` that the table has, in that order."""
    order, layout = [name for name in columns if name in table], layout or {"width": "content"}
    st.dataframe(
        table, column_order=order, column_config=columns, hide_index=True, placeholder="–", **layout
    )


def show_settings(cells: Sequence[Settings], varied: Sequence[str] = (), **layout: Any) -> None:
    st.subheader("Settings", anchor=False)
    table = readable_settings(cells, varied)
    # Left to itself, the grid sizes its columns by the first rows and clips later ones.
    widths = {str(name): st.column_config.TextColumn(width=270) for name in table}
    st.dataframe(table, hide_index=True, column_config=widths, **layout)


def offer_download(label: str, data: bytes | Callable[[], bytes], name: str, **more: Any) -> None:
    st.download_button(label, data, name, icon=":material/download:", on_click="ignore", **more)
