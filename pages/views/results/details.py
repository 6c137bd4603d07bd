"""The Details tab: statistics, downloads and settings."""

from collections.abc import Callable
from functools import partial
from hashlib import sha256
from typing import Literal

import pandas as pd
import streamlit as st

from cigar_core.exports import EXPORTS, Export
from cigar_core.exports.readable import STATISTICS_NOTE, readable_statistics
from cigar_core.settings.controls import controls
from cigar_core.store import Record
from pages.common.progress import await_computation
from pages.common.session import experiment_of, workspace
from pages.common.text import friendly_errors


def show(record: Record) -> None:
    experiment = experiment_of(record)
    if experiment.whole_repeats:
        st.subheader("Statistics", anchor=False)
        st.dataframe(readable_statistics(experiment), hide_index=True)
        st.caption(STATISTICS_NOTE)

    st.subheader("Downloads", anchor=False)
    with friendly_errors():
        _show_downloads(record)
    st.caption("To save a chart as SVG, point at it and press the camera.")

    st.subheader("Settings", anchor=False)
    settings = experiment.settings
    rows = [
        (control.title, control.shown(getattr(settings, name)), name)
        for name, control in controls(type(settings)).items()
    ]
    table = pd.DataFrame(rows, columns=["Setting", "Value", "Key"])
    # Left to itself, the grid sizes its columns by the first rows and clips later ones.
    widths = {str(name): st.column_config.TextColumn(width=270) for name in table}
    st.dataframe(table, hide_index=True, height="content", column_config=widths)
    st.caption(f"Every method had {settings.budget:,} tries for each problem.")


def _show_downloads(record: Record) -> None:
    slow = {kind: export for kind, export in EXPORTS.items() if export.slow}
    with st.container(horizontal=True):
        for export in EXPORTS.values():
            if not export.slow:
                _download(record, export, partial(export.write, experiment_of(record)))
    if workspace().read_only:
        return
    kind = st.pills(
        "Larger files, prepared when you pick one",
        slow,
        format_func=lambda kind: slow[kind].label,
        key=f"export.{record.id}",
        help="\n\n".join(f"**{export.label}**: {export.help}" for export in slow.values()),
    )
    if kind:
        as_of = sha256(record.model_dump_json().encode()).hexdigest()
        request = {"experiment": record.id, "kind": kind, "as_of": as_of}
        if made := await_computation("export", "Preparing the file…", **request):
            _download(record, slow[kind], made["content"].tobytes, "primary")


def _download(
    record: Record,
    export: Export,
    data: Callable[[], bytes],
    style: Literal["primary", "secondary"] = "secondary",
) -> None:
    st.download_button(
        export.label,
        data,
        f"cigar-{record.id[:6]}-{export.file_name}",
        help=export.help,
        icon=":material/download:",
        type=style,
        on_click="ignore",
    )
