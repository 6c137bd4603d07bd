"""The Solution tab: the answer drawn, and findings in its problem's own terms."""

import streamlit as st
from streamlit import column_config as column

from cigar_core.explain.solution_findings import SolutionReport
from pages.common.charts import show_figure
from pages.common.tables import show_table
from pages.common.text import heading


def show(report: SolutionReport) -> None:
    show_overview(report)
    if not len(table := report.table()):
        return
    noun, solutions = report.parts.noun, f"{report.parts.solution}s"
    columns = {
        "part": column.TextColumn(noun.capitalize()),
        "among_good": column.ProgressColumn(f"In good {solutions}", format="percent", max_value=1),
        "among_random": column.ProgressColumn("In random ones", format="percent", max_value=1),
        "origin": column.TextColumn("Where it came from"),
    }
    with st.expander(f"These {noun}s, one by one"):
        show_table(table, columns, width="stretch")


def show_overview(report: SolutionReport) -> None:
    chart = report.chart()
    picture, words = st.columns([2, 1], gap="large")
    with picture:
        show_figure(chart.figure, "solution")
        st.caption(chart.caption)
    for finding in report.findings:
        with words.container(border=True, gap="xsmall"):
            heading(finding.headline, small=True)
            st.text(finding.evidence)
