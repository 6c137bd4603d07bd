"""The Details tab: statistics, downloads and settings."""

from collections.abc import Callable
from functools import partial
from hashlib import sha256

import streamlit as st

from cigar_core.exports.catalogue import EXPORTS, Export
from cigar_core.exports.readable import STATISTICS_NOTE, readable_statistics
from cigar_core.store import Record
from pages.common.progress import await_computation
from pages.common.session import experiment_of, workspace
from pages.common.tables import offer_download, show_settings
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

    show_settings([experiment.settings], height="content")
    st.caption(f"Every method had {experiment.settings.budget:,} tries for each problem.")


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
            _download(record, slow[kind], made["content"].tobytes, type="primary")


def _download(record: Record, export: Export, data: Callable[[], bytes], **button: str) -> None:
    name = f"cigar-{record.id[:6]}-{export.file_name}"
    offer_download(export.label, data, name, help=export.help, **button)
