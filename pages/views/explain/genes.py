"""The Genes tab: when each gene settled, and the building blocks."""

import streamlit as st
from streamlit import column_config as column

from cigar_core.explain.explanation import Explanation
from cigar_core.explain.report import Report
from cigar_core.figures.explain_genes import agreement_chart
from pages.common.charts import show_chart
from pages.common.tables import show_table

COLUMNS = {
    "gene": column.NumberColumn("Gene"),
    "value": column.NumberColumn("In the answer"),
    "loss": column.NumberColumn("Score lost by a flip", format="%.6g"),
    "elsewhere": column.NumberColumn("Mean effect in other solutions", format="%.3g"),
    "block": column.NumberColumn("Block"),
    "genes": column.ListColumn("Genes"),
    "values": column.TextColumn("Their values in the answer"),
    "fixed_at": column.NumberColumn("Fixed in generation"),
    "agreement": column.ProgressColumn("Agreement at the end", format="percent", max_value=1),
}


def show(explanation: Explanation) -> None:
    show_chart(agreement_chart(explanation), "agreement")
    if len(blocks := Report(explanation).blocks()):
        st.subheader("Building blocks", anchor=False)
        st.caption("Sets of genes that work together, found by flipping them in pairs.")
        show_table(blocks, COLUMNS)
    st.subheader("Every gene", anchor=False)
    show_table(Report(explanation).genes(), COLUMNS)
