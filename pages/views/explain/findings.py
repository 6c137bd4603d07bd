"""The Findings tab: the effect of each gene, and a card for each finding."""

import streamlit as st

from cigar_core.explain.explanation import Explanation
from cigar_core.explain.findings import findings
from cigar_core.figures.explain_genes import effect_chart
from pages.common.charts import show_chart
from pages.common.layout import grid
from pages.common.text import heading
from pages.views.explain.cases import go_to


def show(explanation: Explanation) -> None:
    if probes := explanation.probes:
        show_chart(effect_chart(explanation, probes), "genes")
    for column, finding in grid(findings(explanation), 2):
        with column.container(border=True, height="stretch"):
            heading(finding.headline, small=True)
            st.text(finding.evidence)
            if finding.case is not None:
                top = explanation.case(finding.case).parent if finding.kind == "lost" else 0
                place = {"tab": "tree", "case": finding.case, "top": top or 0}
                st.button(
                    "Show it in the tree", f"show.{finding.kind}", on_click=go_to, kwargs=place
                )
