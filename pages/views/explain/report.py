"""The Report tab: ranked cases, disjoint subtrees, and combined schemas."""

import json

import streamlit as st

from cigar_core.explain import schemas
from cigar_core.explain.explanation import Explanation
from cigar_core.explain.report import RANKINGS, Report
from cigar_core.output.wording import counted
from pages.common.links import linked_choice
from pages.common.tables import offer_download, show_table
from pages.views.explain.cases import COLUMNS

MOST_SUBTREES = 200
ENDS = {"top": "The top ten", "bottom": "The bottom ten"}


def show(explanation: Explanation) -> None:
    report = Report(explanation)
    st.text(f"A report on {explanation.subject.full_title}.")
    st.subheader("Top and bottom cases", anchor=False)
    first, second, third = st.columns(3)
    with first:
        by = linked_choice("by", "Rank by", RANKINGS, "fitness")
    with second:
        bottom = linked_choice("end", "Show", ENDS, "top") == "bottom"
    lightest = third.number_input("With at least this many solutions", 1, value=1)
    ranked = report.ranked(by, bottom=bottom, min_weight=lightest)
    show_table(ranked, COLUMNS)

    st.subheader("The run in separate groups", anchor=False)
    subtrees = report.subtrees(MOST_SUBTREES)
    cut_short = f" Only the best {MOST_SUBTREES} are listed." * (len(subtrees) == MOST_SUBTREES)
    st.caption(
        f"The tree cut into subtrees of at most {counted(explanation.weight_limit, 'solution')}, "
        f"best first. The limit is in the settings.{cut_short}"
    )
    show_table(subtrees, COLUMNS)

    if explanation.binary:
        _show_combination(explanation, ranked["case"].tolist(), subtrees["case"].tolist())
    label, name = "Download the report (JSON)", "explanation.json"
    offer_download(label, lambda: json.dumps(report.report(by), indent=2).encode(), name)


def _show_combination(explanation: Explanation, ranked: list[int], subtrees: list[int]) -> None:
    st.subheader("Combine schemas", anchor=False)
    chosen = st.multiselect("Cases to combine", sorted({*ranked, *subtrees}), subtrees[:2])
    if chosen:
        combined = schemas.combine(explanation.case(case).schema or "" for case in chosen)
        st.code(combined, language=None, wrap_lines=True)
        st.caption(f"They agree on {schemas.order(combined)} of the {len(combined)} genes.")
