"""Filtering, inspecting and drawing the cases of an experiment."""

import pandas as pd
import streamlit as st
from streamlit import column_config as column

from cigar_core.experiment.fates import case_table
from cigar_core.exports.tables import genome_text
from cigar_core.figures.shapes import shape_chart
from cigar_core.output.wording import counted
from pages.common.charts import show_chart, show_solution
from pages.common.runs import Selection, select_run
from pages.common.session import pick_experiment
from pages.views.results.similarity import show_case_maps

COLUMNS = {
    "case": column.NumberColumn("Case"),
    "value": column.NumberColumn("Score", format="%.6g"),  # early, so that a phone shows it
    "problem": column.NumberColumn("Problem"),
    "generation": column.NumberColumn("Generation"),
    "injected": column.NumberColumn("Injected", help="How often it was tried on later problems."),
    "ancestor": column.NumberColumn("Ancestor", help="How often a final answer descends from it."),
}
KINDS = {"All": "case", "Final answers": "final", "Injected": "injected", "Ancestors": "ancestor"}


def show() -> None:
    st.markdown(
        "CIGAR’s memory. Every time a search finds a new best solution, it is kept here as a "
        "**case**, ready to be tried on later problems."
    )
    chosen = select_run(pick_experiment(), problem=False)
    show_cases(chosen)
    show_case_maps(chosen)


def show_cases(chosen: Selection) -> None:
    table = case_table(chosen.unit)
    table[["case", "problem"]] += 1
    linked = table[table["case"].astype(str) == st.query_params.get("case")]
    row = (linked if len(linked) else table).iloc[-1]
    left, right = st.columns(2, gap="large")
    with left:
        problems = len(chosen.unit)
        title = f"{counted(len(table), 'case')} from {counted(problems, 'problem')}"
        st.subheader(title, anchor=False)
        # Newest first, since the first case of all is a blind guess.
        show_table(filtered(table[::-1], problems), row["case"])
        st.caption("Click a row to draw that case, or a heading to sort.")
    with right:
        show_case(chosen, row)
    show_shape(chosen, int(row["problem"]) - 1)


def show_shape(chosen: Selection, problem: int) -> None:
    if chosen.experiment.domain and chosen.experiment.about[chosen.method].remembers:
        encoding = chosen.unit.problems[problem].encoding
        if chart := shape_chart(chosen.unit.case_base, encoding, problem):
            title = f"{chart.title} What was learnt by problem {problem + 1}"
            show_chart(chart._replace(title=title), "shape")


def show_table(table: pd.DataFrame, drawn: float) -> None:
    """Streamlit selects a row only by its tick box, so a click on a cell counts too."""
    cases = table["case"].tolist()

    def choose() -> None:
        selection = st.session_state["case-table"]["selection"]
        if rows := [row for row, _ in selection["cells"]] or selection["rows"]:
            st.query_params["case"] = str(cases[rows[0]])

    ticked = [cases.index(drawn)] if drawn in cases else []
    st.session_state["case-table"] = {"selection": {"rows": ticked, "cells": []}}
    st.dataframe(
        table,
        key="case-table",
        column_order=list(COLUMNS),
        column_config=COLUMNS,
        hide_index=True,
        on_select=choose,
        selection_mode=["single-row", "single-cell"],
    )


def filtered(table: pd.DataFrame, problems: int) -> pd.DataFrame:
    about = "Injected cases were tried on a later problem. Ancestors led to a later final answer."
    kind = st.segmented_control("Show", KINDS, default="All", required=True, help=about)
    low, high = st.slider("From problems", 1, problems, (1, problems)) if problems > 1 else (1, 1)
    return table[(table[KINDS[kind]] > 0) & table["problem"].between(low, high)]


def show_case(chosen: Selection, row: "pd.Series[float]") -> None:
    case, problem = int(row["case"]), int(row["problem"])
    st.subheader(f"Case {case}, on its own problem ({problem})", anchor=False)
    genome, posed = chosen.unit.case_base.genomes[case - 1], chosen.unit.problems[problem - 1]
    show_solution(chosen.experiment, posed, genome, row["value"], "case")
    with st.expander("Its genes"):
        st.code(genome_text(genome), language=None, wrap_lines=True)
