import streamlit as st

from cigar_core.explain.explanation import Explanation
from cigar_core.explain.findings import findings
from cigar_core.figures.explain_genes import effect_chart
from pages.common.charts import show_chart
from pages.common.text import heading
from pages.views.explain.cases import go_to


def show(explanation: Explanation) -> None:
    if probes := explanation.probes:
        show_chart(effect_chart(explanation, probes), "genes")
    found = findings(explanation)
    for start in range(0, len(found), 2):
        for column, finding in zip(st.columns(2), found[start:], strict=False):
            with column.container(border=True, height="stretch"):
                heading(finding.headline, small=True)
                st.text(finding.evidence)
                if finding.case is not None:
                    parent = explanation.case(finding.case).parent
                    top = parent if finding.kind == "lost" else 0
                    st.button(
                        "Show it in the tree",
                        key=f"explain.show.{finding.kind}",
                        on_click=go_to,
                        kwargs={"tab": "tree", "case": finding.case, "top": top or 0},
                    )
