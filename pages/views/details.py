from functools import partial

import pandas as pd
import streamlit as st

from cigar_core.controls import controls
from cigar_core.exports import EXPORTS
from cigar_core.exports.statistics_view import STATISTICS_NOTE, readable_statistics
from cigar_core.store import Record
from pages.common.session import experiment_of


def show(record: Record) -> None:
    experiment = experiment_of(record)
    if experiment.whole_repeats:
        st.subheader("Statistics", anchor=False)
        st.dataframe(readable_statistics(experiment), hide_index=True)
        st.caption(STATISTICS_NOTE)

    st.subheader("Downloads", anchor=False)
    with st.container(horizontal=True):
        for export in EXPORTS.values():
            st.download_button(
                export.label,
                partial(export.write, experiment),
                f"cigar-{record.id[:6]}-{export.file_name}",
                help=export.help,
                icon=":material/download:",
                on_click="ignore",
            )
    st.caption("To save a chart as SVG, point at it and press the camera.")

    st.subheader("Settings", anchor=False)
    settings = experiment.settings
    rows = [
        (control.title, control.shown(getattr(settings, name)), name)
        for name, control in controls(type(settings)).items()
    ]
    table = pd.DataFrame(rows, columns=["Setting", "Value", "Key"])
    st.dataframe(table, hide_index=True, height="content")
    st.caption(f"Every method had {settings.budget:,} tries for each problem.")
