"""The Similarity tab: heatmaps of problems, answers and cases."""

import streamlit as st

from cigar_core.figures.heatmaps import answer_heatmap, case_heatmap, help_heatmap, problem_heatmap
from cigar_core.store import Record
from pages.common.charts import show_chart
from pages.common.runs import Selection, select_run
from pages.common.text import notice


def show(record: Record) -> None:
    chosen = select_run(record, problem=False, rival=False)
    if (domain := chosen.experiment.domain) is None:
        notice(f"This experiment's cases cannot be compared: {chosen.experiment.missing_code()}.")
        return
    left, right = st.columns(2, gap="large")
    with left:
        if alike := problem_heatmap(chosen.unit, domain, chosen.experiment.settings):
            show_chart(alike, "problems")
        else:
            notice("These problems have no signature, so they cannot be compared.")
    with right:
        show_chart(answer_heatmap(chosen.unit), "answers")
    show_case_maps(chosen)


def show_case_maps(chosen: Selection) -> None:
    left, right = st.columns(2, gap="large")
    if chosen.experiment.domain:
        with left:
            show_chart(case_heatmap(chosen.unit), "cases")
    if chosen.experiment.about[chosen.method].remembers:
        with right:
            show_chart(help_heatmap(chosen.units, chosen.method, chosen.experiment), "help")
